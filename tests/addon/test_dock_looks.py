"""Every view fits the dock, in other themes and at other sizes. The screenshots are for people to look at."""

import pytest

from tests.support.dock import (
    announce,
    change,
    check,
    display,
    element,
    file,
    impact,
    is_in_sight,
    moved,
    picture,
    scripted_window,
)
from tests.support.windowed import literal

pytestmark = [pytest.mark.heavy, pytest.mark.xdist_group("dock_views")]

LIGHT = 'interface/theme/color_preset = "Light"\ninterface/theme/preset = "Light"'
LONG = "a_name_that_goes_on_and_on_" * 3


def script_answers(sidecar, folder):
    hit = element("take_hit", path="res://enemy/enemy.gd", line=31)
    swing = element("_on_body_entered", hit, path="res://player/sword.gd", line=18)
    sword = element("Sword", swing, "node", "res://player/sword.tscn", why="connects body_entered to it")
    scenes = [element(f"level_{n}.tscn", sword, "scene", f"res://level_{n}.tscn") for n in range(3)]
    elements = [hit, swing, sword, *scenes, element(LONG, hit), element("test_combat", hit, "test")]
    sides = {side: picture(folder / f"{side}.png") for side in ("before", "after", "difference")}
    pictures = [sides | {"scene": f"res://level_{n}.tscn", "changed": n / 30} for n in range(3)]
    findings = [
        {"severity": severity, "rule": rule, "file": f"res://{name}.gd", "line": 4, "message": f"No {name}."}
        for severity, rule in [("error", "missing-file"), ("warning", "cycle"), ("note", "orphan")]
        for name in ("hero", LONG)
    ]
    broken = {"intent": "INT-2027-7K3QF2", "type": "constraint", "statement": "never change Enemy.max_hp"}
    broken |= {"status": "broken", "message": "max_hp is 9, not 3.", "files": ["res://enemy/enemy.tscn"]}
    broken |= {"checks": ["max_hp of enemy/enemy.tscn is unchanged"]}
    holds = broken | {"intent": "INT-2027-AAAAAA", "status": "holds", "message": "", "files": []}
    sidecar.answers |= {
        "graph.where": {"result": {"results": [one | {"excerpt": "Deals damage."} for one in elements]}},
        "graph.impact": impact(*elements, left=12),
        "change.impact": impact(*elements),
        "graph.health": {"result": {"findings": findings}},
        "change.pictures": {"result": {"state": "ready", "message": "", "pictures": pictures}},
        "play.record": {"result": {"scenario": str(folder / "recording.yaml"), "frames": 600}},
        "play.run": {"result": {"passed": True, "message": "", "frames": 600, "findings": []}},
        "intent.in_force": {"result": {"intents": [holds, broken]}},
    }
    return broken


def full_review():
    checks = [check("A swing takes 0.6 s", suggested=True), check("It feels heavy", "pending", kind="score")]
    return change(
        findings=[{"level": "syntax", "file": "res://player.gd", "line": 11, "message": "B is never used."}],
        reloads=["res://main.tscn"],
        comments=["w" * 60],
        checks=[*checks, check("Old saves load", intent="INT-1", detail=LONG)],
        weakens=["Edits the test tests/combat_test.gd"],
        conflicts=[{"intent": "INT-2", "statement": "Keep fights quick", "why": "Swings take longer."}],
        variants=[{"change": "CHG-B", "summary": "A pause on each hit", "verdict": "revise"}],
        files=[file(), file("res://b/a.gd", "", "moved") | {"from": "res://a.gd"}],
        measures={"frame_ms_before": 1.2, "frame_ms_after": 1.25},
    )


@pytest.mark.parametrize(
    ("name", "size", "settings"),
    [
        ("light", (1600, 900), LIGHT),
        ("double", (2560, 1440), "interface/editor/display_scale = 6"),
        ("narrow", (1180, 680), "interface/editor/display_scale = 2"),
    ],
    ids=["light", "double", "narrow"],
)
def test_every_view_fits(tmp_path, name, size, settings):
    with scripted_window(tmp_path, settings, size) as (editor, sidecar):
        broken = script_answers(sidecar, tmp_path)

        def look(view, text):
            editor.wait_for_text(text)
            editor.screenshot(f"dock-{name}-{view}")
            assert editor.run("return dock.get_combined_minimum_size().x == dock.custom_minimum_size.x"), view

        shown = display(editor, sidecar, full_review())
        editor.wait('return not remote.find_control(dock, "Reject").disabled')
        look("review", "test_combat")
        assert all(is_in_sight(editor, one) for one in ("Approve", "Revise", "Reject", "Weaken", "Rehearse"))
        for part in ("Checks", "Pictures", "Map", "Evidence"):
            editor.wait(f"return await remote.reach(remote.find_control(dock, {literal(part)}))")
            look(part.lower(), "Difference")
        editor.click("ShowProject")
        editor.type("hit")
        look("search", "Deals damage.")
        editor.click("Centre")
        look("impact", "test_combat")
        editor.click("ShowHealth")
        look("health", "Orphan")
        editor.click("ShowPlay")
        editor.click("Record my play")
        editor.click("Replay")
        look("play", "Passed in 600 frames")
        editor.click("ShowPlay")

        announce(sidecar, moved(shown, "rejected"))
        question = {
            "text": "Should old saves be converted?",
            "options": ["Convert them on load", "Drop them"],
        }
        display(
            editor, sidecar, change("failed", question=question, actions=["revise"], files=[], evidence=None)
        )
        sidecar.send(method="intent.broken", params=broken)
        editor.run(
            f'dock.find_child("Attachments", true, false).add_file({literal(str(tmp_path / "after.png"))})'
        )
        editor.wait('return remote.find_control(dock, "Preview") != null')
        look("question", "An edit broke")
        editor.click("ShowIntents")
        look("intents", "Holds")

        assert editor.run("return EditorInterface.get_editor_scale()") == (2 if name == "double" else 1)
        is_light = editor.run('return dock.get_theme_color("font_color", "IdpcsText").v < 0.5')
        assert is_light == (name == "light")
        assert editor.problems() == []


def test_the_dock_follows_a_change_of_theme(editor, sidecar):
    display(editor, sidecar, change())
    editor.run("""
        var settings = EditorInterface.get_editor_settings()
        var name = "interface/theme/color_preset"
        settings.set_setting(name if settings.has_setting(name) else "interface/theme/preset", "Light")
    """)
    assert editor.wait('return remote.find_control(dock, "Statement").get_theme_color("font_color").v < 0.5')
    editor.screenshot("dock-theme-switched")
