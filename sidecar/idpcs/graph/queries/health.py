"""The graph's faults, with the files that nothing uses and those that need each other."""

import re
from collections.abc import Iterator

from idpcs.graph.model import Edge, Fault, Kind, Relation
from idpcs.graph.project_graph import ProjectGraph
from idpcs.graph.queries.per_revision import per_revision
from idpcs.system.project import RES

_SEVERITIES = ("error", "warning", "note")
_CAN_BE_ORPHANS = re.compile(
    r"\.(t?scn|t?res|gd|gdshader(inc)?|material|mesh|glb|gltf|fbx|obj|png|jpe?g|webp|svg|wav|ogg|mp3|[ot]tf)$"
)
# The engine, a test runner or the editor finds these by itself.
_FOUND_ANYWAY = re.compile(
    r"^res://(addons|tests?|script_templates)/|^res://default_bus_layout\.tres$|/tests?/"
)
_RUN_BY_HAND = re.compile(r"\bextends +(EditorScript|SceneTree|MainLoop)\b")
# The quote is looked for afterwards, since a pattern that starts with plain text is found far sooner.
_PATH_IN_PARTS = re.compile(r"""(res://(?<=["']res://)[^"'\n%{*]+)(?:[%{*][^"'\n]*)?["']""")
_NO_USE = (
    Relation.CONTAINS,
    Relation.CHANGED_BY,
    Relation.PROTECTED_BY,
    Relation.VALIDATED_BY,
    Relation.EXPORTS_TO,
)
_ONLY_TALK = (Kind.DOCUMENT, Kind.FEATURE, Kind.DECISION, Kind.INTENT)
_LOADED_TOGETHER = (".tscn", ".tres", ".scn", ".res", ".gdshader", ".gdshaderinc")


def health(graph: ProjectGraph, faults: list[Fault]) -> list[Fault]:
    """Errors first."""
    found = [*faults, *_between_files(graph)]
    return sorted(found, key=lambda each: (_SEVERITIES.index(each.severity), each.file, each.line or 0, each))


def orphans(graph: ProjectGraph) -> list[Fault]:
    return [fault for fault in _between_files(graph) if fault.rule == "orphan"]


@per_revision
def _between_files(graph: ProjectGraph) -> list[Fault]:
    uses = _uses(graph)
    return [*_cycles(graph, uses), *_orphans(graph, uses)]


def _uses(graph: ProjectGraph) -> list[tuple[str, str, Edge]]:
    """Each edge by which one file needs another."""
    elements = graph.elements()
    uses = []
    for edge in graph.references():
        if edge.relation not in _NO_USE:
            user, used = elements[edge.source], elements[edge.target]
            if user.path and used.path and user.path != used.path and user.kind not in _ONLY_TALK:
                uses.append((user.path, used.path, edge))
    return uses


def _orphans(graph: ProjectGraph, uses: list[tuple[str, str, Edge]]) -> Iterator[Fault]:
    elements = graph.elements()
    files = graph.files()
    used = {path for _, path, _ in uses}
    texts = (graph.text(path) or "" for path in files)
    # A path that is no file is a folder or the start of a name, which the game completes as it runs.
    starts = tuple({start for text in texts for start in _PATH_IN_PARTS.findall(text)} - set(files))
    scripts = (script for path in files if (facts := graph.facts(path)) for script in facts.outlines.values())
    ends = tuple(
        {f"/{each.value.lstrip('/')}" for script in scripts for each in script.strings if "." in each.value}
    )
    used.update(path for path in files if path not in used and path.endswith(ends))
    for path in files:
        if path in used or not _CAN_BE_ORPHANS.search(path.lower()) or _FOUND_ANYWAY.search(path):
            continue
        if not (path.startswith(starts) or elements[path].kind is Kind.TEST or _is_run_by_hand(graph, path)):
            message = f"Nothing in the project refers to {path.removeprefix(RES)}."
            yield Fault("note", "orphan", path, None, message)


def _is_run_by_hand(graph: ProjectGraph, path: str) -> bool:
    return path.endswith(".gd") and bool(_RUN_BY_HAND.search(graph.text(path) or ""))


def _cycles(graph: ProjectGraph, uses: list[tuple[str, str, Edge]]) -> Iterator[Fault]:
    """Only of what is loaded together. Scripts that name each other's classes are as they should be."""
    import networkx as nx  # Slow to import.

    needs: nx.DiGraph[str] = nx.DiGraph()
    for user, used, edge in sorted(use for use in uses if use[2].target == use[1]):
        if not needs.has_edge(user, used) and _loads(graph, user, edge):
            needs.add_edge(user, used, line=edge.line)
    for group in nx.strongly_connected_components(needs):
        if len(group) > 1 and not all(path.endswith(".gd") for path in group):
            first = min(group, key=lambda path: (path.endswith(".gd"), path))
            ways = (nx.shortest_path(needs, step, first) for step in needs[first] if step in group)
            way = [first, *min(ways, key=len)]
            names = " -> ".join(path.removeprefix(RES) for path in way)
            message = f"These files load each other, so the one that is loaded first may fail: {names}."
            yield Fault("warning", "cycle", first, needs[first][way[1]]["line"], message)


def _loads(graph: ProjectGraph, user: str, edge: Edge) -> bool:
    if edge.relation is Relation.EXTENDS:
        return True
    if user.endswith(_LOADED_TOGETHER):
        return edge.relation is not Relation.REFERENCES
    text = (graph.text(user) or "") if user.endswith(".gd") else ""
    return "preload" in text and "preload" in "".join(text.split("\n", edge.line)[edge.line - 1 : edge.line])
