"""Finds the places that may mean a script's member, and decides whether they can mean anything else."""

import re
from collections.abc import Iterator

from idpcs.adapters.godot.refactor.draft import Doubt, Draft, Edit, Place
from idpcs.adapters.godot.refactor.literals import literals, names_an_animation
from idpcs.graph.engine_classes import ClassData
from idpcs.graph.model import Use
from idpcs.graph.resolve.classes import Member

_DATA = (".json", ".cfg", ".csv")
_TAKES_MEMBER = re.compile(
    r"(?:\.\s*|:|\b(?:signal|method)=\"|\"method\": &\""
    r"|\b(?:call\w*|has_?(?:method|signal)|(?:dis|is_?)?connect(?:ed)?|emit_?signal|rpc\w*|tween_?property|set_?deferred|tosignal)"
    r"\((?:[^\n\"]*(?:\"[^\n\"]*\"[^\n\"]*)?,)?\s*&?\\?[\"'])$",
    re.IGNORECASE,
)


def symbol_doubts(draft: Draft, uses: list[Use], old: str, new: str) -> list[Doubt]:
    unsure = [use for use in uses if not use.is_certain and not names_an_animation(draft, use.file, use.span)]
    in_csharp = [literal for literal in literals(draft, (".cs",), old) if literal.text == old]
    return [
        *(Doubt(Place(use.file, use.line), Edit(use.file, use.span, new)) for use in unsure),
        *(Doubt(literal.place(draft), literal.replaced(new)) for literal in in_csharp),
        *_built_names(draft, old),
    ]


def is_one_of_a_kind(draft: Draft, member: Member, engine: ClassData, doubts: list[Doubt]) -> bool:
    """Whether nothing else has the name: no other class, no dictionary's key, no text."""
    name = member.name
    first = [each for each in member.owner.lineage() if name in each.own][-1]
    family = set(first.with_derived())
    if name in engine.names or any(
        name in each.own for each in draft.script_classes.all if each not in family
    ):
        return False
    as_key = re.compile(rf"""[{{,]\s*{name}\s*=(?!=)|^\s*{name}\s*=|["']{name}["']""", re.MULTILINE)
    in_table = re.compile(rf"[{{,]\s*{name}\s*=(?!=)")
    in_csharp = re.compile(rf"""(?<!["\w]){name}\b""")
    signs = ((_DATA, as_key), ((".gd",), in_table), ((".cs",), in_csharp))
    if any(sign.search(draft.text(file)) for suffixes, sign in signs for file in draft.files(suffixes)):
        return False
    return all(doubt.edit and _names_a_member(draft, doubt.edit) for doubt in doubts)


def _names_a_member(draft: Draft, edit: Edit) -> bool:
    """Any other string may be a key, an animation or a word for the player."""
    return bool(_TAKES_MEMBER.search(draft.line_before(edit.file, edit.span[0])))


def _built_names(draft: Draft, name: str) -> Iterator[Doubt]:
    for literal in literals(draft, (".gd", ".cs")):
        if re.search(
            r"\b(?:call\w*|has_method|Callable|emit_signal|connect|[gs]et)\([^()]*$", literal.before
        ) and literal.may_build(name):
            yield Doubt(literal.place(draft))
