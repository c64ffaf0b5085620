"""Renames a node, or gives it another parent."""

import re
from collections.abc import Callable

from idpcs.adapters.godot.refactor.draft import Draft, Place
from idpcs.adapters.godot.refactor.node_doubts import NodeDoubts
from idpcs.adapters.godot.refactor.node_paths import NodePaths, Relocation, path_between
from idpcs.adapters.godot.refactor.node_sections import move_sections, rewrite_headers, store
from idpcs.adapters.godot.refactor.scene_trees import SceneTrees, below, is_model, join, why_not_editable
from idpcs.formats.project_settings import read_settings
from idpcs.formats.scene_text import ROOT, SceneText, lineage, parent_of
from idpcs.formats.variant_text import quote
from idpcs.graph.scene_nodes import SceneNode
from idpcs.operations.base import short
from idpcs.operations.renames import NodeMove, NodeRelocation, NodeRename
from idpcs.records.errors import InputError
from idpcs.system.files import Contents
from idpcs.system.project import PROJECT_FILE

# Properties that mean the parent unless a scene stores otherwise.
_MEANS_PARENT = {
    "AnimationPlayer": "root_node",
    "AnimationTree": "root_node",
    "MultiplayerSynchronizer": "root_path",
    "VisibleOnScreenEnabler2D": "enable_node_path",
    "VisibleOnScreenEnabler3D": "enable_node_path",
}
_PARENT_SKELETON = "animation/compatibility/default_parent_skeleton_in_mesh_instance_3d"
_UNIQUE = "unique_name_in_owner"

Placement = Callable[[], dict[str, str | None]]
"""The stored properties that keep a node where it is under its new parent. None removes one."""


def rename_node(draft: Draft, operation: NodeRename) -> Contents:
    trees = SceneTrees(draft.graph)
    node = _own_node(draft, trees, operation)
    if node.name == operation.to:
        raise InputError(f"{node.name} has that name already.")
    new = ROOT if node.path == ROOT else join(parent_of(node.path), operation.to)
    relocation = Relocation(trees, node.scene, node.path, new, operation.to, is_move=False)
    return _relocate(draft, operation, relocation, node)


def move_node(draft: Draft, operation: NodeMove, placement: Placement) -> Contents:
    trees = SceneTrees(draft.graph)
    node, parent = _own_node(draft, trees, operation), join(ROOT, operation.parent)
    if below(parent, node.path) is not None:
        raise InputError(f"{node.name} cannot be moved under itself or its own children.")
    if parent == parent_of(node.path):
        raise InputError(f"{node.name} has that parent already.")
    properties = placement()
    if (name := _means_parent(draft, trees, node)) and name not in node.properties:
        properties[name] = f"NodePath({quote(path_between(join(parent, node.name), parent_of(node.path)))})"
    relocation = Relocation(trees, node.scene, node.path, join(parent, node.name), node.name, is_move=True)
    contents = _relocate(draft, operation, relocation, node)
    text = SceneText(contents[node.scene] or b"", node.scene)
    store(text, relocation.new, properties)
    closed = [
        top
        for top in lineage(parent)
        if top not in (ROOT, parent) and _is_inside_instance(trees, node.scene, top, parent)
    ]
    move_sections(text, relocation.new, closed)
    return contents | {node.scene: text.document.to_bytes()}


def _own_node(draft: Draft, trees: SceneTrees, operation: NodeRelocation) -> SceneNode:
    scene, path = operation.scene, join(ROOT, operation.node)
    if (data := draft.read(scene)) is None:
        raise InputError(f"{scene} does not exist.")
    SceneText(data, scene)
    node = trees.creator(scene, path, in_models=True)
    if node is None:
        raise InputError(f"{short(scene)} creates no node {operation.node}.")
    if is_model(node.scene):
        raise InputError(why_not_editable(node.name, short(node.scene)))
    if node.scene != scene:
        raise InputError(f"{node.name} belongs to {node.scene}; change it there.")
    return node


def _relocate(draft: Draft, operation: NodeRelocation, relocation: Relocation, node: SceneNode) -> Contents:
    paths = NodePaths(draft, relocation)
    _require_free_name(draft, relocation, paths.scenes, node)
    edits = list(paths.edits())
    doubts = list(NodeDoubts(draft, relocation, node.name).find(paths))
    in_path = rf'(?:NodePath\(|name=|parent=|from=|to=)"(?:[^"]*[/%])?{re.escape(node.name)}[/:"]'
    held = {
        use.target for use in draft.file_uses if use.file in paths.scenes and not use.target.endswith(".scn")
    }
    held |= {use.target for use in draft.file_uses if use.file in held and use.file.endswith(".tres")}
    doubts += draft.in_binaries({*paths.scenes, *held}, in_path)
    is_only_one = len(draft.graph.find_nodes(node.name)) == 1
    choice = operation.uncertain
    if choice == "refuse" and is_only_one and all(doubt.edit for doubt in doubts):
        choice = "update"
    contents = draft.edited(edits + draft.settle(doubts, choice, f"the node {node.name}"))
    for scene in paths.scenes:
        if scene.endswith(".tscn"):
            text = SceneText(contents.get(scene) or draft.read(scene) or b"", scene)
            rewrite_headers(text, relocation)
            contents[scene] = text.document.to_bytes()
    return contents


def _require_free_name(draft: Draft, relocation: Relocation, scenes: list[str], node: SceneNode) -> None:
    trees = relocation.trees
    rivals = [
        trees.creator(scene, join(mount, relocation.new))
        for scene in scenes
        for mount in trees.mounts(node.scene, scene)
        if node.path != ROOT
    ]
    if not relocation.is_move and node.properties.get(_UNIQUE) == "true":
        rivals += [
            other
            for scene in scenes
            if ROOT in trees.mounts(node.scene, scene)
            for other in trees.nodes(scene).values()
            if other.name == relocation.name and other.properties.get(_UNIQUE) == "true"
        ]
    if places := [Place(rival.scene, rival.line or 0) for rival in rivals if rival]:
        raise draft.refusal(f"Another node has the name {relocation.name} there:", places)


def _means_parent(draft: Draft, trees: SceneTrees, node: SceneNode) -> str | None:
    parent = trees.nodes(node.scene).get(parent_of(node.path))
    if node.type == "MeshInstance3D" and parent and parent.type == "Skeleton3D":
        # That is so up to Godot 4.5, and in the projects that a later one has taken over.
        settings = read_settings(draft.read(PROJECT_FILE) or b"")
        is_older = re.search(r'"4\.[0-5]"', settings.get("application/config/features", ""))
        return "skeleton" if is_older or settings.get(_PARENT_SKELETON) == "true" else None
    return _MEANS_PARENT.get(node.type or "")


def _is_inside_instance(trees: SceneTrees, scene: str, top: str, path: str) -> bool:
    instance, owner = trees.creator(scene, top), trees.creator(scene, path)
    return bool(instance and instance.instance and (owner is None or owner.scene != instance.scene))
