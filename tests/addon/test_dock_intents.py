"""Pictures in the intent box, the intents in force, and recorded play."""

import base64
import io
from pathlib import Path

import pytest
from PIL import Image

from tests.support.dock import MARKUP, change, choose_file, picture, refusal
from tests.support.windowed import literal, wait_for

pytestmark = pytest.mark.xdist_group("dock_views")

PREVIEWS = 'dock.find_child("Previews", true, false).get_child_count()'


def drop_from_outside(editor, *paths):
    editor.run(f"""
        var receiver = dock.find_child("PictureDrop", true, false)
        for connection in tree.root.files_dropped.get_connections():
            if connection.callable.get_object() == receiver:
                connection.callable.call(PackedStringArray({literal(list(map(str, paths)))}))
    """)


def in_force(sidecar, *intents):
    sidecar.answers["intent.in_force"] = {"result": {"intents": intents}}


def test_dropped_pictures_go_with_the_intent_and_survive_a_refusal(editor, sidecar, tmp_path):
    large, small = picture(tmp_path / "草圖 1.jpg", size=(3136, 1000)), picture(tmp_path / "small.png")
    editor.click("IntentText")
    drop_from_outside(editor, tmp_path / "notes.txt")
    editor.wait_for_text("notes.txt is no picture.")
    for count, path in enumerate([small, large], 1):
        drop_from_outside(editor, path)
        editor.wait(f"return {PREVIEWS} == {count}")
    editor.click("RemovePicture")

    sidecar.answers["change.propose"] = refusal("model")
    editor.submit("Like this")
    editor.wait_for_text("Refused as model.")
    (sent,) = sidecar.take("change.propose")["pictures"]
    assert Image.open(io.BytesIO(base64.b64decode(sent))).size == (1568, 500)
    sidecar.answers["change.propose"] = {"result": change("cancelled")}
    editor.click("Rehearse")
    assert sidecar.take("change.propose")["pictures"] == [sent]
    editor.wait(f"return {PREVIEWS} == 0")


@pytest.mark.heavy
def test_a_picture_can_be_chosen_up_to_the_limit(editor, tmp_path):
    path = picture(tmp_path / "sketch.png")
    editor.click("Attach")
    choose_file(editor, path)
    editor.wait(f"return {PREVIEWS} == 1")
    editor.click("IntentText")
    drop_from_outside(editor, *[path] * 4)
    editor.wait_for_text("4 pictures at most")
    for left in (4, 3, 2, 1):
        editor.wait(f"return {PREVIEWS} == {left}")
        editor.click("RemovePicture")


def test_an_edit_that_breaks_an_intent_is_named_until_it_is_mended(editor, sidecar):
    assert editor.run('return remote.find_control(dock, "ShowIntents") == null')
    alarm = {"intent": "INT-HP", "statement": MARKUP, "message": "max_hp is 9.", "files": ["res://player.gd"]}
    broken = alarm | {"type": "constraint", "status": "broken", "checks": ["max_hp is unchanged"]}
    holds = broken | {"status": "holds", "message": "", "files": []}
    other = holds | {"intent": "INT-SAVE", "statement": "Old saves load"}
    in_force(sidecar, other, broken)
    sidecar.send(method="intent.broken", params=alarm)
    editor.wait_for_text(f"An edit broke an intent\n{MARKUP}\nmax_hp is 9.\nplayer.gd")
    editor.click("DismissAlarm")
    editor.click("ShowIntents")
    editor.wait_for_text(f"Intents in force\n{MARKUP}\nBroken")
    editor.click("ShowIntents")
    assert "An edit broke" not in editor.dock_text()

    sidecar.send(method="intent.broken", params=alarm)
    editor.wait_for_text("An edit broke")
    in_force(sidecar)
    sidecar.send(method="intent.mended", params={"intent": "INT-HP"})
    editor.wait('return remote.find_control(dock, "ShowIntents") == null')
    assert "An edit broke" not in editor.dock_text()


def record(editor, sidecar, scenario):
    scenario.write_text("steps: []\n", encoding="utf-8")
    editor.click("ShowPlay")
    editor.click("Record my play")
    editor.wait_for_text("Close the game's window")
    sidecar.answer("play.record", {}, result={"scenario": str(scenario), "frames": 240})
    editor.wait_for_text("Recorded: 240 frames.")


def test_play_is_recorded_and_replayed(editor, sidecar, tmp_path):
    record(editor, sidecar, tmp_path / "mine.yaml")
    finding = {"level": "runtime", "file": "res://player.gd", "line": 9, "message": MARKUP}
    played = {"passed": False, "message": "It failed.", "frames": 31, "findings": [finding], "replay": None}
    sidecar.answers["play.run"] = {"result": played}
    editor.click("Replay")
    assert sidecar.take("play.run") == {"path": str(tmp_path / "mine.yaml")}
    editor.wait_for_text(f"Failed after 31 frames\nplayer.gd:9\n{MARKUP}")
    sidecar.answers["play.run"] = refusal("refused")
    editor.click("Replay")
    assert "unsandboxed" not in sidecar.take("play.run")
    editor.wait_for_text("Refused as refused.")
    editor.click("Run it once without a sandbox")
    assert sidecar.take("play.run")["unsandboxed"] is True


@pytest.mark.heavy
def test_a_recording_can_be_saved_in_the_project(editor, sidecar, tmp_path):
    record(editor, sidecar, tmp_path / "mine.yaml")
    editor.click("Save in the project…")
    choose_file(editor, "win.yaml")
    saved = Path(editor.run('return ProjectSettings.globalize_path("res://win.yaml")'))
    wait_for(saved.exists, "the scenario")
    editor.wait_for_text("Saved as res://win.yaml.")
    assert saved.read_text(encoding="utf-8") == "steps: []\n"
