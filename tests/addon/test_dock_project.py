"""The Project page: search, impact and health."""

import pytest

from tests.support.dock import MARKUP, element, impact, refusal, wait_for_caret
from tests.support.windowed import literal, wait_for

pytestmark = pytest.mark.xdist_group("dock_views")

HAT = element("Hat", kind="node", path="res://main.tscn", id="res://main.tscn#node:Player/Hat")


def show(editor, tab):
    editor.click("ShowProject")
    editor.click("Show" + tab)


def results(*found):
    return {"result": {"results": found}}


def search(editor, text):
    editor.click("ShowSearch")
    editor.type(text)


def finding(severity, rule, message, line=3):
    return {"severity": severity, "rule": rule, "file": "res://player.gd", "line": line, "message": message}


def test_search_shows_the_answer_to_the_latest_text(editor, sidecar):
    editor.click("ShowProject")
    search(editor, "ju")
    wait_for(lambda: {"text": "ju", "limit": 50} in sidecar.asked("graph.where"), "the first search")
    editor.type("mp")
    editor.key("Return")
    jump = element("jump", line=17, excerpt=MARKUP)
    sidecar.answer("graph.where", {"text": "jump"}, **results(jump, HAT))
    wait_for_caret(editor, 17)
    sidecar.answer("graph.where", {"text": "ju"}, **results(element("juice")))
    editor.click("Hat")
    editor.wait_for_text("Hat in main.tscn")
    assert f"jump\n{MARKUP}\nplayer.gd:17" in editor.dock_text()
    assert "juice" not in editor.dock_text()

    editor.click("Centre")
    assert sidecar.take("graph.impact")["target"] == jump["id"]


@pytest.mark.heavy
def test_a_result_in_a_document_opens_at_its_line(editor, sidecar):
    heading = element("Double jump", kind="feature", path="res://design.md", line=5)
    sidecar.answers["graph.where"] = results(heading)
    editor.click("ShowProject")
    search(editor, "double")
    editor.click("Double jump")
    wait_for_caret(editor, 5)
    sidecar.answers["graph.where"] = results()
    search(editor, "nonsense")
    editor.wait_for_text("Nothing matches.")


def test_impact_follows_the_selection_and_can_be_walked(editor, sidecar):
    player = element("Player", kind="node", path="res://main.tscn")
    wear = element("wear", player, line=20)
    sidecar.answers["graph.impact"] = impact(
        player, wear, HAT | {"via": player["id"]}, element("dress", wear), element(MARKUP, wear), left=70
    )
    editor.run('EditorInterface.edit_node(EditorInterface.get_edited_scene_root().get_node("Player"))')
    show(editor, "Impact")
    editor.wait_for_text(MARKUP)
    assert sidecar.take("graph.impact")["selection"] == {"scene": "res://main.tscn", "nodes": ["Player"]}
    text = editor.dock_text()
    assert "74 things depend on Player" in text
    assert text.index("wear\ncalls Player") < text.index("dress\ncalls wear") < text.index("Hat\n")

    editor.click("Hat")
    editor.wait_for_text("Hat in main.tscn")
    editor.click("player.gd:21")
    wait_for_caret(editor, 21)
    editor.click("Show more (70 left)")
    asked = sidecar.take("graph.impact")
    assert (asked["selection"]["nodes"], asked["limit"]) == (["Player"], 61)

    sidecar.answers["graph.impact"] = impact(element("wear"))
    editor.wait('return await remote.reach(remote.find_control(dock, "Map"))')
    *point, chain = editor.run(f"""
        var map = remote.find_control(dock, "Map")
        var at = map.point_of({literal(element("dress")["id"])})
        return [(map.get_screen_position() + at).x, (map.get_screen_position() + at).y, map.get_tooltip(at)]
    """)
    assert chain == "dress: calls wear\nwear: calls Player\nPlayer"
    editor.click_at(*point)
    assert sidecar.take("graph.impact")["target"] == element("dress")["id"]
    editor.wait_for_text("Nothing else depends on wear")
    editor.key("Return")
    assert sidecar.take("graph.impact")["selection"]["nodes"] == ["Player"]

    sidecar.answers["graph.impact"] = refusal("input", candidates=["res://a.gd", "res://b.gd"])
    editor.run('EditorInterface.select_file("res://design.md")')
    assert sidecar.take("graph.impact")["target"] == "res://design.md"
    editor.click("res://b.gd")
    assert sidecar.take("graph.impact")["target"] == "res://b.gd"


def test_health_is_grouped_filtered_and_refreshed_only_on_show(editor, sidecar):
    orphans = [finding("note", "orphan", f"Unused {number}.") for number in range(5000)]
    findings = [*orphans, finding("warning", "cycle", MARKUP), finding("error", "missing-file", "Gone.", 33)]
    sidecar.answers["graph.health"] = {"result": {"findings": findings}}
    sidecar.send(method="graph.updated", params={"revision": 1})
    show(editor, "Health")
    editor.wait_for_text(
        f"Missing file\n1\nplayer.gd:33\nGone.\nCycle\n1\nplayer.gd:3\n{MARKUP}\nOrphan\n5000"
    )
    assert "Unused" not in editor.dock_text()
    editor.click("Orphan")
    editor.wait_for_text("Show more (4975 left)")
    editor.click("1 warning")
    assert "Cycle" not in editor.dock_text()
    editor.click("FilterText")
    editor.type("UNUSED 4999")
    editor.wait_for_text("Orphan\n1\nplayer.gd:3\nUnused 4999.")
    assert "Gone." not in editor.dock_text()

    editor.click("1 warning")
    editor.click("FilterText")
    editor.key("ctrl+a", "BackSpace")
    editor.wait_for_text("Gone.")

    editor.click("ShowProject")
    sidecar.requests.clear()
    sidecar.answers["graph.health"] = {"result": {"findings": []}}
    editor.run("""
        plugin.link.notified.emit("graph.updated", {"revision": 2})
        await dock.find_child("Health", true, false).get_node("Refresher").timeout
        await plugin.link.request("change.list")
    """)
    assert sidecar.asked("graph.health") == []
    editor.click("ShowProject")
    editor.wait_for_text("No problems found.")
    sidecar.answers["graph.health"] = refusal("engine")
    sidecar.send(method="graph.updated", params={"revision": 3})
    editor.wait_for_text("Refused as engine.")


@pytest.mark.heavy
def test_a_finding_in_the_project_file_opens_its_settings(editor, sidecar):
    unused = finding("error", "missing-file", "Gone.") | {"file": "res://project.godot"}
    sidecar.answers["graph.health"] = {"result": {"findings": [unused]}}
    sidecar.send(method="graph.updated", params={"revision": 4})
    show(editor, "Health")
    editor.click("project.godot:3")
    wait_for(lambda: editor.dialogs() == ["Project Settings (project.godot)"], "the settings")
    editor.wait("return not tree.root.has_focus()")
    editor.key("Escape")
    wait_for(lambda: editor.dialogs() == [], "the settings to close")
