"""Finds the code that assigns to a check's property."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from idpcs.adapters.godot.refactor.scripts import with_bases
from idpcs.formats.gdscript_lexer import LexedScript
from idpcs.graph.engine_classes import ClassData
from idpcs.graph.model import Kind, Use, part_id
from idpcs.graph.project_graph import ProjectGraph
from idpcs.operations.checks import PropertyCheck
from idpcs.verify.checks.handles import Place, through_handles
from idpcs.verify.checks.reach import OPERATOR, loaded_with, member_of

_DECLARED = re.compile(r"\b(?:var|const)\s+$")
_SET_BY_NAME = re.compile(r"""\b(?:set\w*|tween_property)\((?:[^,\n]*,\s*)?[&^]?["']$""")
_NUMBER = re.compile(r"[ \t]*(-?\d+\.?\d*)[ \t\r]*(?:[;\n]|$)")
_ASSIGNED = re.compile(rf"(?P<parts>(?:\.\w+)*)(?P<index>\[[^\]\n]*\])*[ \t]*(?P<operator>{OPERATOR})")
_TEST = re.compile(r"/tests?/|/test_|_test\.gd$", re.IGNORECASE)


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


def assignments_to(check: PropertyCheck, graph: ProjectGraph, classes: ClassData) -> Iterator[Assignment]:
    wanted = check.property.split(".")[1:]
    game = loaded_with([graph.main_scene() or "", check.scene or ""], graph)
    for file, start, end in sorted({*_mentions(check, graph, classes), *through_handles(check, graph)}):
        if _TEST.search(file) and file not in game:
            continue
        text = graph.text(file) or ""
        code = LexedScript(text).code if file.endswith(".gd") else text
        line_start = text.rfind("\n", 0, start) + 1
        lead, line = text[line_start:start], text[line_start:].partition("\n")[0].strip()
        if not lead:
            continue  # A value that a scene stores, which is read from the game.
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


def _is_namesake(name: str, script: str, graph: ProjectGraph, classes: ClassData) -> bool:
    """Whether the engine or another script has a member of that name too."""
    others = (path for path in graph.files() if path.endswith(".gd") and path != script)
    declared = re.compile(rf"\bvar\s+{re.escape(name)}\b")
    return name in classes.names or any(declared.search(graph.text(path) or "") for path in others)


def _is_no_copy(use: Use, name: str, graph: ProjectGraph) -> bool:
    """A key of the same name, as in `data.hp = hp` or `data["hp"]`, is how values are saved."""
    text = graph.text(use.file) or ""
    rest = text[use.span[1] :].partition("\n")[0]
    return text[use.span[0] - 1] == "." and not re.match(rf"\s*=\s*(?:[\w$%/]+\.)*{name}\s*$", rest)


def _mentions(check: PropertyCheck, graph: ProjectGraph, classes: ClassData) -> Iterator[Place]:
    name = member_of(check)
    if script := declarer_of(check, graph):
        uses = graph.uses_of(part_id(script, Kind.VARIABLE, name), classes)
        is_unique = not _is_namesake(name, script, graph, classes)
        for use in uses:
            if use.is_certain or (is_unique and _is_no_copy(use, name, graph)):
                yield use.file, *use.span
        return
    # The engine's own properties: in the node's script.
    for file in with_bases(_script_of(check, graph), graph):
        code = LexedScript(graph.text(file) or "").code
        is_shadowed = re.search(rf"(?:\bvar\s+|\bfunc\b[^\n]*[(,]\s*){re.escape(name)}\b", code)
        lead = r"\bself\." if is_shadowed else r"(?:\bself\.|^[ \t]+)"
        for found in re.finditer(rf"{lead}({re.escape(name)})\b", code, re.MULTILINE):
            yield file, *found.span(1)
