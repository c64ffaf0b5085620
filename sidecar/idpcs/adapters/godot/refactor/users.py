"""Finds what still uses the files and nodes that a plan has removed."""

import re

from idpcs.adapters.godot.refactor.draft import Draft, Place
from idpcs.adapters.godot.refactor.scene_trees import below, join
from idpcs.formats.scene_text import ROOT
from idpcs.graph.model import Kind, PathUse
from idpcs.operations.base import short
from idpcs.operations.scenes import NodeRemove
from idpcs.records.errors import InputError

_WAY_OUT = "Change those places first, or in the same plan."
_ASKS_WHETHER = re.compile(r"\b(?:get_node_or_null|has_node)\s*\(\s*[\^&]?\\?[\"']$")


def why_file_is_needed(before: Draft, end: Draft, path: str) -> InputError | None:
    """`before` is the project just before the deletion, and `end` what the whole plan makes of it."""
    if path in end.versions:
        return None
    places = [
        Place(use.file, use.line)
        for use in end.file_uses
        if use.target == path
        or (use.target.startswith("uid://") and before.graph.resolve(use.target) == path)
    ]
    outline = before.graph.outline(path)
    if outline and (name := outline.class_name) and not end.graph.script_of_class(name):
        for file in end.files():
            if (facts := end.graph.facts(file)) and name in facts.names:
                places.append(Place(file, facts.names[name]))
    return end.refusal(f"{short(path)} is still used by:", places, _WAY_OUT) if places else None


def why_node_is_needed(before: Draft, end: Draft, operation: NodeRemove) -> InputError | None:
    top, prefix = join(ROOT, operation.node), f"{operation.scene}#{Kind.NODE}:"

    def leads_into_it(use: PathUse) -> bool:
        steps = (step.removeprefix(prefix) for step in use.steps if step and step.startswith(prefix))
        return any(below(step, top) is not None for step in steps)

    served = {_identity(use) for use in before.path_uses if use.target and leads_into_it(use)}
    places = [
        Place(use.file, use.line)
        for use in (end.path_uses if served else [])
        if use.target is None and _identity(use) in served and not _allows_for_absence(end, use)
    ]
    return end.refusal(f"{operation.node} is still used by:", places, _WAY_OUT) if places else None


def _identity(use: PathUse) -> tuple[str, ...]:
    """Lines move as the plan edits the file."""
    return use.file, use.text, use.scene, use.base


def _allows_for_absence(draft: Draft, use: PathUse) -> bool:
    return bool(_ASKS_WHETHER.search(draft.line_before(use.file, use.span[0])))
