"""The elements and edges of one snapshot, worked out as they are asked for."""

import functools
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from idpcs.graph.elements import file_element, is_test, parts_of
from idpcs.graph.facts import Facts, LinkKind
from idpcs.graph.faults import Faults
from idpcs.graph.model import Edge, Element, Kind, Relation, Status, global_id
from idpcs.graph.readers import subject_of
from idpcs.graph.resolve.resolution import Resolution
from idpcs.graph.resolve.resolver import Resolver
from idpcs.system.project import ADDON_FOLDER, PROJECT_FILE, RES

_Known = TypeVar("_Known")

_RELATIONS = {
    LinkKind.EMBEDS: Relation.INSTANTIATES,
    LinkKind.RESOURCE: Relation.DEPENDS_ON,
    LinkKind.EXTENDS: Relation.EXTENDS,
    LinkKind.LOADS: Relation.DEPENDS_ON,
    LinkKind.INCLUDES: Relation.IMPORTS_FROM,
    LinkKind.MENTIONS: Relation.REFERENCES,
}
_MESSAGE = global_id(Kind.MESSAGE, "")
_NAMED = (global_id(Kind.ACTION, ""), global_id(Kind.GROUP, ""))


class _Settled(NamedTuple):
    """What holds for a file as long as its resolution does."""

    resolution: Resolution
    edges: list[Edge]
    pending: list[Edge]
    """Edges to what may or may not exist."""


class Web:
    def __init__(self, resolver: Resolver, outside: dict[str, Facts], earlier: "Web | None" = None) -> None:
        self.resolver = resolver
        self.snapshot = resolver.snapshot
        self.outside = outside
        self.faults = Faults(resolver)
        self._settled: dict[str, _Settled] = self._of_present_files(earlier._settled) if earlier else {}
        self._parts: dict[str, tuple[Facts, dict[str, Element]]] = (
            self._of_present_files(earlier._parts) if earlier else {}
        )
        self._edges: dict[str, list[Edge]] = {}

    @functools.cached_property
    def elements(self) -> dict[str, Element]:
        snapshot = self.snapshot
        files = sorted(path for path in snapshot.files if subject_of(path) == path)
        found = {path: file_element(path, snapshot.facts.get(path)) for path in files}
        named: dict[str, Element] = {}
        for path, facts in snapshot.facts.items():
            if path not in self._parts or self._parts[path][0] is not facts:
                self._parts[path] = facts, {part.id: part for part in parts_of(path, facts)}
            found.update(self._parts[path][1])
            for kind, name, at in facts.declared:
                if path == PROJECT_FILE:
                    line = (facts.text or "").count("\n", 0, at) + 1
                    found[global_id(kind, name)] = Element(
                        global_id(kind, name), kind, name, path, line, path
                    )
                else:
                    named[global_id(kind, name)] = Element(global_id(kind, name), kind, name)
        for facts in self.outside.values():
            found.update((part.id, part) for part in facts.parts)
        found.update((name, each) for name, each in named.items() if name not in found)
        return found

    @functools.cached_property
    def children(self) -> dict[str, list[Element]]:
        found: dict[str, list[Element]] = {}
        for element in self.elements.values():
            if element.parent:
                found.setdefault(element.parent, []).append(element)
        return found

    @functools.cached_property
    def edges_to(self) -> dict[str, list[Edge]]:
        found: dict[str, list[Edge]] = {}
        for edges in self._edge_lists():
            for edge in edges:
                if edge.status is Status.RESOLVED:
                    found.setdefault(edge.target, []).append(edge)
        return found

    def edges(self) -> Iterator[Edge]:
        elements = self.elements
        for each in elements.values():
            if each.parent and each.parent in elements:
                yield Edge(each.parent, each.id, Relation.CONTAINS, each.path or "", each.line or 0)
        for edges in self._edge_lists():
            yield from edges

    def edges_in(self, path: str) -> list[Edge]:
        if path not in self._edges:
            is_read = path in self.snapshot.facts and subject_of(path) in self.snapshot.files
            self._edges[path] = [*self._settle(path).edges, *self._changeable(path)] if is_read else []
        return self._edges[path]

    def _of_present_files(self, known: dict[str, _Known]) -> dict[str, _Known]:
        return {path: each for path, each in dict(known).items() if path in self.snapshot.facts}

    def _edge_lists(self) -> Iterator[list[Edge]]:
        yield from map(self.edges_in, self.snapshot.facts)
        yield from (self._between_elements(facts.edges) for facts in self.outside.values())

    def _between_elements(self, edges: list[Edge]) -> list[Edge]:
        elements = self.elements
        return [edge for edge in edges if edge.source in elements and edge.target in elements]

    def _changeable(self, path: str) -> Iterator[Edge]:
        """The edges that depend on which files and global names exist."""
        facts, settled, elements = self.snapshot.facts[path], self._settle(path), self.elements
        regions = settled.resolution.regions
        yield from self._between_elements(facts.edges)
        yield from self._between_elements(settled.pending)
        autoloads = {link.line: global_id(Kind.AUTOLOAD, name) for name, link in facts.autoloads.items()}
        for link in facts.links:
            target = self.snapshot.target(link)
            source = autoloads.get(link.line) or _source(regions, link.line, subject_of(path))
            if target in elements:
                status = Status.RESOLVED
            elif link.is_guess and link.kind is LinkKind.MENTIONS and not link.text.startswith(RES):
                continue
            else:
                fault = self.faults.of_link(link, path)
                status = Status.BROKEN if fault and fault.severity == "error" else Status.UNKNOWN
            if target != source:
                yield Edge(source, target, _RELATIONS[link.kind], path, link.line, status)
        for miss in settled.resolution.misses:
            severity = self.faults.severity(miss, path)
            if severity or miss.rule == "missing-node":
                line = (facts.text or "").count("\n", 0, miss.offset) + 1
                status = Status.BROKEN if severity == "error" else Status.UNKNOWN
                yield Edge(_source(regions, line, path), miss.name, Relation.REFERENCES, path, line, status)
        if is_test(path, facts):
            linked = (self.snapshot.target(link) for link in facts.links)
            used = (edge.target.partition("#")[0] for edge in settled.edges)
            for tested in dict.fromkeys((*linked, *used)):
                if tested != path and tested in self.snapshot.files and not tested.startswith(ADDON_FOLDER):
                    yield Edge(tested, path, Relation.VALIDATED_BY, path, 1)

    def _settle(self, path: str) -> _Settled:
        resolution = self.resolver.resolve(path)
        settled = self._settled.get(path)
        if not settled or settled.resolution is not resolution:
            settled = self._settled[path] = _settle(path, self.snapshot.facts[path], resolution)
        return settled


def _settle(path: str, facts: Facts, resolution: Resolution) -> _Settled:
    """One edge stands for all the mentions of a target within one element."""
    settled = _Settled(resolution, [], [])
    text, regions = facts.text or "", resolution.regions
    memberships = [
        (at, global_id(kind, name), Relation.REFERENCES)
        for kind, name, at in facts.declared
        if path != PROJECT_FILE
    ]
    seen = set()
    line, counted, source, next_region = 1, 0, path, 0
    for at, target, relation in sorted(resolution.hits + memberships):
        line += text.count("\n", counted, at)
        counted = at
        while next_region < len(regions) and regions[next_region][0] <= line:
            source = regions[next_region][1]
            next_region += 1
        if (source, target, relation) not in seen and source != target:
            seen.add((source, target, relation))
            is_sure = "#" in target and not target.startswith((_MESSAGE, *_NAMED))
            (settled.edges if is_sure else settled.pending).append(Edge(source, target, relation, path, line))
    for at, written in resolution.unknown:
        line = text.count("\n", 0, at) + 1
        settled.edges.append(
            Edge(_source(regions, line, path), written, Relation.REFERENCES, path, line, Status.UNKNOWN)
        )
    return settled


def _source(regions: list[tuple[int, str]], line: int, file: str) -> str:
    before = bisect_right(regions, line, key=lambda region: region[0])
    return regions[before - 1][1] if before else file
