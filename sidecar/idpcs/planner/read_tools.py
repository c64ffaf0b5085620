"""The tools with which a model reads the project. A class's docstring and fields are what the model sees."""

import functools
from collections.abc import Callable
from fnmatch import fnmatchcase

from pydantic import Field

from idpcs.graph.queries.impact import Target, impact
from idpcs.graph.queries.targets import find
from idpcs.graph.queries.where import where
from idpcs.planner.descriptions import describe_file, describe_reflection, describe_scene, within
from idpcs.planner.stored_values import clipped
from idpcs.planner.visible_files import existing_path, is_source, listed_files, read_text, withhold_secrets
from idpcs.planner.workbench import Workbench
from idpcs.records.base import Record
from idpcs.records.errors import InputError
from idpcs.system.project import ADDON_FOLDER, RES

_LIST_SIZE = 12_000
_PAGE_SIZE = 32_000
_READ_SIZE = 64_000
_MATCH_LENGTH = 200
_MOST_HITS = 15
_MOST_AFFECTED = 80


class ReadTool(Record):
    def run(self, bench: Workbench) -> str:
        """Raises InputError with a message for the model."""
        raise NotImplementedError


class FindFiles(ReadTool):
    """List the project's files."""

    pattern: str = ""
    """Part of a path, or a glob such as ui/*.tscn. Left out, all files."""

    def run(self, bench: Workbench) -> str:
        return within(_matching(bench, self.pattern), _LIST_SIZE, "narrow the pattern") or "No file matches."


class SearchText(ReadTool):
    """Find lines in scripts, scenes, resources and settings, ignoring case."""

    texts: list[str] = Field(min_length=1)
    """Plain texts, not regular expressions. A line matches if it holds any of them."""
    files: str = ""
    """Part of a path, or a glob such as *.gd."""
    context: int = Field(default=2, ge=0, le=20)
    """Lines to show on each side of a match, if all fit."""

    def run(self, bench: Workbench) -> str:
        wanted = [text.casefold() for text in self.texts]
        bare: list[str] = []
        surrounded: list[str] = []
        paths = [path for path in _matching(bench, self.files) if self.files or is_source(path)]
        for path in sorted(paths, key=lambda path: path.startswith("res://addons/")):
            bench.cancellation.check()
            try:
                text = read_text(bench, path)
            except InputError:
                continue
            if any(part in text.casefold() for part in wanted):
                lines = text.removesuffix("\n").split("\n")
                hits = {
                    at for at, line in enumerate(lines) if any(part in line.casefold() for part in wanted)
                }
                bare += _excerpts(path, lines, hits, 0)
                surrounded += _excerpts(path, lines, hits, self.context)
        found = surrounded if len("\n".join(surrounded)) < _LIST_SIZE else bare
        return within(found, _LIST_SIZE, "narrow the search") or "No line matches."


class Where(ReadTool):
    """Find where a feature lives, best first, by names, comments, strings and design documents."""

    text: str
    """A few words, in any form or language."""

    def run(self, bench: Workbench) -> str:
        hits = where(bench.graph, bench.project, self.text, _MOST_HITS, _shown_by(bench))
        lines = [f"{hit.id}{f' line {hit.line}' if hit.line else ''}: {hit.excerpt}" for hit in hits]
        return withhold_secrets("\n".join(lines)) or "Nothing matches."


class ImpactOf(ReadTool):
    """What uses a file, node, function, signal, variable or input action, and so may break if it changes."""

    target: str
    """A path, a name, Owner.member, Parent/Node, or an id that where gave."""

    def run(self, bench: Workbench) -> str:
        try:
            targets = find(bench.graph, self.target)
        except InputError as error:
            raise InputError(" ".join([str(error), *error.details.get("candidates", [])])) from error
        found = impact(bench.graph, map(Target, targets), _MOST_AFFECTED)
        is_shown = _shown_by(bench)
        users = [each for each in found.elements if each.depth and is_shown(each.path)]
        lines = [f"{each.id} {each.why}{f', line {each.at}' if each.at else ''}" for each in users]
        lines += [f"and {found.total - _MOST_AFFECTED} more"] * (found.total > _MOST_AFFECTED)
        return withhold_secrets("\n".join(lines)) or "Nothing is known to use it."


class ReadFiles(ReadTool):
    """Read text files. A long one comes in pages."""

    paths: list[str] = Field(min_length=1, max_length=16)
    first_line: int = Field(default=1, ge=0)

    def run(self, bench: Workbench) -> str:
        size = min(_PAGE_SIZE, _READ_SIZE // len(self.paths))
        pages = []
        for path in self.paths:
            try:
                pages.append(describe_file(bench, path, size, max(1, self.first_line)))
            except InputError as error:
                pages.append(f"Error: {error}")
        return "\n\n".join(pages)


class SceneTree(ReadTool):
    """A scene's nodes with their types, scripts and stored properties, its animations and its
    connections. Much shorter than the scene's text."""

    scene: str

    def run(self, bench: Workbench) -> str:
        return describe_scene(bench, _scene(bench, self.scene), _PAGE_SIZE)


class NodeProperties(ReadTool):
    """A node's properties with their types and values, and its signals, as the engine sees them."""

    scene: str
    node: str
    """The path from the scene's root; "." is the root."""
    matching: str = ""
    """Show only members whose names hold this, methods included."""

    def run(self, bench: Workbench) -> str:
        reflection = bench.reflect_node(_scene(bench, self.scene), self.node)
        return describe_reflection(reflection, self.matching, _LIST_SIZE, methods=bool(self.matching))


class ClassReference(ReadTool):
    """The properties, signals, methods and constants of an engine class or a class_name."""

    name: str
    matching: str = ""
    """Show only members whose names hold this."""

    def run(self, bench: Workbench) -> str:
        return describe_reflection(bench.reflect_class(self.name), self.matching, _LIST_SIZE, methods=True)


READ_TOOLS: dict[str, type[ReadTool]] = {
    "find_files": FindFiles,
    "search_text": SearchText,
    "where": Where,
    "impact": ImpactOf,
    "read_files": ReadFiles,
    "scene_tree": SceneTree,
    "node_properties": NodeProperties,
    "class_reference": ClassReference,
}


def _shown_by(bench: Workbench) -> Callable[[str | None], bool]:
    @functools.cache
    def is_shown(path: str | None) -> bool:
        try:
            return path is None or not existing_path(bench, path).startswith(ADDON_FOLDER)
        except InputError:
            return False

    return is_shown


def _matching(bench: Workbench, pattern: str) -> list[str]:
    glob = pattern.removeprefix(RES).replace("**/", "").casefold()
    glob = f"*{glob}" if "*" in glob else f"*{glob}*"
    return [path for path in listed_files(bench) if fnmatchcase(path.removeprefix(RES).casefold(), glob)]


def _excerpts(path: str, lines: list[str], hits: set[int], context: int) -> list[str]:
    """As grep prints them: a colon after the number of a match, a dash after that of a neighbour."""
    near = {at for hit in hits for at in range(max(0, hit - context), min(len(lines), hit + context + 1))}
    return [
        f"{path}:{at + 1}{':' if at in hits else '-'} {clipped(lines[at], _MATCH_LENGTH)}"
        for at in sorted(near)
        if lines[at].strip()
    ]


def _scene(bench: Workbench, given: str) -> str:
    path = existing_path(bench, given)
    if not path.endswith(".tscn"):
        raise InputError(f"{path} is not a text scene (.tscn).")
    return path
