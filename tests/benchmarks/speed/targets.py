"""The figure that each kind of work should stay within."""

import itertools
from dataclasses import dataclass

from tests.benchmarks.speed import editing, idling, operations, queries, reading, sending, starting, verdicts
from tests.benchmarks.speed.figures import COMMAND_LINE, MCP, WEBSOCKET
from tests.benchmarks.speed.peers import GDA

_QUICK_BOOT_MS = 1000


@dataclass(frozen=True)
class Target:
    work: str
    way: str
    rule: str
    limit: float | None
    """None if what it is compared with was not measured."""


def targets(figures, peers):
    def share(part, words, work, way=""):
        other = figures.median(work, way)
        return words, other and part * other

    def fixed(limit):
        return "", limit

    # The engine's boot is the floor of a verdict, and on a large game nearly all of it.
    if (figures.median(verdicts.ONE_BOOT) or 0) < _QUICK_BOOT_MS:
        verdict = share(0.5, "half of gda's set and boot check", verdicts.VERDICT, GDA)
    else:
        verdict = share(1.5, "1.5 times one boot", verdicts.ONE_BOOT)
    yield Target(verdicts.VERDICT, WEBSOCKET, *verdict)
    for work in (reading.NODE, reading.TREE):
        yield Target(work, MCP, *share(0.5, f"half of {peers.addons_server}'s", work, peers.addons_server))
    for work in (starting.FIRST_ANSWER, starting.TOOLS):
        yield Target(
            work, MCP, *share(1 / 3, f"a third of {peers.newest_godot_ai}'s", work, peers.newest_godot_ai)
        )
    for work, kind in itertools.product(operations.MORE, operations.KINDS):
        yield Target(f"{work}: {kind}", WEBSOCKET, *fixed(500))
    for work in (editing.VISIBLE, editing.UNDRAWN, editing.SCRIPT_UNDRAWN):
        yield Target(work, "", *fixed(300))
    asked = (queries.LIST, queries.SEARCH, queries.IMPACT, queries.HEALTH, queries.HEALTH_AFTER_A_SAVE)
    for work in (starting.HELP, *asked):
        yield Target(work, COMMAND_LINE, *fixed(150))
    for work in (idling.MEMORY, editing.MEMORY):
        yield Target(work, "", *fixed(100))
    yield Target(idling.PROCESSOR, "", *fixed(1))
    for work in (editing.IDLE_FRAME, editing.REVIEW_FRAME, editing.APPLYING_FRAME, editing.SCRIPT_FRAME):
        yield Target(work, "", *fixed(16))
    yield Target(sending.SENT, "", *share(0.5, "half of by hand", sending.BY_HAND))


def judged(figures, peers):
    """A row for each target whose work was measured."""
    return [
        vars(target)
        | {
            "median": median,
            "unit": figures.units[target.work],
            "met": None if target.limit is None else median <= target.limit,
        }
        for target in targets(figures, peers)
        if (median := figures.median(target.work, target.way)) is not None
    ]
