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

_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{2,}(?![a-z])|[^\x00-\x7f]{2}")
_ENDING = re.compile(r"(?<=...)(ing|ed|es|e|s)$")
_FILLER = frozenset(
    {"add", "all", "and", "are", "but", "can", "for", "from", "has", "into", "its", "make", "not", "should"}
    | {"than", "that", "the", "them", "then", "this", "when", "while", "with"}
)
_NAME_WEIGHT = 3
_ADDON_WEIGHT = 0.3


def likely_files(intent: Intent, bench: Workbench, previous: Plan | None) -> list[str]:
    """Best first: what the user points at, then what shares the intent's rarer words, then the rest."""
    paths = [path for path in listed_files(bench) if path.endswith((".gd", ".tscn", ".gdshader", ".cs"))]
    scores = _scores(" ".join([intent.statement, *intent.comments]), paths, bench)
    pointed_at = [step.target for step in previous.steps] if previous else []
    if (scene := intent.selection.scene) in paths and scene:
        with contextlib.suppress(InputError):
            for node in bench.graph.nodes(scene):
                if node.path in intent.selection.nodes:
                    pointed_at += filter(None, [node.script, node.instance])
        pointed_at.append(scene)
    main = bench.graph.main_scene()
    ranked = sorted(paths, key=lambda path: (-scores[path], path != main, "/addons/" in path))
    return [path for path in dict.fromkeys([*pointed_at, *ranked]) if path in scores]


def _scores(request: str, paths: list[str], bench: Workbench) -> dict[str, float]:
    stems = {_ENDING.sub("", word) for word in set(map(str.lower, _WORD.findall(request))) - _FILLER}
    counts: dict[str, dict[str, int]] = {}
    for path in paths:
        bench.cancellation.check()
        with contextlib.suppress(InputError):
            text = read_text(bench, path).lower()
            counts[path] = {stem: count for stem in stems if (count := text.count(stem))}
    spread = Counter(stem for found in counts.values() for stem in found)
    scores = dict.fromkeys(paths, 0.0)
    for path, found in counts.items():
        name = path.rpartition("/")[2].lower()
        for stem in stems:
            count = found.get(stem, 0)
            rarity = math.log(1 + len(paths) / (1 + spread[stem]))
            scores[path] += rarity * (count / (count + 2) + _NAME_WEIGHT * (stem in name))
        scores[path] *= _ADDON_WEIGHT if "/addons/" in path else 1
    return scores
