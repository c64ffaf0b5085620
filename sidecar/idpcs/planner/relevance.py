"""Which scripts and scenes an intent is most likely about."""

import contextlib
import math
import re
from collections import Counter

from idpcs.operations.plan import Plan
from idpcs.planner.visible_files import listed_files, read_text
from idpcs.planner.workbench import Workbench
from idpcs.records.errors import InputError
from idpcs.records.intent import Intent

MOST_FILES = 16

_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{2,}(?![a-z])|[^\x00-\x7f]{2}")
_ENDING = re.compile(r"(?<=...)(ing|ies|ed|es|e|s|y)$")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FILLER = frozenset(
    {"add", "all", "and", "are", "but", "can", "for", "from", "has", "into", "its", "make", "not", "should"}
    | {"let", "one", "only", "out", "show", "than", "that", "the", "them", "then", "they", "this"}
    | {"when", "where", "which", "while", "with"}
)
_NAME_WEIGHT = 3
_ADDON_WEIGHT = 0.3
_LEAST_SHARE = 0.5
"""Of the best score."""
_LEADERS = 3
_MOST_CALLERS = 2
_SHORT_SCRIPT = 1_500


def likely_files(intent: Intent, bench: Workbench, previous: Plan | None) -> tuple[list[str], list[str]]:
    """The files worth showing, best first, and the others.

    What the user points at leads, then what shares the intent's rarer words. The main scene follows the
    first few. Each file brings the scripts that belong with it.
    """
    paths = [path for path in listed_files(bench) if path.endswith((".gd", ".tscn", ".gdshader", ".cs"))]
    scores = _scores(" ".join([intent.statement, *intent.comments]), paths, bench)
    pointed_at = [step.target for step in previous.steps] if previous else []
    if (scene := intent.selection.scene) in paths and scene:
        with contextlib.suppress(InputError):
            for node in bench.graph.nodes(scene):
                if node.path in intent.selection.nodes:
                    pointed_at += filter(None, [node.script, node.instance])
        pointed_at.append(scene)
    ranked = sorted(paths, key=lambda path: (-scores[path], "/addons/" in path))
    least = _LEAST_SHARE * max(scores.values(), default=0)
    matches = [*pointed_at, *(path for path in ranked if scores[path] > least)]
    chosen = [path for path in dict.fromkeys(matches) if path in scores]
    chosen.insert(_LEADERS, bench.graph.main_scene() or "")
    likely = dict.fromkeys(path for path in pointed_at if path in scores)
    for path in filter(scores.__contains__, chosen[:MOST_FILES]):
        likely |= dict.fromkeys(each for each in [path, *_companions(path, ranked, bench)] if each in scores)
    return list(likely), [path for path in ranked if path not in likely]


def _companions(path: str, ranked: list[str], bench: Workbench) -> list[str]:
    """The script of a scene's root, or the best few short scripts that call a class's functions."""
    graph = bench.graph
    outline = graph.outline(path)
    if outline is None:
        return [root.script for root in graph.nodes(path)[:1] if root.script]
    calls = [f".{name}(" for name in outline.functions]
    callers = []
    for user in ranked:
        theirs = graph.outline(user)
        if user == path or not theirs or outline.class_name not in theirs.identifiers:
            continue
        with contextlib.suppress(InputError):
            text = read_text(bench, user)
            if len(text) <= _SHORT_SCRIPT and any(call in text for call in calls):
                callers.append(user)
    return callers[:_MOST_CALLERS]


def _scores(request: str, paths: list[str], bench: Workbench) -> dict[str, float]:
    stems = {_ENDING.sub("", word) for word in set(map(str.lower, _WORD.findall(request))) - _FILLER}
    counts: dict[str, dict[str, int]] = {}
    for path in paths:
        bench.cancellation.check()
        with contextlib.suppress(InputError):
            counts[path] = _occurrences(stems, _own_words(path, bench))
    spread = Counter(stem for found in counts.values() for stem in found)
    scores = dict.fromkeys(paths, 0.0)
    for path, found in counts.items():
        name = _occurrences(stems, path.rpartition("/")[2])
        for stem in stems:
            count = found.get(stem, 0)
            rarity = math.log(1 + len(paths) / (1 + spread[stem]))
            scores[path] += rarity * (count / (count + 2) + _NAME_WEIGHT * (stem in name))
        scores[path] *= _ADDON_WEIGHT if "/addons/" in path else 1
    return scores


def _own_words(path: str, bench: Workbench) -> str:
    """Of a scene only the nodes, since its resources are all in the engine's vocabulary."""
    if not path.endswith(".tscn"):
        return read_text(bench, path)
    nodes = bench.graph.nodes(path)
    return " ".join(
        word for node in nodes for word in (node.name, *node.properties, *node.properties.values())
    )


def _occurrences(stems: set[str], text: str) -> dict[str, int]:
    """At the start of a word, so that "play" is not found in "display"."""
    words = _HUMP.sub(" ", text).lower()
    counts = {stem: len(re.findall("{0}(?<![a-z]{0})".format(re.escape(stem)), words)) for stem in stems}
    return {stem: count for stem, count in counts.items() if count}
