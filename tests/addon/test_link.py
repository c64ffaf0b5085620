"""The editor's end of the connection, against a scripted sidecar."""

import json
import re
import subprocess
import sys
import zipfile

import pytest

from idpcs import __version__
from tests.support.scripted_sidecar import ADDONS, scripted_sidecar, small_project, user_folders
from tests.support.windowed import PATIENCE_SECONDS, literal, program, wait_for, windowed_editor

pytestmark = pytest.mark.xdist_group("link")

AWKWARD_FOLDER = "jeu d'été $HOME `id` 游戏"
PRESET = """[preset.0]

name="Linux"
platform="Linux"
export_filter="all_resources"
include_filter="*.cfg"
exclude_filter=""

[preset.0.options]
"""


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    home = tmp_path_factory.mktemp("home") / "用户 é"
    project = small_project(tmp_path_factory.mktemp("project") / AWKWARD_FOLDER)
    with scripted_sidecar(home) as sidecar, windowed_editor(project, user_folders(home)) as editor:
        yield editor, sidecar, project


@pytest.fixture
def sidecar(window):
    return window[1]


@pytest.fixture
def editor(window, sidecar):
    editor = window[0]
    sidecar.record_launcher()
    editor.run("plugin.link.retry()")
    editor.wait_until_connected()
    earlier = len(editor.problems())
    yield editor
    assert editor.problems()[earlier:] == []


def test_the_add_on_has_the_sidecars_version():
    assert f'version="{__version__}"' in (ADDONS / "idpcs/plugin.cfg").read_text(encoding="utf-8")


def test_every_script_ships_with_its_uid():
    """Else opening the editor adds files to the user's project."""
    assert [path.name for path in ADDONS.rglob("*.gd") if not path.with_suffix(".gd.uid").exists()] == []


def test_it_connects_quietly_with_no_path_from_an_awkward_folder(window, editor, sidecar):
    assert editor.run('return OS.get_environment("PATH")') == ""
    assert sidecar.launches()[0] == ["connect", "--project", f"{window[2]}/"]
    assert sidecar.asked("editor.attach")[0] == {"godot": editor.run("return OS.get_executable_path()")}
    assert editor.problems() == []


def test_any_text_arrives_as_it_was(editor, sidecar):
    sidecar.answers["echo"] = {"result": {"fine": True}}
    text = "".join(map(chr, range(1, 128))) + "\\v \\\\v \\\v 金币 🎮"
    codes = literal([ord(character) for character in text])
    reply = editor.run(
        f'return await plugin.link.request("echo", {{"text": "".join({codes}.map(func(c): return char(c)))}})'
    )
    assert reply == {"result": {"fine": True}}
    assert sidecar.take("echo") == {"text": text}


def test_an_error_always_has_a_kind(editor, sidecar):
    sidecar.answers["odd"] = {"error": {"code": -32601, "message": "No such method."}}
    error = editor.run('return await plugin.link.request("odd")')["error"]
    assert (error["message"], error["data"]) == ("No such method.", {"kind": "error"})


def test_a_coroutine_answers_the_largest_message(editor, sidecar):
    editor.run("""
        tree.set_meta("keeps_the_handler_alive", self)
        var handler = func(params):
            await tree.process_frame
            return params
        plugin.link.serve("mirror", handler)
    """)
    params = {"text": "x" * 15_000_000}
    reply = sidecar.call("mirror", params)
    assert json.dumps(reply["id"]) == "7"
    assert reply["result"] == params


@pytest.mark.usefixtures("editor")
def test_an_unknown_method_is_an_error(sidecar):
    assert sidecar.call("editor.dance", {})["error"]["code"] == -32601


def test_a_lost_link_fails_its_requests_and_comes_back(editor, sidecar):
    editor.run("""
        tree.set_meta("keeps_the_request_alive", self)
        var ask = func(): tree.set_meta("reply", await plugin.link.request("never"))
        ask.call()
    """)
    sidecar.take("never")
    launches = len(sidecar.launches())
    sidecar.drop()
    assert "lost" in editor.wait('return tree.get_meta("reply", false)')["error"]["message"]
    editor.wait_until_connected()
    assert len(sidecar.launches()) == launches + 1


@pytest.mark.parametrize(
    ("printed", "says", "offers_install"),
    [
        ({"version": "9.9.9"}, f"is version 9.9.9, but this add-on is {__version__}", True),
        ({"error": {"kind": "input", "message": "settings.yaml:3: bad"}}, "settings.yaml:3: bad", False),
        ({"token": "stale"}, "refused the connection", False),
    ],
)
def test_a_failure_to_connect_is_explained(window, sidecar, printed, says, offers_install):
    editor = window[0]
    sidecar.record_launcher()
    editor.run("plugin.link.retry()")
    editor.wait_until_connected()
    sidecar.record_launcher(**printed)
    sidecar.drop()
    editor.wait_for_text(says)
    assert ("Install with uv" in editor.dock_text()) == offers_install
    assert "not connected" in editor.run('return await plugin.link.request("echo")')["error"]["message"]


@pytest.mark.parametrize("launcher", ['{"command": ["/gone/python"]}', '{"command": 3}', "{"])
def test_a_useless_launcher_leads_to_the_offer_to_install(editor, sidecar, launcher):
    sidecar.launcher.write_text(launcher, encoding="utf-8")
    sidecar.drop()
    editor.wait_for_text(f"does not have the IDPCS sidecar {__version__}")
    assert "Install with uv" in editor.dock_text()


def test_the_add_on_can_be_switched_off_and_on(editor, sidecar):
    attached = len(sidecar.asked("editor.attach"))
    left_waiting = editor.run("""
        var replies := []
        var query: RefCounted = load("res://addons/idpcs/dock/query.gd").new(plugin.link)
        query.answered.connect(replies.append)
        query.ask("unanswered")
        EditorInterface.set_plugin_enabled("idpcs", false)
        return replies
    """)
    assert "was lost" in left_waiting[0]["error"]["message"]
    assert editor.wait('return tree.root.find_child("IntentText", true, false) == null')
    editor.run('EditorInterface.set_plugin_enabled("idpcs", true)')
    wait_for(lambda: len(sidecar.asked("editor.attach")) > attached, "the new link")
    editor.wait_for_text("Commands need no model")


def run_godot(project, home, *arguments, **environment):
    command = [program("godot"), "--headless", "--path", project, "--lsp-port", "0", "--dap-port", "0"]
    ran = subprocess.run(
        [*command, *arguments],
        env=user_folders(home) | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
        check=True,
    )
    assert "SCRIPT ERROR" not in ran.stderr
    return ran.stderr


@pytest.mark.parametrize(
    ("arguments", "environment", "connects"),
    [
        (["--editor", "--quit-after", "200"], {"IDPCS_CONNECT": "1"}, True),
        (["--editor", "--quit-after", "200"], {"IDPCS_CONNECT": "1", "IDPCS_STAGE": "1"}, False),
        (["--editor", "--quit-after", "200"], {}, False),
        (["--import"], {"IDPCS_CONNECT": "1"}, False),
    ],
)
@pytest.mark.heavy
def test_a_headless_editor_connects_only_when_told_to(tmp_path, arguments, environment, connects):
    with scripted_sidecar(tmp_path) as sidecar:
        run_godot(small_project(tmp_path / "project"), tmp_path, *arguments, **environment)
        assert bool(wait_for(sidecar.launches, "a launch") if connects else sidecar.launches()) == connects


@pytest.mark.heavy
def test_quitting_while_the_sidecar_starts_leaks_nothing(tmp_path):
    with scripted_sidecar(tmp_path) as sidecar:
        started = tmp_path / "started"
        until_the_editor_has_gone = f"open({str(started)!r}, 'w'); input()"
        sidecar.launcher.write_text(
            json.dumps({"command": [sys.executable, "-c", until_the_editor_has_gone]})
        )
        project = small_project(tmp_path / "project")
        printed = run_godot(project, tmp_path, "--editor", "--quit-after", "200", IDPCS_CONNECT="1")
        wait_for(started.exists, "a launch")
    assert not re.search("leaked|still in use", printed)


@pytest.mark.heavy
def test_an_exported_game_holds_nothing_of_the_add_on(tmp_path):
    project = small_project(tmp_path / "project")
    (project / "export_presets.cfg").write_text(PRESET, encoding="utf-8")
    with scripted_sidecar(tmp_path) as sidecar:
        run_godot(project, tmp_path, "--export-pack", "Linux", tmp_path / "game.zip", IDPCS_CONNECT="1")
        assert sidecar.launches() == []
    with zipfile.ZipFile(tmp_path / "game.zip") as game:
        names = game.namelist()
    assert "player.gdc" in names
    assert [name for name in names if "idpcs" in name] == []
    assert len([name for name in names if name.endswith(".scn")]) == 1
