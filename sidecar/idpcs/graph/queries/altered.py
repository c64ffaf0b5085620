"""Which elements a change of some files alters."""

import difflib
import posixpath
import re
from collections.abc import Iterator

from idpcs.graph.model import Element, Kind
from idpcs.graph.project_graph import ProjectGraph
from idpcs.graph.queries.impact import Target
from idpcs.graph.readers import subject_of
from idpcs.graph.sources.texts import decoded
from idpcs.system.files import Contents
from idpcs.system.project import Project

_OPENS_A_PART = {
    ".gd": re.compile(r"[^\s#)\]}]"),
    ".tscn": re.compile(r"\[\w+ "),
    ".godot": re.compile(r"\[|[^\s\"=(]+="),
}
_SAYS_NOTHING = re.compile(r"\s*([#;].*)?")
_MOST_COMPARED_LINES = 5000
_NEW_KINDS = {".gd": Kind.SCRIPT, ".tscn": Kind.SCENE, ".tres": Kind.RESOURCE, ".gdshader": Kind.SHADER}


def altered(graph: ProjectGraph, project: Project, before: Contents, after: Contents) -> Iterator[Target]:
    """As the graph has them now, which may be before the change or after it."""
    elements = graph.elements()
    for path in sorted({subject_of(path) for path in after}):
        old, new, now = before.get(path), after.get(path), project.read(path)
        extension = posixpath.splitext(path)[1]
        if path not in elements:
            kind = _NEW_KINDS.get(extension, Kind.ASSET)
            yield Target(Element(path, kind, posixpath.basename(path), path))
        elif old and new and now and now in (old, new) and extension in _OPENS_A_PART:
            yield from _parts(
                graph, elements[path], now, new if now == old else old, _OPENS_A_PART[extension]
            )
        else:
            yield Target(elements[path])


def _parts(
    graph: ProjectGraph, file: Element, now: bytes, other: bytes, opener: re.Pattern[str]
) -> list[Target]:
    lines, others = decoded(now).split("\n"), decoded(other).split("\n")
    by_line = {each.line: each for each in graph.elements().values() if each.path == file.id != each.id}
    parts: dict[Element, None] = {}
    is_whole = file.kind is Kind.SCENE
    for number in _changed(lines, others, opener):
        while number and number not in by_line and not opener.match(lines[number - 1]):
            number -= 1
        if number and number in by_line:
            parts[by_line[number]] = None
        elif number and lines[number - 1].startswith(("extends", "class_name")):
            return [Target(file)]
        else:
            is_whole = True
    whole = [Target(file, with_parts=False)] if is_whole or not parts else []
    return [*(Target(part, with_parts=part.kind is not Kind.NODE) for part in parts), *whole]


def _changed(lines: list[str], others: list[str], opener: re.Pattern[str]) -> Iterator[int]:
    """The numbers of the lines that go, or that others come after. 0 for a new part."""
    start = len(posixpath.commonprefix([lines, others]))
    same_end = len(posixpath.commonprefix([lines[start:][::-1], others[start:][::-1]]))
    ours, theirs = lines[start : len(lines) - same_end], others[start : len(others) - same_end]
    if len(ours) + len(theirs) > _MOST_COMPARED_LINES:
        yield from range(start, start + len(ours) + 1)
        return
    for tag, first, end, other_first, other_end in difflib.SequenceMatcher(None, ours, theirs).get_opcodes():
        if tag == "equal":
            continue
        gone = [start + at + 1 for at in range(first, end) if not _SAYS_NOTHING.fullmatch(ours[at])]
        come = [line for line in theirs[other_first:other_end] if not _SAYS_NOTHING.fullmatch(line)]
        yield from gone
        if come and not gone:
            yield 0 if opener.match(come[0]) else start + first
