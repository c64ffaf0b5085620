"""From one property edit to its verdict, with all default checks on; and what the engine and gda take."""

import shutil

from tests.benchmarks.speed.figures import COMMAND_LINE, WEBSOCKET
from tests.benchmarks.speed.peers import GDA
from tests.benchmarks.speed.subject import BOOT, PROPERTY, run
from tests.support.client import connected

VERDICT, ONE_BOOT = "Intent to verdict", "One headless boot, 180 frames"
OWN_TESTS = "The project's own tests, alone"


def wait_for_acceptance(client, change_id):
    change = client.call("change.wait", id=change_id)
    assert change["verdict"] == "accept", change["message"] or change["findings"]
    return change


def accepted(client, command):
    return wait_for_acceptance(client, client.call("change.propose", text=command)["change"])


def _time_others(subject, figures, gda):
    user, scene = subject.user, subject.scene.removeprefix("res://")
    original, godot = user.read(scene), ("--godot", shutil.which("godot"))
    for _ in figures.rounds(4):
        with figures.timed(ONE_BOOT):
            run(user, *BOOT)
    for _ in figures.rounds(3) if subject.test_runners else ():
        with figures.timed(OWN_TESTS):
            for runner in subject.test_runners:
                run(user, "godot", "--headless", "--fixed-fps", "60", "--script", runner)
    for _ in figures.rounds(6) if gda else ():
        edit = ("--node", ".", "--property", PROPERTY, "--value", str(next(subject.values)))
        with figures.timed(VERDICT, GDA):
            run(user, gda, "node", "set", subject.scene, *edit, *godot)
            run(user, gda, "scene", "preflight", subject.main_scene, *godot)
    user.write(scene, original)


def measure(subject, figures, peers):
    user = subject.user
    user.stop()
    _time_others(subject, figures, None if subject.is_large else peers.gda)
    with figures.timed("First intent to verdict, nothing running", COMMAND_LINE):
        user.run("do", subject.next_edit())
    with connected(user) as client:
        for _ in figures.rounds(8):
            with figures.timed(VERDICT, WEBSOCKET):
                accepted(client, subject.next_edit())
