"""The demo game, imported and played by the real engine."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

DEMO = Path(__file__).parents[2] / "demo_project"
RUN_TESTS = ("--fixed-fps", "60", "--script", "res://tests/run_tests.gd")
SPARE_PORTS = ("--lsp-port", "0", "--dap-port", "0")


@dataclass
class Copy:
    """A copy of the game, with user folders of its own."""

    home: Path

    @property
    def project(self):
        return self.home / "project"

    def godot(self, *arguments):
        program = shutil.which("godot")
        assert program, "Godot is not on the PATH."
        folders = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
        return subprocess.run(
            [program, "--headless", "--path", self.project, *arguments],
            env=os.environ | {name: str(self.home / name) for name in folders},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=240,
        )


def assert_clean(run):
    assert run.returncode == 0, run.stdout
    assert not re.search("ERROR|WARNING", run.stdout), run.stdout


def sources(project):
    return {
        path.relative_to(project).as_posix(): path.read_bytes()
        for path in project.rglob("*")
        if path.is_file() and ".godot" not in path.relative_to(project).parts
    }


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    copy = Copy(tmp_path_factory.mktemp("demo"))
    shutil.copytree(DEMO, copy.project, ignore=shutil.ignore_patterns(".godot"))
    assert_clean(copy.godot("--import", *SPARE_PORTS))
    return copy


@pytest.fixture
def game(imported, tmp_path):
    copy = Copy(tmp_path)
    shutil.copytree(imported.project, copy.project)
    return copy


def test_importing_changes_no_file(imported):
    assert sources(imported.project) == sources(DEMO)


def test_a_healthy_run_prints_no_error(game):
    assert_clean(game.godot("--fixed-fps", "60", "--quit-after", "600"))


def test_the_games_own_tests_pass_and_leave_no_save(game):
    run = game.godot(*RUN_TESTS)
    assert_clean(run)
    assert "PASS playthrough_test.gd test_the_game_can_be_won" in run.stdout
    assert "PASS playthrough_test.gd test_the_game_can_be_lost" in run.stdout
    assert not list(game.home.rglob("*save.json*"))


def test_the_speed_in_the_player_scene_drives_the_game(game):
    scene = game.project / "player" / "player.tscn"
    text, count = re.subn(r"(?m)^speed = .*$", "speed = 9.0", scene.read_text(encoding="utf-8"))
    assert count == 1
    scene.write_text(text, encoding="utf-8")
    (game.project / "tests" / "speed_test.gd").write_text(
        'extends "res://tests/support/test_case.gd"\n'
        'func test_speed() -> void: check_equal(start_game().player.speed, 9.0, "the speed")\n',
        encoding="utf-8",
    )
    run = game.godot(*RUN_TESTS)
    assert_clean(run)
    assert "PASS speed_test.gd test_speed" in run.stdout


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('check(false, "pigs fly")', "Expected that pigs fly."),
        ("pass", "The test checked nothing."),
        ('check(true, "it starts"); get_node("Missing").free()', "Node not found"),
        ("not gdscript at all", "The script does not compile."),
    ],
)
def test_the_runner_reports_a_bad_test(game, body, message):
    folder = game.project / "tests"
    for path in folder.glob("*_test.gd"):
        path.unlink()
    (folder / "bad_test.gd").write_text(
        f'extends "res://tests/support/test_case.gd"\nfunc test_bad() -> void:\n\t{body}\n', encoding="utf-8"
    )
    run = game.godot(*RUN_TESTS)
    assert run.returncode == 1
    assert "0 passed, 1 failed" in run.stdout
    assert message in run.stdout.partition("FAIL bad_test.gd")[2]


@pytest.mark.heavy
def test_saving_in_the_editor_changes_no_file(game):
    names = [name for name in sources(DEMO) if name.endswith((".tscn", ".tres"))]
    for name in names:
        os.utime(game.project / name, (1, 1))
    script = Path(__file__).with_name("resave.gd")
    game.godot("--editor", *SPARE_PORTS, "--script", script, "--", *(f"res://{name}" for name in names))
    assert [name for name in names if (game.project / name).stat().st_mtime == 1] == [], "not saved"
    assert sources(game.project) == sources(DEMO)
