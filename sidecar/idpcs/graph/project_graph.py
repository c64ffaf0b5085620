"""What a project holds, and what refers to what."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from idpcs.formats.gdscript import Outline
from idpcs.formats.moves import find_moves
from idpcs.graph import uses
from idpcs.graph.elements import group_of
from idpcs.graph.engine_classes import ClassData
from idpcs.graph.facts import Facts
from idpcs.graph.links import link_to
from idpcs.graph.model import Edge, Element, Fault, FileUse, PathUse, Use
from idpcs.graph.readers import BINARY, Reader, reader_for, subject_of
from idpcs.graph.resolve.resolver import Resolver
from idpcs.graph.scene_nodes import SceneNode, SceneNodes
from idpcs.graph.snapshot import Snapshot
from idpcs.graph.web import Web
from idpcs.records.errors import InputError
from idpcs.system.engine_view import seen_by_engine
from idpcs.system.file_index import Versions, version_of
from idpcs.system.files import Contents
from idpcs.system.project import ADDON_FOLDER, PROJECT_FILE, RES, Project

if TYPE_CHECKING:
    from idpcs.formats.npc_file import NpcFile

Readings = dict[str, tuple[str, Facts]]
BinaryReader = Callable[[list[str]], dict[str, Facts]]


class ProjectGraph:
    """Each query answers from one snapshot, which `update` replaces whole, so queries take no lock."""

    def __init__(self, project: Project, read_binaries: BinaryReader | None = None) -> None:
        self.revision = 0
        self._project = project
        self._read_binaries = read_binaries
        self._updating = threading.Lock()
        self._versions: Versions = {}
        self._adopted: Readings = {}
        self._show(Web(Resolver(Snapshot(set(), {}, set())), {}))

    def update(self, versions: Versions) -> None:
        """Reads only the files whose version has changed."""
        with self._updating:
            if versions == self._versions:
                return
            old, read = self._snapshot, dict(versions)
            adopted, self._adopted = self._adopted, {}
            files = _of_the_game(versions)
            changed = {path for path in files if versions[path] != self._versions.get(path)} | (
                files - old.files
            )
            facts = {
                path: known for path, known in old.facts.items() if path in files and path not in changed
            }
            for path in changed:
                if path in adopted and adopted[path][0] == versions[path]:
                    facts[path] = adopted[path][1]
                elif reader := reader_for(path):
                    read[path], facts[path] = self._read(path, versions[path], reader)
            binaries = sorted(path for path in files - facts.keys() if path.endswith(BINARY))
            if self._read_binaries and binaries:
                facts |= self._read_binaries(binaries)
            snapshot = Snapshot(files, facts, versions.keys() - files)
            self._show(Web(self._web.resolver.successor(snapshot), self._web.outside, self._web))
            self._versions = read

    def readings(self) -> Readings:
        """What the files of each version said. The engine's reader of binary ones remembers for itself."""
        with self._updating:
            facts = self._snapshot.facts.items()
            return {path: (self._versions[path], each) for path, each in facts if not path.endswith(BINARY)}

    def adopt(self, readings: Readings) -> None:
        """Spares the next update from reading a file of the same version."""
        self._adopted = readings

    def set_outside(self, name: str, facts: Facts) -> None:
        """Puts in the parts and edges of something that is no file of the game, such as the ledger."""
        with self._updating:
            if self._web.outside.get(name) != facts:
                self._show(Web(self._web.resolver, self._web.outside | {name: facts}, self._web))

    def set_imported_blends(self, blends: dict[str, Facts]) -> None:
        """Puts in the scenes that Godot makes of .blend files, which only Blender can read."""
        with self._updating:
            old = self._snapshot
            facts = {path: each for path, each in old.facts.items() if not path.lower().endswith(".blend")}
            facts |= {path: each for path, each in blends.items() if path in old.files}
            if facts != old.facts:
                resolver = self._web.resolver.successor(Snapshot(old.files, facts, old.ignored))
                self._show(Web(resolver, self._web.outside, self._web))

    def with_overlay(self, contents: Contents) -> "ProjectGraph":
        """A separate graph of the project with these files on top. Binary ones are not read, only moved."""
        web = self._web
        old = web.snapshot
        present = {path for path in old.files | old.ignored if path not in contents}
        present.update(path for path, data in contents.items() if data is not None)
        files = _of_the_game(present)
        facts = {path: known for path, known in old.facts.items() if path in files and path not in contents}
        for path in (files - old.files) | (files & contents.keys()):
            if reader := reader_for(path):
                data = contents.get(path)
                facts[path] = (
                    self._read(path, "", reader)[1] if data is None else _facts_in(data, path, reader)
                )
        binaries = {path: data for path, data in contents.items() if path.endswith(BINARY)}
        moves = find_moves({path: self._project.read(path) for path in binaries}, binaries)
        facts |= {new: old.facts[gone] for gone, new in moves.items() if gone in old.facts and new in files}
        overlay = ProjectGraph(self._project)
        overlay._show(Web(web.resolver.branch(Snapshot(files, facts, present - files)), web.outside, web))
        return overlay

    def warm(self) -> None:
        """Works out now what queries would when first asked."""
        self.edges_to(PROJECT_FILE)

    def elements(self) -> dict[str, Element]:
        return self._web.elements

    def parts_of(self, path: str) -> list[Element]:
        """Quick, since it looks at no other file."""
        return [each for each in group_of(path, self.facts(path)).elements.values() if each.id != path]

    def children(self, element: str) -> list[Element]:
        return self._web.children(element)

    def edges(self) -> Iterator[Edge]:
        return self._web.edges()

    def references(self) -> Iterator[Edge]:
        """The resolved edges, without those from an element to its parts."""
        return self._web.references()

    def edges_in(self, path: str) -> list[Edge]:
        """The resolved ones that are written in this file."""
        return self._web.edges_in(path)

    def edges_to(self, element: str) -> list[Edge]:
        """The resolved ones, without CONTAINS."""
        return self._web.edges_to(element)

    def faults(self, classes: ClassData | None) -> list[Fault]:
        """Without the engine's classes, no member counts as missing."""
        return list(self._web.faults.of_project(classes))

    def uses_of(self, element: str, classes: ClassData | None = None) -> list[Use]:
        """With the engine's classes, fewer uses are uncertain."""
        return uses.uses_of(self._web.resolver, element, classes)

    def file_uses(self) -> list[FileUse]:
        return uses.file_uses(self._snapshot)

    def path_uses(self) -> list[PathUse]:
        return list(uses.path_uses(self._web.resolver))

    def facts(self, path: str) -> Facts | None:
        return self._snapshot.facts.get(path)

    def npc_files(self) -> list["NpcFile"]:
        """Those that can be read, sorted by path."""
        return [facts.npc for facts in self._snapshot.facts.values() if facts.npc]

    def text(self, path: str) -> str | None:
        """Of a script, a scene, a resource, a shader or the settings."""
        facts = self.facts(path)
        return facts.text if facts else None

    @property
    def problems(self) -> dict[str, str]:
        """Why each broken file could not be read."""
        return {path: facts.problem for path, facts in self._snapshot.facts.items() if facts.problem}

    def files(self) -> list[str]:
        """Sorted, and without the .uid and .import files."""
        return list(self._snapshot.subjects)

    def scenes(self) -> list[str]:
        return [path for path in self.files() if path.lower().endswith((".tscn", ".scn"))]

    def main_scene(self) -> str | None:
        """The path that the settings name, even if the file is missing."""
        snapshot = self._snapshot
        target = snapshot.target(snapshot.settings.main_scene) if snapshot.settings.main_scene else ""
        return target if target.startswith(RES) else None

    def resolve(self, reference: str) -> str | None:
        """The existing file that a uid:// or res:// reference means."""
        snapshot = self._snapshot
        target = snapshot.target(link_to(reference, PROJECT_FILE))
        return target if target in snapshot.files else None

    def nodes(self, scene: str) -> list[SceneNode]:
        """In tree order, with inherited nodes. Of an instance's insides, only the overridden nodes."""
        return list(self._scenes.tree(scene).values())

    def find_nodes(self, name_or_path_suffix: str) -> list[SceneNode]:
        """The nodes of all scenes whose path, starting with the root's name, ends in these names."""
        return self._scenes.find(name_or_path_suffix)

    def outline(self, script_path: str) -> Outline | None:
        """Of a GDScript file, or of a built-in script named SCENE::ID."""
        facts = self._snapshot.facts.get(script_path.partition("::")[0])
        return facts.outlines.get(script_path) if facts else None

    def script_of_class(self, class_name: str) -> str | None:
        return self._snapshot.classes.get(class_name)

    def global_classes(self) -> dict[str, str]:
        """Scripts by class name."""
        return self._snapshot.classes

    def autoloads(self) -> dict[str, str]:
        """Paths by name, in loading order."""
        return dict(self._snapshot.autoloads)

    def dependencies(self, paths: Iterable[str]) -> set[str]:
        """All that the files need, directly or not, including files that are missing."""
        needs = self._snapshot.needs
        return {path for path in _reach(set(paths), lambda path: needs.get(path, ())) if path.startswith(RES)}

    def dependents(self, paths: Iterable[str]) -> set[str]:
        """All that needs the files, directly or not. A file needs its own .uid and .import."""
        users = self._snapshot.needed_by
        return _reach(set(paths), lambda path: [subject_of(path), *users.get(path, ())])

    def embedders(self, paths: Iterable[str]) -> set[str]:
        """The scenes that instance or inherit any of these, directly or not."""
        users = self._snapshot.embedded_by
        return _reach(set(paths), lambda path: users.get(path, ()))

    @property
    def _snapshot(self) -> Snapshot:
        return self._web.snapshot

    def _show(self, web: Web) -> None:
        self._web, self._scenes = web, SceneNodes(web.snapshot, web.resolver.nodes)
        self.revision += 1

    def _read(self, path: str, version: str, reader: Reader) -> tuple[str, Facts]:
        try:
            data = (self._project.root / path.removeprefix(RES)).read_bytes()
        except OSError as error:
            return "", Facts(problem=f"{path} could not be read: {error.strerror}.")
        # The file may have changed since the scan. Where versions are hashes, note the one that was read.
        hashed = version_of(data)
        return hashed if len(hashed) == len(version) else version, _facts_in(data, path, reader)


def _facts_in(data: bytes, path: str, reader: Reader) -> Facts:
    try:
        return reader(data, path)
    except InputError as error:
        return Facts(problem=str(error))


def _of_the_game(paths: Collection[str]) -> set[str]:
    """Our own add-on's names would only blur the project's."""
    return {path for path in seen_by_engine(paths) if not path.startswith(ADDON_FOLDER)}


def _reach(start: set[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    """Ends at project.godot: through it, nearly every file would lead to every other."""
    seen = set(start)
    pending = list(start)
    while pending:
        for path in neighbours(pending.pop()):
            if path not in seen:
                seen.add(path)
                if path != PROJECT_FILE:
                    pending.append(path)
    return seen - start
