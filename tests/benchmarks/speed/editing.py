"""In a windowed editor: from Approve until the change is drawn, and the longest frames."""

import itertools
import time
from contextlib import contextmanager

from tests.benchmarks.speed.idling import megabytes_in_memory, sidecar_of, wait_until_quiet
from tests.benchmarks.speed.subject import PROPERTY, run
from tests.benchmarks.speed.verdicts import wait_for_acceptance
from tests.support.client import connected
from tests.support.windowed import literal, wait_for, windowed_editor

VISIBLE, DRAWING = "Approve to visible in the editor", "Drawing one frame of the editor"
UNDRAWN = "Approve to visible, less the drawing"
IDLE_FRAME = "Longest editor frame, idle"
REVIEW_FRAME = "Longest editor frame, intent to review"
APPLYING_FRAME = "Longest editor frame, applying"
SCRIPT_UNDRAWN = "Approve to a script's new code, less the drawing"
SCRIPT_FRAME = "Longest editor frame, applying to a script"
MEMORY = "Idle sidecar with the editor open, memory"
_WATCHED_SECONDS = 2

_PROPERTY = f"EditorInterface.get_edited_scene_root().{PROPERTY}"
_APPROVE = """
    var old = {watched}
    var button = remote.find_control(dock, "Approve")
    var start = Time.get_ticks_usec()
    button.pressed.emit()
    while {watched} == old:
        await (RenderingServer.frame_post_draw if RenderingServer.render_loop_enabled else tree.process_frame)
    return (Time.get_ticks_usec() - start) / 1000.0
"""
_DRAW = """
    RenderingServer.force_draw()
    var start = Time.get_ticks_usec()
    RenderingServer.force_draw()
    return (Time.get_ticks_usec() - start) / 1000.0
"""
_WATCH = """
    RenderingServer.render_loop_enabled = false
    remote.set_meta("moments", [])
    var note = func():
        var used = FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().split(" ")[0]
        remote.get_meta("moments").append(int(used) / 1e6)
    tree.process_frame.connect(note)
"""


@contextmanager
def _longest_frame(editor, figures, work):
    """In processor time of the main thread, and without drawing, which is the graphics card's work."""
    editor.run('await tree.process_frame\nremote.set_meta("moments", [])')
    yield
    time.sleep(_WATCHED_SECONDS)
    moments = editor.run('return remote.get_meta("moments")')
    figures.add(work, max(end - start for start, end in itertools.pairwise(moments)))


def _draw(editor, is_on):
    """Software drawing would slow all the steps that are not timed."""
    editor.run(f"RenderingServer.render_loop_enabled = {literal(is_on)}")


def _type(editor, subject):
    editor.run(f'remote.find_control(dock, "IntentText").text = {literal(subject.next_edit())}')
    editor.click("IntentText")


def _submit(editor, client):
    """Asks the sidecar how it goes, since a question to the editor would cost it a frame's time."""

    def latest():
        return [row["change"] for row in client.call("change.list", limit=1)["changes"]]

    earlier = latest()
    editor.key("Return")
    wait_for(lambda: latest() != earlier, "the dock's proposal", 30)
    wait_for_acceptance(client, latest()[0])


def _wait_for_review(editor):
    editor.wait("""
        var button = remote.find_control(dock, "Approve")
        return button != null and not button.disabled
    """)


def _time_script_change(editor, client, user, figures):
    """To the first script of the open scene."""
    scripts = editor.run("""
        var root = EditorInterface.get_edited_scene_root()
        var scripted = ([root] + root.find_children("*")).filter(func(node): return node.get_script() != null)
        return scripted.map(func(node): return node.get_script().resource_path)
    """)
    if path := next((each for each in scripts if each.endswith(".gd")), None):
        text = user.read(path.removeprefix("res://")) + "\n\nfunc just_added() -> void:\n\tpass\n"
        proposal = client.propose({"op": "file.write", "path": path, "text": text, "overwrite": True})
        wait_for_acceptance(client, proposal["change"])
        editor.click("ShowQueued")
        _wait_for_review(editor)
        with _longest_frame(editor, figures, SCRIPT_FRAME):
            code = f"load({literal(path)}).source_code"
            figures.add(SCRIPT_UNDRAWN, editor.run(_APPROVE.format(watched=code)))


def measure(subject, figures, peers):
    if subject.is_large:
        return
    user = subject.user
    user.stop()  # Or it would hold what the other sections have asked for.
    user.run("init", "--no-blender")
    run(user, "godot", "--headless", "--import")  # A window would draw a frame for each new script.
    with windowed_editor(user.project, user.env, scene=subject.scene) as editor, connected(user) as client:
        editor.wait_until_connected()
        for _ in figures.rounds(5):
            _draw(editor, False)
            _type(editor, subject)
            _submit(editor, client)
            _wait_for_review(editor)
            _draw(editor, True)
            figures.add(DRAWING, editor.run(_DRAW))
            figures.add(VISIBLE, editor.run(_APPROVE.format(watched=_PROPERTY)))
            editor.wait("return not tree.root.gui_disable_input")
        editor.run(_WATCH)
        _type(editor, subject)
        with _longest_frame(editor, figures, REVIEW_FRAME):
            _submit(editor, client)
        _wait_for_review(editor)
        with _longest_frame(editor, figures, APPLYING_FRAME):
            figures.add(UNDRAWN, editor.run(_APPROVE.format(watched=_PROPERTY)))
        wait_until_quiet(user)
        with _longest_frame(editor, figures, IDLE_FRAME):
            pass
        figures.add(MEMORY, megabytes_in_memory(sidecar_of(user)), "MB")
        _time_script_change(editor, client, user, figures)
