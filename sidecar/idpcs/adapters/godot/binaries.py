"""Reads binary resources and scenes through the engine, and remembers its answers."""

import json
import logging
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from idpcs.formats.scene_text import absolute_path
from idpcs.graph.facts import Facts, Link, LinkKind
from idpcs.graph.model import Kind
from idpcs.records.errors import EngineError, SetupError
from idpcs.system.cancel import Cancellation
from idpcs.system.files import digest, read_or_none, replace_file
from idpcs.system.project import RES
from idpcs.system.workspace import Workspace

Answers = dict[str, dict[str, Any]]

_SECONDS_FOR_A_FILE = 60
_KINDS = {
    "PackedScene": Kind.SCENE,
    "Mesh": Kind.MESH,
    "Material": Kind.MATERIAL,
    "Material3D": Kind.MATERIAL,
    "Animation": Kind.ANIMATION,
    "AnimationLibrary": Kind.ANIMATION,
    "Translation": Kind.TRANSLATION,
}

logger = logging.getLogger(__name__)


def binary_reader(workspace: Workspace) -> Callable[[list[str]], dict[str, Facts]]:
    """The reader leaves out the files that it can't read now, as when there is no engine."""
    cache = workspace.cache / "binaries.json"

    def file_of(path: str) -> Path:
        return workspace.project.root / path.removeprefix(RES)

    def read(paths: list[str]) -> dict[str, Facts]:
        known = _remembered(cache)
        versions = {path: digest(data) for path in paths if (data := read_or_none(file_of(path))) is not None}
        if new := {
            path: file_of(path) for path in versions if known.get(path, {}).get("version") != versions[path]
        }:
            known = {path: each for path, each in known.items() if path not in new and file_of(path).exists()}
            try:
                _ask(workspace, new, known)
            except (SetupError, EngineError, OSError) as error:
                logger.info("Binary resources were not read: %s", error)
            replace_file(cache, json.dumps(known).encode())
        return {path: _facts(path, known[path]) for path in versions if path in known}

    return read


def _remembered(cache: Path) -> Answers:
    try:
        return dict(json.loads(cache.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _ask(workspace: Workspace, files: dict[str, Path], answers: Answers) -> None:
    """The engine gets an empty project with only these files, so that no autoload or extension starts."""
    from idpcs.adapters.godot.engine import find_engine  # Slow to import, and rarely needed.
    from idpcs.adapters.godot.process import GodotProcess

    workspace.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = find_engine(workspace)
    with tempfile.TemporaryDirectory(prefix="binaries-", dir=workspace.cache) as name:
        folder = Path(name)
        versions = {}
        for path, file in files.items():
            data = file.read_bytes()
            versions[path] = digest(data)
            copy = folder / "project" / path.removeprefix(RES)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
        (folder / "project" / "project.godot").write_bytes(b"config_version=5\n")
        while versions:
            process = GodotProcess(engine, folder, folder / "home", "scan/binaries.gd", [])
            try:
                process.send({"files": list(versions)})
                process.receive(_SECONDS_FOR_A_FILE, Cancellation())
                for path in list(versions):
                    answers[path] = {"version": versions.pop(path)}
                    try:
                        answers[path] |= process.receive(_SECONDS_FOR_A_FILE, Cancellation())
                    except EngineError:
                        break  # This file brought the engine down. The rest get a new one.
            finally:
                process.close()


def _facts(path: str, answer: dict[str, Any]) -> Facts:
    if "type" not in answer:
        return Facts(problem=f"{path} is damaged, or is not a resource that Godot can read.")
    kind = next((kind for ending, kind in _KINDS.items() if answer["type"].endswith(ending)), Kind.RESOURCE)
    return Facts(
        uid=answer["uid"] or None, kind=kind, links=[_link(each, path) for each in answer["dependencies"]]
    )


def _link(dependency: str, seen_from: str) -> Link:
    """The engine writes PATH, or UID::TYPE::PATH."""
    first, *rest = dependency.split("::")
    if not first.startswith("uid://"):
        return Link(LinkKind.RESOURCE, 1, absolute_path(first, seen_from))
    return Link(LinkKind.RESOURCE, 1, absolute_path(rest[1], seen_from) if rest[1:] else None, first)
