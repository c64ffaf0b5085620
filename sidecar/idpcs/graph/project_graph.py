"""What a project holds, and what refers to what."""

import threading
from collections.abc import Callable, Iterable

from idpcs.formats.gdscript import Outline
from idpcs.formats.scene_text import ROOT
from idpcs.graph.facts import Facts, LinkKind
from idpcs.graph.readers import Reader, link_to, reader_for, subject_of
from idpcs.graph.scene_nodes import SceneNode, SceneNodes
from idpcs.graph.snapshot import Snapshot
from idpcs.records.errors import InputError
from idpcs.system.file_index import Versions, version_of
from idpcs.system.project import PROJECT_FILE, RES, Project

__all__ = ["ProjectGraph", "SceneNode"]

_FOLDER_EXCLUDERS = ("/.gdignore", "/project.godot")


class ProjectGraph:
    """Each query answers from one snapshot, which `update` replaces whole, so queries take no lock."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._updating = threading.Lock()
        self._known: dict[str, tuple[str, Facts]] = {}
        self._scenes = SceneNodes(Snapshot(set(), {}))

    def update(self, versions: Versions) -> None:
        """Reads only the files whose version has changed."""
        with self._updating:
            files = seen_by_engine(versions)
            known = {}
            for path in files:
                if path in self._known and self._known[path][0] == versions[path]:
                    known[path] = self._known[path]
                elif reader := reader_for(path):
                    known[path] = self._read(path, versions[path], reader)
            if files != self._snapshot.files or known != self._known:
                self._scenes = SceneNodes(
                    Snapshot(files, {path: facts for path, (_, facts) in known.items()})
                )
            self._known = known

    @property
    def problems(self) -> dict[str, str]:
        """Why each broken file could not be read."""
        return {path: facts.problem for path, facts in self._snapshot.facts.items() if facts.problem}

    def files(self) -> list[str]:
        """Sorted, and without the .uid and .import files."""
        return sorted(path for path in self._snapshot.files if subject_of(path) == path)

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
        scenes = self._scenes
        found = []
        for scene in scenes.snapshot.facts:
            tree = scenes.tree(scene)
            root = tree[ROOT].name if ROOT in tree else ""
            for path, node in tree.items():
                full_path = f"/{root}" if path == ROOT else f"/{root}/{path}"
                if full_path.endswith(f"/{name_or_path_suffix}"):
                    found.append(node)
        return found

    def outline(self, script_path: str) -> Outline | None:
        """Of a GDScript file, or of a built-in script named SCENE::ID."""
        facts = self._snapshot.facts.get(script_path.partition("::")[0])
        return facts.outlines.get(script_path) if facts else None

    def script_of_class(self, class_name: str) -> str | None:
        return self._snapshot.classes.get(class_name)

    def autoloads(self) -> dict[str, str]:
        """Paths by name, in loading order."""
        return dict(self._snapshot.autoloads)

    def dependencies(self, paths: Iterable[str]) -> set[str]:
        """All that the files need, directly or not, including files that are missing."""
        graph = self._snapshot.graph
        needed = _reach(set(paths), lambda path: graph.succ.get(path, ()))
        return {path for path in needed if path.startswith(RES)}

    def dependents(self, paths: Iterable[str]) -> set[str]:
        """All that needs the files, directly or not. A file needs its own .uid and .import."""
        graph = self._snapshot.graph
        return _reach(set(paths), lambda path: [subject_of(path), *graph.pred.get(path, ())])

    def embedders(self, paths: Iterable[str]) -> set[str]:
        """The scenes that instance or inherit any of these, directly or not."""
        graph = self._snapshot.graph

        def direct(path: str) -> list[str]:
            return [each for each in graph.pred.get(path, ()) if graph.has_edge(each, path, LinkKind.EMBEDS)]

        return _reach(set(paths), direct)

    @property
    def _snapshot(self) -> Snapshot:
        return self._scenes.snapshot

    def _read(self, path: str, version: str, reader: Reader) -> tuple[str, Facts]:
        try:
            data = (self._project.root / path.removeprefix(RES)).read_bytes()
        except OSError as error:
            return "", Facts(problem=f"{path} could not be read: {error.strerror}.")
        # The file may have changed since the scan. Where versions are hashes, note the one that was read.
        hashed = version_of(data)
        version = hashed if len(hashed) == len(version) else version
        try:
            return version, reader(data, path)
        except InputError as error:
            return version, Facts(problem=str(error))


def seen_by_engine(versions: Versions) -> set[str]:
    folders = {path.rpartition("/")[0] + "/" for path in versions if path.endswith(_FOLDER_EXCLUDERS)}
    excluded = tuple(folders - {RES})
    return {path for path in versions if not path.startswith(excluded)}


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
