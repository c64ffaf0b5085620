"""Questions to a running sidecar, through each interface that has them."""

import time

from tests.benchmarks.speed.figures import COMMAND_LINE, MCP, REST, WEBSOCKET
from tests.benchmarks.speed.idling import megabytes_in_memory, sidecar_of, wait_until_quiet
from tests.benchmarks.speed.verdicts import accepted
from tests.benchmarks.speed.ways import all_ways

LIST, SEARCH, IMPACT, HEALTH = "List the intents", "Search", "Impact of a script", "Health"
HEALTH_AFTER_A_SAVE = "Health, the first time after a save"
_PROJECT = "/projects/current"
_REST_SECONDS = 0.5
"""Between saves, as a person would leave."""


def _read(tool, **arguments):
    return {WEBSOCKET: ("reading.read", {"tool": tool, "arguments": arguments}), MCP: (tool, arguments)}


def _questions(subject, change, script):
    word = script.rpartition("/")[2].removesuffix(".gd")
    return {
        LIST: {
            WEBSOCKET: ("change.list",),
            COMMAND_LINE: ("intent", "list"),
            MCP: ("changes",),
            REST: (f"GET {_PROJECT}/state",),
        },
        "Show a change": {
            WEBSOCKET: ("change.show", {"id": change}),
            COMMAND_LINE: ("show", change),
            MCP: ("changes", {"id": change}),
            REST: (f"GET /plans/{change}",),
        },
        SEARCH: {
            WEBSOCKET: ("graph.where", {"text": word}),
            COMMAND_LINE: ("where", word),
            MCP: ("search", {"about": word}),
        },
        IMPACT: {
            WEBSOCKET: ("graph.impact", {"target": script}),
            COMMAND_LINE: ("impact", script),
            MCP: ("search", {"users_of": [script]}),
        },
        "Complete a command": {WEBSOCKET: ("command.complete", {"text": f"set {word[:2]}"})},
        "Read a script": _read("read_files", paths=[script]),
        "Read a saved scene": _read("read_scene", scenes=[subject.main_scene]),
        "Brief an agent": {MCP: ("brief", {"task": f"Change {word}"})},
        "Scan": {WEBSOCKET: ("project.scan",), REST: (f"POST {_PROJECT}/scan",)},
        HEALTH: {
            WEBSOCKET: ("graph.health",),
            COMMAND_LINE: ("health",),
            MCP: ("check", {"what": "health"}),
        },
        "Draw the graph": {
            WEBSOCKET: ("graph.export", {"format": "mermaid"}),
            COMMAND_LINE: ("graph",),
            REST: (f"GET {_PROJECT}/graph?format=mermaid",),
        },
        "Metrics": {WEBSOCKET: ("metrics.get",), COMMAND_LINE: ("metrics",)},
        "Audit trail": {WEBSOCKET: ("audit.list",), COMMAND_LINE: ("log",)},
    }


def _time_saves(ways, user, figures, script):
    name = script.removeprefix("res://")
    original = user.read(name)
    for number in figures.rounds(3):
        time.sleep(_REST_SECONDS)
        with figures.timed("From a save to an answer about its new function", WEBSOCKET):
            user.write(name, f"{original}\n\nfunc just_added_{number}():\n\tpass\n")
            ways.websocket("graph.impact", {"target": f"{script}#function:just_added_{number}"})
        time.sleep(_REST_SECONDS)
        with figures.timed(HEALTH_AFTER_A_SAVE, COMMAND_LINE):
            ways.call(COMMAND_LINE, "health")
    user.write(name, original)


def measure(subject, figures, peers):
    user, script = subject.user, subject.scripts[len(subject.scripts) // 2]
    with all_ways(user) as ways:
        waiting = [row for row in ways.websocket("change.list")["changes"] if row["state"] == "review"]
        change = (waiting[0] if waiting else accepted(ways.client, subject.next_edit()))["change"]
        wait_until_quiet(user)
        with figures.timed("First search, which builds its index", WEBSOCKET):
            ways.websocket("graph.where", {"text": "open"})
        for work, calls in _questions(subject, change, script).items():
            for way, call in list(calls.items())[:1]:
                ways.call(way, *call)  # Or the first interface alone would pay for what is imported late.
            for way, call in calls.items():
                for _ in figures.rounds(0.4):
                    with figures.timed(work, way):
                        ways.call(way, *call)
        _time_saves(ways, user, figures, script)
        figures.add("The sidecar's memory after all of these", megabytes_in_memory(sidecar_of(user)), "MB")
