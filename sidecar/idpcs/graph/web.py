"""The elements and edges of one snapshot, worked out as they are asked for."""

import functools
import itertools
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from idpcs.graph.elements import Group, group_of, is_part, is_test
from idpcs.graph.facts import Facts, Link, LinkKind
from idpcs.graph.faults import Faults
from idpcs.graph.model import Edge, Element, Kind, Relation, Status, global_id
from idpcs.graph.readers import subject_of
from idpcs.graph.resolve.resolution import Resolved
from idpcs.graph.resolve.resolver import Resolver
from idpcs.system.lines import LineCounter, line_at
from idpcs.system.project import PROJECT_FILE, RES

_NPCS = "npcs"
"""The origin of the edges that join NPC content to scenes and scripts."""
_RELATIONS = {
    LinkKind.EMBEDS: Relation.INSTANTIATES,
    LinkKind.RESOURCE: Relation.DEPENDS_ON,
    LinkKind.EXTENDS: Relation.EXTENDS,
    LinkKind.LOADS: Relation.DEPENDS_ON,
    LinkKind.INCLUDES: Relation.IMPORTS_FROM,
    LinkKind.MENTIONS: Relation.REFERENCES,
}


class _Settled(NamedTuple):
    """What holds for a file as long as its resolution does."""

    resolution: Resolved
    edges: list[Edge]
    pending: list[Edge]
    """Edges to what may or may not exist."""


class _Index(NamedTuple):
    """The resolved edges."""

    context: object
    """All that a file's edges depend on, besides its own resolution."""
    settled: dict[str, _Settled]
    by_origin: dict[str, list[Edge]]
    by_target: dict[str, list[Edge]]


class Web:
    """It takes over from an earlier web whatever is still true, and changes nothing of it."""

    def __init__(self, resolver: Resolver, outside: dict[str, Facts], earlier: "Web | None" = None) -> None:
        self.resolver = resolver
        self.snapshot = resolver.snapshot
        self.outside = outside
        self.faults: Faults = earlier.faults if earlier and earlier.resolver is resolver else Faults(resolver)
        self._last_groups: dict[str, Group] = earlier._last_groups if earlier else {}
        self._last_index: _Index = earlier._last_index if earlier else _Index(None, {}, {}, {})

    @functools.cached_property
    def elements(self) -> dict[str, Element]:
        found: dict[str, Element] = {}
        for group in self._groups.values():
            found |= group.mentioned
        for group in self._groups.values():
            found |= group.elements
        return found

    def children(self, parent: str) -> list[Element]:
        elements = self.elements
        home = elements[parent].path if parent in elements else None
        groups = filter(None, map(self._groups.get, (home or "", *self.outside)))
        return [
            each for group in groups for each in group.children.get(parent, ()) if elements[each.id] is each
        ]

    def edges_to(self, target: str) -> list[Edge]:
        return self._index.by_target.get(target, [])

    def edges_in(self, path: str) -> list[Edge]:
        return self._index.by_origin.get(path, [])

    def references(self) -> Iterator[Edge]:
        return itertools.chain.from_iterable(self._index.by_origin.values())

    def edges(self) -> Iterator[Edge]:
        elements = self.elements
        for each in elements.values():
            if each.parent and each.parent in elements:
                yield Edge(each.parent, each.id, Relation.CONTAINS, each.path or "", each.line or 0)
        for origin, edges in self._index.by_origin.items():
            yield from edges
            yield from () if origin in self.outside or origin == _NPCS else self._unresolved(origin)

    @functools.cached_property
    def _groups(self) -> dict[str, Group]:
        snapshot, last = self.snapshot, self._last_groups
        origins = {path: snapshot.facts.get(path) for path in snapshot.subjects} | self.outside
        self._last_groups = {
            origin: known if (known := last.get(origin)) and known.facts is facts else group_of(origin, facts)
            for origin, facts in origins.items()
        }
        return self._last_groups

    @functools.cached_property
    def _index(self) -> _Index:
        snapshot, last = self.snapshot, self._last_index
        context = snapshot.uids, [group.global_ids for group in self._groups.values()]
        index = _Index(context, {}, {}, dict(last.by_target))
        is_same_context = context == last.context
        for path, facts in snapshot.facts.items():
            if subject_of(path) not in snapshot.files:
                continue
            resolution, known = self.resolver.resolve(path), last.settled.get(path)
            settled = known if known and known.resolution is resolution else _settle(path, facts, resolution)
            index.settled[path] = settled
            is_unchanged = settled is known and is_same_context and not facts.edges
            index.by_origin[path] = last.by_origin[path] if is_unchanged else self._resolved(path, settled)
        if self.faults.npcs:
            index.by_origin[_NPCS] = self._between_elements(list(self.faults.npcs.edges()))
        for name, facts in self.outside.items():
            index.by_origin[name] = self._between_elements(facts.edges)
        self.resolver.release(None)
        _follow_changes(index, last)
        self._last_index = index
        return index

    def _between_elements(self, edges: list[Edge]) -> list[Edge]:
        elements = self.elements
        return [edge for edge in edges if edge.source in elements and edge.target in elements]

    def _resolved(self, path: str, settled: _Settled) -> list[Edge]:
        facts = self.snapshot.facts[path]
        links = [edge for edge, _ in self._links(path, settled.resolution)]
        edges = settled.edges + self._between_elements(settled.pending + links + facts.edges)
        if is_test(path, facts):
            for tested in dict.fromkeys([edge.target.partition("#")[0] for edge in edges]):
                if tested != path and tested in self.snapshot.files:
                    edges.append(Edge(tested, path, Relation.VALIDATED_BY, path, 1))
        return edges

    def _links(self, path: str, resolution: Resolved) -> Iterator[tuple[Edge, Link]]:
        facts = self.snapshot.facts[path]
        autoloads = {link.line: global_id(Kind.AUTOLOAD, name) for name, link in facts.autoloads.items()}
        regions = list(resolution.regions)
        for link in facts.links:
            source = autoloads.get(link.line) or _source(regions, link.line, subject_of(path))
            if (target := self.snapshot.target(link)) != source:
                yield Edge(source, target, _RELATIONS[link.kind], path, link.line), link

    def _unresolved(self, path: str) -> Iterator[Edge]:
        resolution, text = self.resolver.resolve(path), self.snapshot.facts[path].text or ""
        for edge, link in self._links(path, resolution):
            is_mere_word = link.is_guess and link.kind is LinkKind.MENTIONS and not link.text.startswith(RES)
            if edge.target not in self.elements and not is_mere_word:
                fault = self.faults.of_link(link, path)
                yield edge._replace(status=_status(fault.severity if fault else None))
        names: list[tuple[int, str, str | None]] = [(at, written, None) for at, written in resolution.unknown]
        for miss in resolution.misses:
            if (severity := self.faults.explanations.severity(miss, path)) or miss.rule == "missing-node":
                names.append((miss.offset, miss.name, severity))
        regions = list(resolution.regions)
        for at, name, severity in names:
            line = line_at(text, at)
            source = _source(regions, line, path)
            yield Edge(source, name, Relation.REFERENCES, path, line, _status(severity))


def _status(severity: str | None) -> Status:
    return Status.BROKEN if severity == "error" else Status.UNKNOWN


def _follow_changes(index: _Index, last: _Index) -> None:
    """Brings `by_target`, a copy of the last one, in line with `by_origin`."""
    gone: set[Edge] = set()
    added: dict[str, list[Edge]] = {}
    for origin in index.by_origin | last.by_origin:
        old, new = last.by_origin.get(origin, []), index.by_origin.get(origin, [])
        if old is not new and old != new:
            gone.update(old)
            for edge in new:
                added.setdefault(edge.target, []).append(edge)
    for target in {edge.target for edge in gone}:
        if kept := [edge for edge in index.by_target.pop(target) if edge not in gone]:
            index.by_target[target] = kept
    for target, edges in added.items():
        index.by_target[target] = index.by_target.get(target, []) + edges


def _settle(path: str, facts: Facts, resolution: Resolved) -> _Settled:
    """One edge stands for all the mentions of a target within one element."""
    settled = _Settled(resolution, [], [])
    lines, regions = LineCounter(facts.text or ""), list(resolution.regions)
    memberships = [
        (at, global_id(kind, name), Relation.REFERENCES)
        for kind, name, at in facts.declared
        if path != PROJECT_FILE
    ]
    seen = set()
    source, next_region = path, 0
    for at, target, relation in sorted([*resolution.hits, *memberships]):
        line = lines.at(at)
        while next_region < len(regions) and regions[next_region][0] <= line:
            source = regions[next_region][1]
            next_region += 1
        if (source, target, relation) not in seen and source != target:
            seen.add((source, target, relation))
            (settled.edges if is_part(target) else settled.pending).append(
                Edge(source, target, relation, path, line)
            )
    return settled


def _source(regions: list[tuple[int, str]], line: int, file: str) -> str:
    before = bisect_right(regions, line, key=lambda region: region[0])
    return regions[before - 1][1] if before else file
