"""Renames a script's signal, method or variable."""

import itertools
import re
from collections.abc import Iterator

from idpcs.adapters.godot.refactor.draft import Draft, Edit, Place
from idpcs.adapters.godot.refactor.symbol_doubts import is_one_of_a_kind, symbol_doubts
from idpcs.formats.gdscript import Outline
from idpcs.graph.engine_classes import ClassData
from idpcs.graph.model import Kind, Use
from idpcs.graph.resolve.classes import Classes, Member
from idpcs.operations.base import short
from idpcs.operations.renames import SymbolRename
from idpcs.records.errors import InputError
from idpcs.system.files import Contents

_RENAMED_KINDS = (Kind.SIGNAL, Kind.FUNCTION, Kind.VARIABLE)
_RESERVED = frozenset(
    "and as assert await break breakpoint class class_name const continue elif else enum extends false for "  # noqa: SIM905
    "func if in is match namespace not null or pass preload return self signal static super trait true var "
    "void when while yield INF NAN PI TAU".split()
)
# The engine calls these too, though its list of classes leaves them out.
_CALLBACKS = re.compile(
    r"_(?:init|static_init|notification|get|set|get_property_list|validate_property|to_string"
    r"|property_can_revert|property_get_revert|iter_init|iter_next|iter_get)"
)


def rename_symbol(draft: Draft, operation: SymbolRename, engine: ClassData) -> Contents:
    classes = draft.script_classes
    member = _declared(classes, operation)
    old, new = member.name, operation.to
    if old == new:
        raise InputError(f"{old} has that name already.")
    _require_free_names(draft, member, new, engine)
    uses = draft.graph.uses_of(member.id, engine)
    doubts = symbol_doubts(draft, uses, old, new)
    doubts += draft.in_binaries(draft.files(), rf'NodePath\("[^"]*:{old}[:"]|"method": &"{old}"')
    users = draft.graph.dependents([operation.script])
    doubts += draft.in_binaries(users, rf'(?m)^{old} = |(?:signal|method)="{old}"')
    choice = operation.uncertain
    if (
        choice == "refuse"
        and all(doubt.edit for doubt in doubts)
        and is_one_of_a_kind(draft, member, engine, doubts)
    ):
        choice = "update"
    edits = [Edit(use.file, use.span, new) for use in uses if use.is_certain]
    edits += draft.settle(doubts, choice, f"{old} of {short(operation.script)}")
    edits += _in_node_paths(draft, edits, old, new)
    if hidden := [Place(use.file, use.line) for use in uses if _would_be_hidden(draft, use, new)]:
        raise draft.refusal(f"A local variable or parameter named {new} would hide it here:", hidden)
    return draft.edited(edits)


def _declared(classes: Classes, operation: SymbolRename) -> Member:
    found = [
        member
        for script in classes.all
        if script.file == operation.script
        for member in script.own.values()
        if script.prefix + member.name == operation.name and member.kind in _RENAMED_KINDS
    ]
    if len(found) != 1:
        count = "more than one" if found else "no"
        raise InputError(
            f"{operation.script} declares {count} GDScript signal, method or variable {operation.name}."
        )
    return found[0]


def _require_free_names(draft: Draft, member: Member, new: str, engine: ClassData) -> None:
    first = [each for each in member.owner.lineage() if member.name in each.own][-1]
    family = [*first.lineage(), *first.with_derived()]
    native = first.native or "Object"
    for name, consequence in ((member.name, "keeps its name"), (new, "is taken")):
        if name in engine.members_of(native) or _CALLBACKS.fullmatch(name):
            raise InputError(f"{name} belongs to the engine's class {native}, so it {consequence}.")
    graph = draft.graph
    if new in _RESERVED or new in engine.bases or graph.script_of_class(new) or new in graph.autoloads():
        raise InputError(f"{new} already has a meaning in every script.")
    if rivals := [each.own[new] for each in family if new in each.own]:
        raise draft.refusal(f"{new} is declared already:", [_place_of(draft, rival) for rival in rivals])
    if member.kind is Kind.FUNCTION:
        # Only a global function can be called by a name that no class here declares.
        called = re.compile(rf"(?<![\w.]){new}\s*\(")
        for each in first.with_derived():
            if not each.inner and not each.outer and (found := called.search(each.outline.code)):
                raise draft.refusal(
                    f"{new} already means something else here:",
                    [draft.script_place(each.script, found.start())],
                )


def _place_of(draft: Draft, member: Member) -> Place:
    at = next((each.name_at for each in member.owner.outline.statements if each.name == member.name), 0)
    return draft.script_place(member.owner.script, at)


def _in_node_paths(draft: Draft, edits: list[Edit], old: str, new: str) -> list[Edit]:
    """A node's header lists the properties that hold nodes. One that is left out would stay empty."""
    found = []
    for file, (start, _), _ in edits:
        text = draft.text(file)
        if file.endswith(".tscn") and text[start - 1] == "\n":
            header = text.rfind("\n[", 0, start)
            listed = re.compile(rf'node_paths=PackedStringArray\([^)]*"({old})"')
            if match := listed.search(text, header, text.index("\n", header + 1)):
                found.append(Edit(file, match.span(1), new))
    return found


def _would_be_hidden(draft: Draft, use: Use, new: str) -> bool:
    facts, start = draft.graph.facts(use.file), use.span[0]
    if not facts or re.search(r"""[."']\s*$""", draft.text(use.file)[max(0, start - 1) : start]):
        return False
    local = re.compile(
        rf"\b(?:var|const|for)\s+{new}\b|\b(?:func\s*\w*|set)\s*\((?:[^()]|\([^()]*\))*?(?<![\w.]){new}\s*[:,)=]"
    )
    for script, outline in facts.outlines.items():
        in_file = built_in.in_file if (built_in := facts.built_in.get(script)) else int
        bounds = [*sorted(_statements(outline)), (len(outline.code), 0)]
        for (first, name_at), (last, _) in itertools.pairwise(bounds):
            if in_file(first) <= start < in_file(last) and start != in_file(name_at):
                return bool(local.search(outline.code, first, last))
    return False


def _statements(outline: Outline) -> Iterator[tuple[int, int]]:
    yield from ((each.start, each.name_at) for each in outline.statements)
    for inner in outline.classes.values():
        yield from _statements(inner)
