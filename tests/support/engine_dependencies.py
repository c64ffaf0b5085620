"""Compares a graph with the engine's own lists of dependencies."""

import json
import subprocess
from pathlib import Path

from idpcs.adapters.godot.binaries import binary_reader
from idpcs.adapters.godot.engine import find_engine
from idpcs.system.project import Project
from idpcs.system.sandbox import private_environment
from idpcs.system.workspace import Workspace
from tests.support.scanned import Scanned

SCRIPT = Path(__file__).with_suffix(".gd")


def run_engine(folder, *arguments):
    """In the sandbox, which can write to the folder above the project."""
    workspace = Workspace(Project(folder))
    workspace.claim()
    arguments = ["--headless", "--path", str(folder), *map(str, arguments)]
    command = find_engine(workspace).command(arguments, folder.parent)
    environment = private_environment(folder.parent / "home")
    return subprocess.run(command, env=environment, capture_output=True, timeout=900, check=False)


def engine_dependencies(folder):
    """Pairs of a file and one that it needs. Uids and imported models count once the project is imported."""
    script, listing = folder.parent / SCRIPT.name, folder.parent / "dependencies.json"
    script.write_bytes(SCRIPT.read_bytes())
    run_engine(folder, "--script", script, "--", listing)
    files = json.loads(listing.read_bytes())
    return {
        (path, needed) for path in files for needed in files[path] if not needed.startswith("res://.godot/")
    }


def scanned(folder):
    return Scanned(folder, binary_reader(Workspace(Project(folder))))


def graph_dependencies(graph):
    """The same pairs: direct edges only, so that finding a file by another way does not count."""
    elements = graph.elements()
    return {(elements[edge.source].path, edge.target) for edge in graph.edges()}
