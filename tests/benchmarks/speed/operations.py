"""What 1,000 operations in one plan cost over one, on a warm stage."""

import time
from contextlib import ExitStack

from tests.benchmarks.speed.figures import WEBSOCKET
from tests.benchmarks.speed.verdicts import wait_for_acceptance
from tests.support.client import connected
from tests.support.plans import HERO, add, set_on, setting
from tests.support.user import User

COUNT = 1000
MORE = ("1,000 operations over one, carried out", "1,000 operations over one, to the verdict")
MANY = "res://many.tscn"
KINDS = {
    "set one node": lambda n: set_on("Hero", speed=n + 1),
    "set many nodes": lambda n: set_on(f"Node{n}", MANY, position=[n, 1]),
    "set in two scenes by turns": lambda n: set_on(".", (HERO, MANY)[n % 2], rotation=n / COUNT + 1),
    "add nodes": lambda n: add(type="Sprite2D", name=f"Node{n}", properties={"position": [n, 1]}),
    "add labels": lambda n: add(type="Label", name=f"Node{n}", properties={"text": "a"}),
    "settings": lambda n: setting(f"game/value{n}", n) | {"custom": True},
}


def _milliseconds(client, operations):
    """Until the operations are carried out and the game is started, and until the verdict."""
    started, heard = time.perf_counter(), {}
    client.on_update = lambda change: heard.setdefault(
        (change["change"], change["progress"]), time.perf_counter()
    )
    change = wait_for_acceptance(client, client.propose(*operations)["change"])
    ended = time.perf_counter()
    return [(moment - started) * 1000 for moment in (heard[change["change"], "Running the game"], ended)]


def measure(subject, figures, peers):
    user = User(subject.folder / "operations")
    nodes = "".join(f'\n[node name="Node{n}" type="Sprite2D" parent="."]\n' for n in range(COUNT))
    user.write("many.tscn", f'[gd_scene format=3]\n\n[node name="Many" type="Node2D"]\n{nodes}')
    with ExitStack() as stack:
        stack.callback(user.stop)
        client = stack.enter_context(connected(user))
        _milliseconds(client, [set_on("Timer", wait_time=2)])
        for kind, make in KINDS.items():
            for _ in figures.rounds(2):
                ones, manys = (_milliseconds(client, list(map(make, range(count)))) for count in (1, COUNT))
                for work, one, many in zip(MORE, ones, manys, strict=True):
                    figures.add(f"{work}: {kind}", many - one, way=WEBSOCKET)
