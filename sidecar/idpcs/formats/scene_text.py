"""What the sections of a .tscn or .tres stand for: nodes, connections, and references to resources."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from idpcs.formats.text_resource import Document, Section
from idpcs.formats.variant_text import STRING, quote, unquote
from idpcs.records.errors import InputError
from idpcs.system.project import RES

EXT = "ext_resource"
SUB = "sub_resource"
ROOT = "."

# Strings are matched too, so that text which only looks like a reference is stepped over.
_REFERENCE = re.compile(rf"{STRING}|\b(Ext|Sub)Resource\s*\(\s*({STRING}|\d+)\s*\)")
_PATH_ATTRIBUTES = {"node": ("owner",), "connection": ("from", "to"), "editable": ("path",)}
_TAGS = {"Ext": EXT, "Sub": SUB}


class Reference(NamedTuple):
    tag: str
    id: str

    @classmethod
    def to(cls, section: Section) -> "Reference":
        return cls(section.tag, section.attribute("id") or "")


class ConnectionKey(NamedTuple):
    source: str
    signal: str
    target: str
    method: str


class SceneText:
    """A document's sections by what identifies them, as they were when it was read."""

    def __init__(self, data: bytes, path: str) -> None:
        self.path = path
        self.document = document = Document.parse(data, path)
        if not document.sections or document.sections[0].tag not in ("gd_scene", "gd_resource"):
            raise InputError(f"{path}:1: expected a [gd_scene] or [gd_resource] header.", file=path, line=1)
        self.header = document.sections[0]
        self.resources = {Reference.to(each): each for each in document.sections if each.tag in (EXT, SUB)}
        self.nodes = {node_path(each): each for each in document.tagged("node")}
        self.connections = {connection_key(each): each for each in document.tagged("connection")}
        self.editables = {_node_at(each, "path"): each for each in document.tagged("editable")}
        self.main_resource = next(iter(document.tagged("resource")), None)

    def tagged(self, tag: str) -> dict[Reference, Section]:
        return {reference: each for reference, each in self.resources.items() if reference.tag == tag}

    def file_of(self, ext_resource: Section) -> str:
        return absolute_path(ext_resource.attribute("path") or "", self.path)

    def type_of(self, reference: Reference) -> str | None:
        section = self.resources.get(reference)
        return section.attribute("type") if section else None


def absolute_path(path: str, seen_from: str) -> str:
    """The res:// path that `path` means inside the file `seen_from`."""
    if path.startswith(RES):
        return RES + posixpath.normpath(path.removeprefix(RES).lstrip("/"))
    if "://" in path:
        return path
    return RES + posixpath.normpath(posixpath.join(posixpath.dirname(seen_from.removeprefix(RES)), path))


def node_path(node: Section) -> str:
    parent = node.attribute("parent")
    return ROOT if parent is None else posixpath.normpath(f"{parent or ROOT}/{node.attribute('name')}")


def repath(text: SceneText, new_path: Callable[[str], str]) -> None:
    """Rewrites the node paths in the document's headers. The text's own tables keep the old ones."""
    for section in text.document.sections:
        olds = {name: _node_at(section, name) for name in _PATH_ATTRIBUTES.get(section.tag, ())}
        wanted = {name: new_path(old) for name, old in olds.items() if new_path(old) != old}
        if section.tag == "node" and (new := new_path(node_path(section))) != node_path(section):
            wanted |= {"name": posixpath.basename(new), "parent": parent_of(new)}
        for entry in section.header:
            if entry.name in wanted:
                entry.value = quote(wanted[entry.name])


def parent_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def lineage(path: str) -> Iterator[str]:
    """A node's path, then those of its ancestors up to the root."""
    while path != ROOT:
        yield path
        path = parent_of(path)
    yield ROOT


def is_override(node: Section) -> bool:
    """Whether the section only adjusts a node that an instanced or inherited scene creates."""
    return not any(entry.name in ("type", "instance", "instance_placeholder") for entry in node.header)


def child_index(node: Section) -> int | None:
    """The place among its siblings, which is stored where some of them come from another scene."""
    index = node.attribute("index") or ""
    return int(index) if index.isdecimal() else None


def connection_key(connection: Section) -> ConnectionKey:
    signal, method = connection.attribute("signal") or "", connection.attribute("method") or ""
    return ConnectionKey(_node_at(connection, "from"), signal, _node_at(connection, "to"), method)


def references_in(raw: str) -> list[Reference]:
    if "Resource" not in raw:
        return []
    return [Reference(_TAGS[kind], unquote(name)) for kind, name in _REFERENCE.findall(raw) if kind]


def references_of(section: Section) -> list[Reference]:
    return [each for entry in (*section.header, *section.body) for each in references_in(entry.value)]


def replace_references(raw: str, replacement: Callable[[Reference], str]) -> str:
    if "Resource" not in raw:
        return raw
    return _REFERENCE.sub(
        lambda found: replacement(Reference(_TAGS[found[1]], unquote(found[2]))) if found[1] else found[0],
        raw,
    )


def counterparts(left: SceneText, right: SceneText) -> set[tuple[Reference, Reference]]:
    """The sub-resources of one type that two texts use in the same place, whatever their ids."""
    owners = [(node, right.nodes[path]) for path, node in left.nodes.items() if path in right.nodes]
    if left.main_resource and right.main_resource:
        owners.append((left.main_resource, right.main_resource))
    pairs = set()
    while owners:
        left_owner, right_owner = owners.pop()
        right_values = right_owner.properties
        for name, value in left_owner.properties.items():
            for pair in _line_up(value, right_values.get(name, "")):
                kind = left.type_of(pair[0])
                if pair not in pairs and kind and kind == right.type_of(pair[1]):
                    pairs.add(pair)
                    owners.append((left.resources[pair[0]], right.resources[pair[1]]))
    return pairs


def one_to_one(pairs: set[tuple[Reference, Reference]]) -> dict[Reference, Reference]:
    """The pairs whose members have no other partner."""
    lefts, rights = Counter(left for left, _ in pairs), Counter(right for _, right in pairs)
    return {left: right for left, right in pairs if lefts[left] == rights[right] == 1}


def namesakes(left: SceneText, right: SceneText) -> list[Reference]:
    """The sub-resources that have the same id and type in both texts."""
    return [each for each in left.tagged(SUB) if left.type_of(each) == right.type_of(each)]


def _line_up(left_value: str, right_value: str) -> list[tuple[Reference, Reference]]:
    lefts, rights = (
        dict.fromkeys(each for each in references_in(value) if each.tag == SUB)
        for value in (left_value, right_value)
    )
    # Equal ids go first, because the engine may sort a dictionary's items.
    pairs = [(each, each) for each in lefts if each in rights]
    if len(lefts) == len(rights):
        others = (
            [each for each in lefts if each not in rights],
            [each for each in rights if each not in lefts],
        )
        pairs.extend(zip(*others, strict=True))
    return pairs


def _node_at(section: Section, attribute: str) -> str:
    return posixpath.normpath(section.attribute(attribute) or ROOT)
