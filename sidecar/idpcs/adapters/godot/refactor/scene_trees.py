"""Where a scene's nodes turn up in the scenes that instance or inherit it."""

import posixpath

from idpcs.formats.scene_text import ROOT, lineage
from idpcs.graph.project_graph import ProjectGraph
from idpcs.graph.scene_nodes import SceneNode


def join(base: str, path: str) -> str:
    """Above the root, the result starts with .."""
    return posixpath.normpath(f"{base}/{path}")


def below(path: str, top: str) -> str | None:
    """The path from `top`, if it is that node or one under it."""
    if top == ROOT:
        return None if f"{path}/".startswith("../") else path
    return ROOT if path == top else path.removeprefix(f"{top}/") if path.startswith(f"{top}/") else None


def is_model(scene: str) -> bool:
    return not scene.endswith((".tscn", ".scn"))


def why_not_editable(name: str, file: str) -> str:
    """For a node that no text scene creates."""
    if not is_model(file):
        return f"{name} is part of the binary scene {file}. Save that as a .tscn first."
    return (
        f"{name} is part of the imported {file}, whose nodes Godot makes anew at every import. "
        "Change it in the model's source, such as its .blend, and export the model again. "
        "An instance of the whole model can be changed in the scene that holds it."
    )


class SceneTrees:
    def __init__(self, graph: ProjectGraph) -> None:
        self._graph = graph
        self._nodes: dict[str, dict[str, SceneNode]] = {}
        self._mounts: dict[tuple[str, str], list[str]] = {}

    def nodes(self, scene: str) -> dict[str, SceneNode]:
        if scene not in self._nodes:
            self._nodes[scene] = {node.path: node for node in self._graph.nodes(scene)}
        return self._nodes[scene]

    def mounts(self, source: str, scene: str) -> list[str]:
        """The paths in `scene` at which the root of `source` stands."""
        if source == scene:
            return [ROOT]
        if (source, scene) not in self._mounts:
            self._mounts[source, scene] = []  # Ends the walk, should scenes hold each other.
            self._mounts[source, scene] = [
                join(path, inner)
                for path, instance in self._instances(scene).items()
                for inner in self.mounts(source, instance)
            ]
        return self._mounts[source, scene]

    def creator(
        self, scene: str, path: str, inside: tuple[str, ...] = (), *, in_models: bool = False
    ) -> SceneNode | None:
        """The node as the scene that creates it has it. None if there is no such node."""
        if scene in inside:
            return None
        instances = self._instances(scene)
        for top in lineage(path):
            if top != path and top in instances:
                rest = below(path, top) or ROOT
                if found := self.creator(instances[top], rest, (*inside, scene), in_models=in_models):
                    return found
        facts = self._graph.facts(scene)
        stored = next((node for node in facts.nodes if node.path == path), None) if facts else None
        is_imported = in_models and is_model(scene)  # A model's nodes have no type in the graph.
        is_made_here = stored and (stored.type or stored.instance or path == ROOT or is_imported)
        return self.nodes(scene).get(path) if is_made_here else None

    def _instances(self, scene: str) -> dict[str, str]:
        """Those that the scene's own text makes, its base among them."""
        facts, nodes = self._graph.facts(scene), self.nodes(scene)
        made = (nodes.get(node.path) for node in (facts.nodes if facts else []) if node.instance)
        return {node.path: node.instance for node in made if node and node.instance}
