"""Takes a check along when what it is about is renamed or moved."""

import posixpath
from collections.abc import Callable, Iterable
from typing import Any

from idpcs.adapters.godot.refactor.scripts import with_bases
from idpcs.graph.project_graph import ProjectGraph
from idpcs.operations.base import BaseOperation
from idpcs.operations.checks import FilesCheck, MachineCheck, PropertyCheck, site_of
from idpcs.operations.renames import FileMove, NodeMove, NodeRename, SymbolRename
from idpcs.verify.checks.assignments import declarer_of
from idpcs.verify.state import State

_PATH_FIELDS = ("scene", "script", "file")


def with_uids(check: MachineCheck, graph: ProjectGraph) -> MachineCheck:
    paths = [path for name in _PATH_FIELDS if (path := getattr(check, name, None))]
    facts = ((path, graph.facts(file)) for path in paths for file in (path, f"{path}.uid"))
    return check.model_copy(update={"uids": {path: each.uid for path, each in facts if each and each.uid}})


def located(check: MachineCheck, state: State) -> MachineCheck:
    """Follows files that were moved in any way that keeps their uid, as the editor's does."""
    for path, uid in check.uids.items():
        if path not in state.files and (found := state.graph.resolve(uid)):
            check = _with_file_moved(check, path, found)
    return check


def carried(check: MachineCheck, steps: Iterable[BaseOperation], before: State, after: State) -> MachineCheck:
    """Protected files stay where they are, and a protected node keeps its name."""
    if isinstance(check, FilesCheck):
        return check
    script = declarer_of(check, before.graph) if isinstance(check, PropertyCheck) else None
    for step in steps:
        if isinstance(step, FileMove):
            check = _with_file_moved(check, step.path, step.to)
            script = script and _moved(script, step.path, step.to)
        elif isinstance(check, PropertyCheck) and isinstance(step, SymbolRename):
            name, dot, rest = check.property.partition(".")
            if name == step.name and script in (step.script, *with_bases(step.script, after.graph)):
                check = check.model_copy(update={"property": step.to + dot + rest})
        elif isinstance(check, PropertyCheck) and isinstance(step, NodeRename | NodeMove):
            check = _with_node_moved(check, step)
    return located(check, after)


def _moved(path: str, old: str, new: str) -> str:
    return new + path.removeprefix(old) if f"{path}/".startswith((f"{old}/", f"{old}:")) else path


def _with_file_moved(check: MachineCheck, old: str, new: str) -> MachineCheck:
    def move(path: str) -> str:
        return _moved(path, old, new)

    fields: dict[str, Any] = {
        name: move(path) for name in _PATH_FIELDS if (path := getattr(check, name, None))
    }
    fields["uids"] = _rekeyed(check.uids, move)
    if isinstance(check, PropertyCheck):
        fields["exceptions"] = _rekeyed(check.exceptions, move)
    return check.model_copy(update=fields)


def _with_node_moved(check: PropertyCheck, step: NodeRename | NodeMove) -> PropertyCheck:
    if step.node == ".":
        return check
    parent, name = posixpath.split(step.node)
    parts = (parent, step.to) if isinstance(step, NodeRename) else (step.parent, name)
    path = posixpath.normpath(posixpath.join(*parts))
    old, new = site_of(step.scene, step.node), site_of(step.scene, path)
    node = _moved(check.node, step.node, path) if check.scene == step.scene else check.node
    exceptions = _rekeyed(check.exceptions, lambda site: _moved(site, old, new))
    return check.model_copy(update={"node": node, "exceptions": exceptions})


def _rekeyed(values: dict[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    return {rename(key): value for key, value in values.items()}
