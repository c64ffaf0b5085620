"""`idpcs release`, as a user runs it."""

import base64
import hashlib
import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from idpcs.adapters.godot.engine import Engine
from idpcs.adapters.godot.export_presets import installed_templates
from idpcs.policy.quarantine import way_out
from tests.support.agents import change_in, mcp_agent
from tests.support.intents import propose, rule
from tests.support.plans import HERO, edit, set_on, write
from tests.support.releases import ARCHITECTURE, preset, template
from tests.support.terminal import at_a_terminal
from tests.support.windowed import wait_for

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><rect width="4" height="4"/></svg>'
CONFIRMED = ("release", "--confirm", "Linux")


def add_preset(user, file, **fields):
    options = {"custom_template/release": str(file)} | fields.pop("options", {})
    user.write("export_presets.cfg", preset(options=options, **fields))


def add_unused_preset(user):
    """For refusals that come before any export."""
    user.write("templates/linux", "\x7fELF")
    add_preset(user, "res://templates/linux")


def refusal(user, *arguments, status=1):
    error = user.run(*arguments, status=status)["error"]
    return " ".join(
        [
            error["message"],
            *error.get("candidates", []),
            *(each["message"] for each in error.get("findings", [])),
        ]
    )


def picture(path, **fields):
    return {
        "op": "asset.import",
        "path": f"res://{path}",
        "base64": base64.b64encode(SVG.encode()).decode(),
        **fields,
    }


def test_a_missing_preset_or_template_is_explained(user):
    assert "Project > Export" in refusal(user, *CONFIRMED)
    user.write(
        "export_presets.cfg",
        preset() + preset("Other", number=1, options={"custom_template/release": "main.gd"}),
    )
    assert "--preset. Linux Other" in refusal(user, "release", status=2)
    assert "Manage Export Templates" in refusal(user, *CONFIRMED)
    assert "not an export template" in refusal(user, "release", "--confirm", "Other")


def test_it_needs_approval_each_time_and_the_policys_leave(user, tmp_path):
    add_unused_preset(user)
    assert '--confirm "Linux"' in refusal(user, "release", "--yes")
    assert '--confirm "Linux"' in refusal(user, "release", "--preset", "Linux", "--confirm", "yes")
    status, shown = at_a_terminal(user, b"\n", *CONFIRMED, "--yes", "--to", tmp_path / "out")
    assert (status, "Build it?" in shown, (tmp_path / "out").exists()) == (1, True, False)
    assert "overwrites nothing" in refusal(user, *CONFIRMED, "--to", ".")
    user.write(".idpcs/policies/team.yaml", "highest_risk: L3\n")
    assert "allows L3" in refusal(user, *CONFIRMED)
    events = user.run("log", "--limit", 4)["events"]
    assert [(each["action"], each["outcome"][:7]) for each in events] == [("release.build", "refused")] * 4


@pytest.mark.heavy
def test_a_broken_intent_a_missing_score_or_licence_refuses_it(user, tmp_path):
    add_unused_preset(user)
    command = (*CONFIRMED, "--to", tmp_path / "out")
    checks = [{"kind": "score", "name": "It feels quick"}]
    change = propose(user, set_on(".", scene=HERO, speed=300), picture("found.svg"), checks=checks)["change"]
    user.run("approve", change)
    said = refusal(user, *command)
    assert f"idpcs intent score {change}" in said
    assert way_out("res://found.svg") in said
    user.shell("intent", "score", change, 1)
    assert "scored too low" in refusal(user, *command)
    user.run("intent", "score", change, 5)
    (user.project / "found.svg").unlink()
    intent = rule(user, "never change Hero.speed")
    user.replace("hero.tscn", "speed = 300", "speed = 301")
    said = refusal(user, *command)
    assert (intent in said, "is broken" in said, "score" in said) == (True, True, False)
    assert not (tmp_path / "out").exists()


@pytest.mark.heavy
def test_the_demo_is_released_with_the_installed_template_and_runs(demo_user, monkeypatch):
    user = demo_user
    monkeypatch.setenv("XDG_DATA_HOME", user.env["XDG_DATA_HOME"])
    version = subprocess.check_output([template(), "--version"], encoding="utf-8")
    templates = installed_templates(Engine(Path(template()), version, None, ""))
    templates.mkdir(parents=True)
    (templates / f"linux_release.{ARCHITECTURE}").symlink_to(template())
    user.run("init")
    user.write("export_presets.cfg", preset(include_filter="*", options={"binary_format/embed_pck": True}))
    secrets = (".env", ".godot/export_credentials.cfg", "upload.keystore")
    for name in secrets:
        user.write(name, 'password="hunter2-secret"\n')
    user.save_blend("crate.blend")
    user.commit_all()
    user.write("notes <b>.txt", "Not committed")
    before = user.files()

    report = user.run(*CONFIRMED)

    folder = Path(report["folder"])
    game = folder / "build" / report["program"]
    assert (user.files(), folder.is_relative_to(user.project)) == (before, False)
    assert (report["passed"], report["start"]["status"]) == (True, "passed")
    assert {each["status"] for each in report["check"]["intents"]} == {"holds"}
    assert report["git"] == {"commit": user.git("rev-parse", "HEAD"), "uncommitted": ["res://notes <b>.txt"]}
    assert [each["sha256"] for each in report["build"]] == [hashlib.sha256(game.read_bytes()).hexdigest()]
    assert report["withheld"] == ["res://upload.keystore"]
    assert {"res://main.gdc", "res://crate.blend.import"} <= set(report["packed"])
    assert "res://export_presets.cfg" not in report["packed"]
    assert any(name.endswith(".npc.yaml") for name in before)
    assert not [path for path in report["packed"] if path.endswith((".npc.yaml", ".lore.md"))]
    assert b"addons/idpcs/" not in game.read_bytes()
    written = [game, folder / "report.html", folder / "report.json"]
    assert not [file for file in written if b"hunter2" in file.read_bytes()]
    assert not [file for file in written if str(user.folder).encode() in file.read_bytes()]
    assert json.loads(written[2].read_bytes()).items() <= report.items()
    assert "notes &lt;b&gt;.txt" in written[1].read_text(encoding="utf-8")
    assert report["release"] in user.run("log", "--limit", 1)["events"][0]["outcome"]
    subprocess.run([game, "--headless", "--quit-after", "10"], env=user.env, check=True, capture_output=True)


@pytest.mark.heavy
def test_ctrl_c_stops_it_and_leaves_nothing(user, tmp_path):
    def is_building():
        return any(user.folder.glob("cache/idpcs/projects/*/release"))

    def hear_ctrl_c():
        """A job in the background inherits deafness to it."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    add_preset(user, template())
    command = [*user.command, *CONFIRMED, "--to", tmp_path / "out"]
    with subprocess.Popen(
        command, cwd=user.project, env=user.env, stdin=subprocess.DEVNULL, preexec_fn=hear_ctrl_c
    ) as process:
        wait_for(is_building, "the release to begin")
        process.send_signal(signal.SIGINT)
    wait_for(lambda: not is_building(), "the release to stop")
    assert (process.returncode, (tmp_path / "out").exists()) == (1, False)


@pytest.mark.heavy
def test_a_failed_export_says_why_and_leaves_nothing(user, tmp_path):
    add_preset(user, template(), options={"texture_format/s3tc_bptc": False})
    said = refusal(user, *CONFIRMED, "--to", tmp_path / "out")
    assert ("texture format" in said, "No export template" in said) == (True, False)
    assert not (tmp_path / "out").exists()


@pytest.mark.heavy
def test_the_report_marks_what_an_agent_made_and_a_build_that_fails(user):
    add_preset(user, template())
    with mcp_agent(user) as agent:
        made = [write("drawn.svg", SVG), write("touched.svg", SVG), write("a.gd", "extends Node\n")]
        answer = agent.propose(*made, edit("hero.gd", "steps += 1", "steps += 2"))
    user.run("approve", change_in(answer))
    move = {"op": "file.move", "path": "res://a.gd", "to": "res://lib/b.gd"}
    propose(user, move, picture("found.svg", licence="CC0-1.0", author="Ann"), yes=True)
    # A project that was never imported, as in CI, does not know this uid when the editor first starts.
    user.write("purse.gd", "extends Node\n\nvar coins := 0\n")
    user.write("purse.gd.uid", "uid://dgiia2xg7fsud\n")
    user.write("shop.gd", "extends Node\n\n\nfunc sell() -> int:\n\tvar all := Purse.coins\n\treturn all\n")
    autoloads = '[autoload]\n\nPurse="*uid://dgiia2xg7fsud"\nShop="*res://shop.gd"\n\n[display]'
    user.replace("project.godot", "[display]", autoloads)
    user.replace("touched.svg", 'width="4"', 'width="5"')
    user.replace("hero.gd", "\n", "\r\n")
    only_when_built = '\nfunc _enter_tree():\n\tif OS.has_feature("template"):\n\t\tpush_error("Lost")\n'
    user.write("main.gd", user.read("main.gd") + only_when_built)

    status, shown = at_a_terminal(user, b"y\n", "release", "--to", "out")

    assert (status, "Built, with errors" in shown) == (1, True), shown
    report = json.loads(user.read("out/report.json"))
    assert (report["passed"], report["start"]["status"], report["start"]["errors"]) == (
        False,
        "failed",
        ["Lost"],
    )
    assert [each["file"] for each in report["check"]["findings"]] == [HERO]  # The yard's own, from the start.
    assert report["export_errors"] == []
    sources = {each["path"].removeprefix("res://"): each for each in report["sources"]}
    marks = {name: (each["ai_generated"], each["edited_by_hand"]) for name, each in sources.items()}
    assert (
        marks.items()
        >= {
            "drawn.svg": (True, False),
            "touched.svg": (True, True),
            "hero.gd": (True, False),
            "lib/b.gd": (True, False),
            "found.svg": (False, False),
            "icon.svg": (None, None),
        }.items()
    )
    assert sources["lib/b.gd"]["models"] == ["tester"]
    page = user.read("out/report.html")
    assert "CC0-1.0, Ann" in page
    assert "res://icon.svg" in page.partition("Assets with no record")[2].partition("<h2>")[0]
    assert (user.project / "out/.gdignore").exists()
    assert "overwrites nothing" in refusal(user, *CONFIRMED, "--to", "out")
    shutil.rmtree(user.project / "out")
