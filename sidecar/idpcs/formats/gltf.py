"""The JSON of a .gltf or .glb file, and the nodes that Godot makes of it."""

import json
import re
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from idpcs.records.errors import InputError

Json = dict[str, Any]

SKELETON = "Skeleton3D"

_GLB_HEADER = struct.Struct("<4sIII4s")
_NOT_IN_NAMES = re.compile(r'[.:@/"%]')
_IMPORT_HINT = re.compile(
    r"[-_$](noimp|colonly|convcolonly|col|convcol|occonly|occ|navmesh|rigid|vehicle|wheel)$", re.IGNORECASE
)


class ImportedNode(NamedTuple):
    path: str
    type: str | None
    """None where the import's settings decide."""
    source: Json
    """The glTF node. Empty for one that the importer adds."""


def parse(data: bytes, path: str) -> Json:
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path} is a Git LFS pointer, not the model. Run `git lfs pull`.", file=path)
    if data.startswith(b"glTF") and len(data) >= _GLB_HEADER.size:
        _, _, length, json_length, _ = _GLB_HEADER.unpack_from(data)
        if length > len(data):
            raise InputError(f"{path} is cut short: it has {len(data)} of its {length} bytes.", file=path)
        data = data[_GLB_HEADER.size : _GLB_HEADER.size + json_length].rstrip(b"\0")
    try:
        model = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a glTF file: {error}.", file=path) from error
    if not isinstance(model, dict) or "asset" not in model:
        raise InputError(f'{path} is not a glTF file: it has no "asset".', file=path)
    return model


def node_name(name: str) -> str:
    return _NOT_IN_NAMES.sub("_", name)


def imported_nodes(model: Json) -> Iterator[ImportedNode]:
    """Parents first, without the root. Approximate: import settings and scripts can change any of it."""
    nodes = model.get("nodes", [])
    skins = model.get("skins", [])
    joints = {joint for skin in skins for joint in skin["joints"]}
    scenes = model.get("scenes") or [{}]
    pending = [(index, "", "") for index in reversed(scenes[model.get("scene", 0)].get("nodes", []))]
    skeleton_of: dict[int, str] = {}
    skinned = []
    seen = set()
    while pending:
        index, parent, bone = pending.pop()
        if index in seen:
            continue
        seen.add(index)
        node = nodes[index]
        name = _IMPORT_HINT.sub("", node_name(node.get("name") or ("Mesh" if "mesh" in node else "Node")))
        if index in joints:
            if not bone:
                parent += f"{SKELETON}/"
                yield ImportedNode(parent[:-1], SKELETON, {})
            skeleton_of[index], bone = parent, name
        elif "skin" in node and not node.get("children"):
            skinned.append((name, node))
        else:
            if bone:
                parent += f"{bone}/"
                yield ImportedNode(parent[:-1], "BoneAttachment3D", {})
            yield ImportedNode(parent + name, None, node)
            parent, bone = f"{parent}{name}/", ""
        pending += [(child, parent, bone) for child in reversed(node.get("children", []))]
    for name, node in skinned:
        yield ImportedNode(skeleton_of.get(skins[node["skin"]]["joints"][0], "") + name, None, node)
    if model.get("animations"):
        yield ImportedNode("AnimationPlayer", "AnimationPlayer", {})
