"""The graph for other programs: networkx's node-link JSON, and Mermaid."""

import re
from collections.abc import Iterable
from typing import Any

import networkx as nx

from idpcs.graph.model import Edge, Element, Kind, Relation, Status
from idpcs.graph.project_graph import ProjectGraph
from idpcs.graph.queries.per_revision import per_revision

MOST_DRAWN_EDGES = 500
"""Mermaid refuses to draw more."""
_LONGEST_DRAWING = 49_000
_LONGEST_LABEL = 60
_NOT_IN_LABELS = re.compile(r"[^\w ./:,-]")
_OVERVIEW_KINDS = (Kind.SCENE, Kind.SCRIPT, Kind.TEST, Kind.RESOURCE, Kind.SHADER, Kind.MODEL, Kind.SETTINGS)
_DRAWN_FIRST = {Relation.INSTANTIATES: 0, Relation.EXTENDS: 1, Relation.CONTROLLED_BY: 2}

Part = tuple[list[Element], list[Edge]]


def everything(graph: ProjectGraph) -> Part:
    return list(graph.elements().values()), list(graph.edges())


def around(graph: ProjectGraph, centre: str, depth: int) -> Part:
    """Nearest first. A file comes with what its parts use and are used by."""
    elements = graph.elements()
    edges = [edge for edge in graph.edges() if edge.status is Status.RESOLVED]
    links: nx.Graph[str] = nx.Graph((edge.source, edge.target) for edge in edges)
    inside = [centre, *(each.id for each in elements.values() if each.path == centre != each.id)]
    links.add_nodes_from(inside)
    layers = zip(range(depth + 1), nx.bfs_layers(links, inside), strict=False)
    distance = {name: far for far, layer in layers for name in layer}
    near = [edge for edge in edges if edge.source in distance and edge.target in distance]
    near.sort(key=lambda edge: distance[edge.source] + distance[edge.target])
    return [elements[name] for name in distance], near


@per_revision
def overview(graph: ProjectGraph) -> Part:
    """Scenes, scripts and resources, with one edge for each pair: a drawing of every part is of no use."""
    elements = graph.elements()
    files = {
        each.id: each for each in elements.values() if each.id == each.path and each.kind in _OVERVIEW_KINDS
    }
    pairs: dict[tuple[str, str], Edge] = {}
    for edge in sorted(
        graph.references(), key=lambda edge: _DRAWN_FIRST.get(edge.relation, len(_DRAWN_FIRST))
    ):
        source, target = elements[edge.source].path, elements[edge.target].path
        if source in files and target in files and source != target and (source, target) not in pairs:
            pairs[source, target] = edge._replace(source=source, target=target)
    return list(files.values()), list(pairs.values())


def node_link(elements: Iterable[Element], edges: Iterable[Edge]) -> dict[str, Any]:
    """An edge that is not resolved ends at a node whose kind is unknown or broken."""
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for element in sorted(elements, key=lambda element: element.id):
        fields = {"kind": element.kind, "name": element.name, "path": element.path, "line": element.line}
        graph.add_node(element.id, **{key: value for key, value in fields.items() if value is not None})
    for edge in sorted(edges):
        target = edge.target
        if edge.status is not Status.RESOLVED:
            target = f"{edge.status}:{edge.target}"
            graph.add_node(target, kind=edge.status, name=edge.target)
        graph.add_edge(
            edge.source, target, kind=edge.relation, status=edge.status, file=edge.file, line=edge.line
        )
    data: dict[str, Any] = nx.node_link_data(graph, edges="edges")
    return data


def mermaid(elements: list[Element], edges: list[Edge]) -> str:
    """The first edges, as many as Mermaid will draw."""
    by_id = {element.id: element for element in elements}
    names: dict[str, str] = {}

    def box(element: str) -> str:
        if element in names:
            return names[element]
        names[element] = f"n{len(names)}"
        label = f"{by_id[element].kind}: {by_id[element].name}"[:_LONGEST_LABEL]
        escaped = _NOT_IN_LABELS.sub(lambda found: f"#{ord(found[0])};", label)
        return f'{names[element]}["{escaped}"]'

    arrows = list(dict.fromkeys((edge.source, edge.relation, edge.target) for edge in edges))
    lines = [f"    {box(a)} -->|{relation}| {box(b)}" for a, relation, b in arrows[:MOST_DRAWN_EDGES]]
    if len(arrows) <= MOST_DRAWN_EDGES:
        lines += [f"    {box(element)}" for element in by_id if element not in names]
    wanted = len(lines) + max(0, len(arrows) - MOST_DRAWN_EDGES)
    size = 0
    lines = [line for line in lines if (size := size + len(line) + 1) <= _LONGEST_DRAWING]
    if len(lines) < wanted:
        lines.append(f'    more["and {wanted - len(lines)} more: draw around one element to see them"]')
    return "\n".join(["flowchart LR", *lines])
