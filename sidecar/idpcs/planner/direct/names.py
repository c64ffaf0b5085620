"""Finds the nodes and scripts that a command's words name."""

from collections.abc import Iterable
from functools import cached_property

from idpcs.adapters.godot.refactor.scene_trees import why_not_editable
from idpcs.formats.scene_text import ROOT
from idpcs.graph.scene_nodes import SceneNode
from idpcs.planner.direct.errors import MOST_CANDIDATES, MayBeProseError, Rewrite, ambiguous, unknown
from idpcs.planner.direct.file_names import FileNames, own_first
from idpcs.planner.direct.grammar import THIS, model_of
from idpcs.planner.direct.places import Place, originals
from idpcs.planner.direct.variables import variables_of
from idpcs.planner.workbench import Workbench
from idpcs.records.errors import InputError
from idpcs.records.intent import Selection
from idpcs.system.project import ADDON_FOLDER
from idpcs.verify.state import ADDONS

# Each namesake that is checked for a property costs the engine a scene load.
_MOST_REFLECTED = 6
# A 3D node stores all of these as its transform.
_IN_TRANSFORM = ("position", "rotation", "rotation_degrees", "scale", "quaternion", "basis")


def is_selection(name: str) -> bool:
    return name.lower() in ("", THIS)


class Names(FileNames):
    def __init__(self, bench: Workbench, selection: Selection) -> None:
        super().__init__(bench.graph)
        self._bench = bench
        self._selection = selection

    @cached_property
    def nodes(self) -> list[SceneNode]:
        """Those of the open scene first, and those of add-ons last."""
        scenes = [path for path in self.files if path.endswith(".tscn")]
        return [node for scene in sorted(scenes, key=self._rank) for node in self._graph.nodes(scene)]

    def label(self, place: Place) -> str:
        """A name that means this node alone."""
        scene = self.file_label(place.scene)
        return scene if place.path == ROOT else f"{scene}:{place.path}"

    def matches(self, name: str, rewrite: Rewrite) -> list[Place]:
        """Every node that the name could mean; at least one."""
        if is_selection(name):
            return self._selected(name)
        if model := model_of(name):
            node = name.removeprefix(f"{model}:")
            file = self.file(model, ("",), lambda other: rewrite(_joined(other, node)))
            raise self.not_editable(node if node.strip(ROOT) else "The root", Place(file, node))
        if name.endswith(".tscn") or ".tscn:" in name:
            scene, _, path = name.partition(".tscn")
            path = path.removeprefix(":")
            scene = self.file(f"{scene}.tscn", (".tscn",), lambda other: rewrite(_joined(other, path)))
            return self._in_scene(scene, path or ROOT)
        if found := self._find(name):
            return found
        if imported := [place for place in map(Place.of, self._graph.find_nodes(name)) if place.is_imported]:
            raise self.not_editable(name, imported[0])
        depth = name.count("/") + 1
        known = (
            "/".join(node.path.split("/")[-depth:]) if node.path != ROOT else node.name for node in self.nodes
        )
        raise unknown(f"No scene has a node named {name}.", name, known, rewrite)

    def not_editable(self, name: str, place: Place) -> InputError:
        return InputError(why_not_editable(name, self.file_label(place.scene)))

    def _find(self, name: str) -> list[Place]:
        """By name or end of path; failing that, by class_name or autoload name."""
        places = self._usable(self._graph.find_nodes(name))
        if not places and (file := self._global_file(name)):
            places = self._usable(
                node for node in self.nodes if node.script == file or (node.scene, node.path) == (file, ROOT)
            )
        return places

    def script_without_node(self, name: str) -> str | None:
        """The script of a class_name or an autoload that is in no scene."""
        file = self._global_file(name)
        return file if file and not self._find(name) else None

    def scripts(self, name: str, rewrite: Rewrite) -> list[str]:
        """Those that a name could mean: a file, a class, an autoload, or the scripts of nodes."""
        if name.endswith(".gd"):
            return [self.file(name, (".gd",), rewrite)]
        file = self._global_file(name)
        if file and file.endswith(".gd"):
            return [file]
        places = set(self.matches(name, rewrite))
        scripts = (node.script for node in self.nodes if Place.of(node) in places)
        return sorted({script for script in scripts if script})

    def _global_file(self, name: str) -> str | None:
        """The file behind a class_name or an autoload."""
        return self._graph.script_of_class(name) or self._graph.autoloads().get(name)

    def to_place(self, name: str, rewrite: Rewrite) -> list[Place]:
        """Where a thing stands is a matter for its instance, not for the scene that all instances share."""
        places = self.matches(name, rewrite)
        instanced = {place.source for place in places if not place.inherited}
        if is_selection(name) or not any(p.path == ROOT and p.scene in instanced for p in places):
            return self.to_edit(name, rewrite, "position")
        others = [p for p in places if not p.inherited and not (p.path == ROOT and p.scene in instanced)]
        return [
            self._only(name, [p for p in others if p.source and p.scene not in instanced] or others, rewrite)
        ]

    def members(self, name: str, rewrite: Rewrite) -> list[str]:
        """Of all the nodes that a name could mean. Empty if that cannot be told."""
        places = originals(self.matches(name, rewrite))
        each = [self._members(place) for place in places] if len(places) <= _MOST_REFLECTED else []
        return [member for members in each for member in members] if all(each) else []

    def to_edit(self, name: str, rewrite: Rewrite, setting: str | None = None) -> list[Place]:
        """One node, or the whole selection. A scene's root stands for its instances of the same name."""
        places = self.matches(name, rewrite)
        if is_selection(name):
            return places
        places = originals(places)
        if setting and 1 < len(places) <= _MOST_REFLECTED:
            places = [place for place in places if self._has(place, setting)] or places
        place = self._only(name, places, rewrite)
        is_bare_root = place.path == ROOT and ".tscn" not in name
        if setting and is_bare_root and (overriding := self._overriding(place, setting)):
            raise ambiguous(
                f"{self.label(overriding[0])} has its own {setting}, so a change to "
                f"{self.label(place)} would not reach it.",
                [rewrite(self.label(other)) for other in [*overriding, place]],
            )
        return [place]

    def to_copy_or_remove(self, name: str, rewrite: Rewrite) -> list[Place]:
        """One node, or the top nodes of the selection. A scene's root stands for its instances."""
        places = self.matches(name, rewrite)
        below_root = [place for place in places if place.path != ROOT]
        if is_selection(name) and below_root == places:
            return [p for p in places if not any(p.path.startswith(f"{other.path}/") for other in places)]
        instances = below_root or self.instances(places)
        if is_selection(name) or not instances or (".tscn" in name and not below_root):
            raise InputError(
                f"The root of {self.file_label(places[0].scene)} cannot be removed or duplicated.",
                candidates=[str(rewrite(self.label(place))) for place in instances[:MOST_CANDIDATES]],
            )
        return [self._only(name, originals(instances), rewrite)]

    def instances(self, places: list[Place]) -> list[Place]:
        """The instances of those places that are roots."""
        scenes = {place.scene for place in places if place.path == ROOT}
        return [place for place in map(Place.of, self.nodes) if place.source in scenes]

    def _only(self, name: str, places: list[Place], rewrite: Rewrite) -> Place:
        if len(places) > 1:
            candidates = [rewrite(self.label(place)) for place in places]
            raise ambiguous(f"{name} could mean {len(places)} nodes.", candidates)
        return places[0]

    def _has(self, place: Place, member: str) -> bool:
        members = self._members(place)
        return not members or member in members  # A node that cannot be asked is not ruled out.

    def _members(self, place: Place) -> list[str]:
        try:
            reflection = self._bench.reflect_node(place.scene, place.path)
        except InputError:
            return []
        properties = (info.name for info in reflection.properties)
        return ["script", *properties, *variables_of(reflection.script, self._graph)]

    def _selected(self, name: str) -> list[Place]:
        scene, nodes = self._selection.scene, self._selection.nodes
        if not nodes:
            error = InputError if name else MayBeProseError
            raise error("No node is selected. Select one in the editor, or name it.")
        if not scene:
            raise InputError("The open scene has never been saved. Save it first.")
        return [Place(scene, path) for path in dict.fromkeys(nodes)]

    def _in_scene(self, scene: str, path: str) -> list[Place]:
        exact = [node for node in self._graph.nodes(scene) if node.path == path]
        found = exact or [node for node in self._graph.find_nodes(path) if node.scene == scene]
        if not found:
            # The engine also knows the nodes inside instances and imported scenes, and names the nearest.
            self._bench.reflect_node(scene, path)
        return [Place.of(node) for node in found] or [Place(scene, path)]

    def _overriding(self, root: Place, setting: str) -> list[Place]:
        stored_as = {setting, "transform"} if setting in _IN_TRANSFORM else {setting}
        return [
            Place.of(node)
            for node in self.nodes
            if Place.of(node).source == root.scene and not stored_as.isdisjoint(node.properties)
        ]

    def _usable(self, nodes: Iterable[SceneNode]) -> list[Place]:
        places = [Place.of(node) for node in nodes if not node.scene.startswith(ADDON_FOLDER)]
        scenes = set(own_first([place.scene for place in places if not place.is_imported]))
        return sorted((p for p in places if p.scene in scenes), key=lambda place: self._rank(place.scene))

    def _rank(self, scene: str) -> tuple[bool, bool]:
        return scene != self._selection.scene, scene.startswith(ADDONS)


def _joined(scene: str, path: str) -> str:
    return f"{scene}:{path}" if path else scene
