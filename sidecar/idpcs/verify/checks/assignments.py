"""Finds the code that assigns to a check's property."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from idpcs.adapters.godot.refactor.scripts import with_bases
from idpcs.formats.gdscript_lexer import LexedScript
from idpcs.graph.model import Kind, part_id
from idpcs.graph.project_graph import ProjectGraph
from idpcs.operations.checks import PropertyCheck
from idpcs.verify.checks.reach import OPERATOR, loaded_with, member_of

_DECLARED = re.compile(r"\b(?:var|const)\s+$")
_SET_BY_NAME = re.compile(r"""\b(?:set\w*|tween_property)\((?:[^,\n]*,\s*)?[&^]?["']$""")
_NUMBER = re.compile(r"[ \t]*(-?\d+\.?\d*)[ \t\r]*(?:[;\n]|$)")
_ASSIGNED = re.compile(rf"(?P<parts>(?:\.\w+)*)(?P<index>\[[^\]\n]*\])*[ \t]*(?P<operator>{OPERATOR})")
_TEST = re.compile(r"/tests?/|/test_|_test\.gd$", re.IGNORECASE)

Place = tuple[str, int, int]
"""A script, and where the property's first name is in it."""


class Assignment(NamedTuple):
    file: str
    code: str
    number: float | None
    """The value, if it is a plain number."""


def declarer_of(check: PropertyCheck, graph: ProjectGraph) -> str | None:
    """None for a property of the engine's."""
    for path in with_bases(_script_of(check, graph), graph):
        outline = graph.outline(path)
        if outline and member_of(check) in outline.variables | outline.constants:
            return path
    return None


def assignments_to(check: PropertyCheck, graph: ProjectGraph) -> Iterator[Assignment]:
    wanted = check.property.split(".")[1:]
    game = loaded_with([graph.main_scene() or "", check.scene or ""], graph)
    for file, start, end in _mentions(check, graph):
        if not file.endswith(".gd") or (_TEST.search(file) and file not in game):
            continue
        text = graph.text(file) or ""
        code = LexedScript(text).code
        line_start = text.rfind("\n", 0, start) + 1
        lead, line = text[line_start:start], text[line_start:].partition("\n")[0].strip()
        if _SET_BY_NAME.search(lead):
            yield Assignment(file, line, None)
        elif (found := _ASSIGNED.match(code, end)) and not _DECLARED.search(lead):
            parts = found["parts"].split(".")[1:]
            if parts[: len(wanted)] == wanted[: len(parts)]:
                is_whole = parts == wanted and not found["index"] and found["operator"] == "="
                number = _NUMBER.match(code, found.end()) if is_whole else None
                yield Assignment(file, line, float(number[1]) if number else None)


def _script_of(check: PropertyCheck, graph: ProjectGraph) -> str | None:
    nodes = graph.nodes(check.scene) if check.scene else []
    return check.script or next((node.script for node in nodes if node.path == check.node), None)


def _mentions(check: PropertyCheck, graph: ProjectGraph) -> Iterator[Place]:
    name = member_of(check)
    if script := declarer_of(check, graph):
        uses = graph.uses_of(part_id(script, Kind.VARIABLE, name))
        yield from ((use.file, *use.span) for use in uses if use.is_certain)
        return
    # The engine's own properties: in the node's script, and after a path to the node.
    for file in with_bases(_script_of(check, graph), graph):
        code = LexedScript(graph.text(file) or "").code
        is_shadowed = re.search(rf"(?:\bvar\s+|\bfunc\b[^\n]*[(,]\s*){re.escape(name)}\b", code)
        lead = r"\bself\." if is_shadowed else r"(?:\bself\.|^[ \t]+)"
        for found in re.finditer(rf"{lead}({re.escape(name)})\b", code, re.MULTILINE):
            yield file, *found.span(1)
    member = re.compile(rf"""["']?\)?\.({re.escape(name)})\b""")
    for use in graph.path_uses():
        is_meant = (use.scene, use.target) == (check.scene, check.node)
        if is_meant and (after := member.match(graph.text(use.file) or "", use.span[1])):
            yield use.file, *after.span(1)
