"""3D models: what they hold, and the files that they need."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from idpcs.formats import gltf
from idpcs.formats.scene_text import ROOT
from idpcs.graph.facts import Facts, Link, StoredNode
from idpcs.graph.model import Edge, Element, Kind, Relation, part_id
from idpcs.graph.sources.texts import decoded, link, numbered
from idpcs.records.errors import InputError

_LISTS = {
    Kind.MESH: "meshes",
    Kind.MATERIAL: "materials",
    Kind.ANIMATION: "animations",
    Kind.SKELETON: "skins",
}
_EXTRACTED_AS = ("png", "jpg", "webp")
_NOT_IN_FILE_NAMES = re.compile(r'[:/\\?*"|%<>]')
_OBJ_STATEMENT = re.compile(r"\n(mtllib|o) +([^\n]*\S)")
_MTL_STATEMENT = re.compile(
    r"^[ \t]*(newmtl|map_\w+|bump) +(?:-\w+(?: +[-\d.]+)+ +)*([^\n]*\S)", re.MULTILINE
)
_COLLADA_IMAGE = re.compile(r"<init_from>\s*([^<\n]+\.\w+)\s*</init_from>")


def read_gltf(data: bytes, path: str) -> Facts:
    model = gltf.parse(data, path)
    try:
        return _Model(model, path).facts
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not well-formed glTF: {error!r}.", file=path) from error


class _Model:
    def __init__(self, model: gltf.Json, path: str) -> None:
        self._model = model
        self._path = path
        self.facts = Facts(kind=Kind.MODEL, links=list(self._files()))
        self._ids = {kind: self._add_parts(kind) for kind in _LISTS}
        self._add_nodes()
        for mesh, name in zip(model.get("meshes", []), self._ids[Kind.MESH], strict=True):
            for material in sorted({each["material"] for each in mesh["primitives"] if "material" in each}):
                self._refer(name, self._ids[Kind.MATERIAL][material])
        self._add_bones()

    def _files(self) -> Iterator[Link]:
        for each in (*self._model.get("buffers", []), *self._model.get("images", [])):
            if (uri := each.get("uri")) and not uri.startswith("data:"):
                yield link(unquote(uri).replace("\\", "/"), self._path, 1, is_guess=False)
        # The importer writes embedded images beside the model, and the imported scene uses those.
        stem = posixpath.splitext(self._path)[0]
        for index, image in enumerate(self._model.get("images", [])):
            name = posixpath.splitext(posixpath.basename(image.get("name", "")))[0]
            name = _NOT_IN_FILE_NAMES.sub("_", name.strip()) or str(index)
            for extension in _EXTRACTED_AS:
                for file in (f"{stem}_{name}.{extension}", f"{stem}_{name}_{index}.{extension}"):
                    yield link(file, self._path, 1, is_guess=True)

    def _add_parts(self, kind: Kind) -> list[str]:
        ids: dict[str, None] = {}
        for index, each in enumerate(self._model.get(_LISTS[kind], [])):
            name = str(each.get("name") or f"{kind} {index}")
            is_taken = part_id(self._path, kind, name) in ids
            part = part_id(self._path, kind, f"{name} {index}" if is_taken else name)
            ids[part + "'" * (part in ids)] = None
            self.facts.parts.append(Element(next(reversed(ids)), kind, name, self._path))
        return list(ids)

    def _add_nodes(self) -> None:
        root = posixpath.splitext(posixpath.basename(self._path))[0]
        nodes = {ROOT: StoredNode(ROOT, gltf.node_name(root), None, None, None, None, {}, 1)}
        for node in gltf.imported_nodes(self._model):
            name = posixpath.basename(node.path)
            nodes.setdefault(node.path, StoredNode(node.path, name, node.type, None, None, None, {}, 1))
            for key, kind in (("mesh", Kind.MESH), ("skin", Kind.SKELETON)):
                if key in node.source:
                    self._refer(part_id(self._path, Kind.NODE, node.path), self._ids[kind][node.source[key]])
        self.facts.nodes = list(nodes.values())

    def _add_bones(self) -> None:
        skeleton_of = {}
        for skin, skeleton in zip(self._model.get("skins", []), self._ids[Kind.SKELETON], strict=True):
            for joint in skin["joints"]:
                skeleton_of[joint] = skeleton
                name = str(self._model["nodes"][joint].get("name") or f"bone {joint}")
                self.facts.parts.append(
                    Element(f"{skeleton}:{name}", Kind.NODE, name, self._path, None, skeleton)
                )
        for animation, name in zip(self._model.get("animations", []), self._ids[Kind.ANIMATION], strict=True):
            moved = {channel["target"].get("node") for channel in animation.get("channels", [])}
            for skeleton in sorted({skeleton_of[node] for node in moved & skeleton_of.keys()}):
                self._refer(name, skeleton)

    def _refer(self, source: str, target: str) -> None:
        self.facts.edges.append(Edge(source, target, Relation.REFERENCES, self._path, 1))


def read_obj(data: bytes, path: str) -> Facts:
    return _statements(_OBJ_STATEMENT, "\n" + decoded(data), path, "o", Kind.MESH, Kind.MODEL)


def read_mtl(data: bytes, path: str) -> Facts:
    return _statements(_MTL_STATEMENT, decoded(data), path, "newmtl", Kind.MATERIAL, Kind.ASSET)


def _statements(pattern: re.Pattern[str], text: str, path: str, opener: str, part: Kind, kind: Kind) -> Facts:
    """The importer goes on without a file that is missing, so that is no fault."""
    facts = Facts(kind=kind)
    for line, found in numbered(pattern, text):
        if found[1] == opener:
            facts.parts.append(Element(part_id(path, part, found[2]), part, found[2], path, line))
        else:
            facts.links.append(link(found[2].replace("\\", "/"), path, line, is_guess=True))
    return facts


def read_collada(data: bytes, path: str) -> Facts:
    images = numbered(_COLLADA_IMAGE, decoded(data))
    return Facts(
        kind=Kind.MODEL, links=[link(unquote(at[1]), path, line, is_guess=True) for line, at in images]
    )
