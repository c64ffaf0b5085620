"""Reads the facts of each kind of file."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from idpcs.formats.gdscript import outline
from idpcs.formats.scene_text import EXT, SUB, SceneText, absolute_path, child_index, references_in
from idpcs.formats.text_resource import Document, Section
from idpcs.formats.variant_text import strings_in, unquote
from idpcs.graph.facts import Facts, Link, LinkKind, StoredNode
from idpcs.records.errors import InputError
from idpcs.system.project import PROJECT_FILE, RES

UID = "uid://"

Reader = Callable[[bytes, str], Facts]

COMPANIONS = (".uid", ".import")
"""The engine keeps these beside a source file."""
_FILE_NAME = re.compile(r"[^\n:]*[^\n:/]\.\w+")
_PLACEHOLDER = re.compile(r"[%{*]")
_ABSOLUTE_NODE = re.compile(r"/root/(\w+)")
_INCLUDE = re.compile(r'/\*[\s\S]*?\*/|//[^\n]*|#[ \t]*include[ \t]*"([^"\n]+)"')
_LOADERS = {"extends": LinkKind.EXTENDS, "preload": LinkKind.LOADS, "load": LinkKind.LOADS}


def reader_for(path: str) -> Reader | None:
    return _read_settings if path == PROJECT_FILE else _READERS.get(posixpath.splitext(path)[1].lower())


def subject_of(path: str) -> str:
    """The file that a .uid or .import file speaks for. Any other speaks for itself."""
    return posixpath.splitext(path)[0] if path.endswith(COMPANIONS) else path


def link_to(reference: str, seen_from: str, kind: LinkKind = LinkKind.MENTIONS, line: int = 0) -> Link:
    if reference.startswith(UID):
        return Link(kind, line, uid=reference)
    return Link(kind, line, absolute_path(reference.partition("::")[0], seen_from))


def _mention(text: str, seen_from: str, line: int) -> Link | None:
    """The link in a string that need not be a path at all."""
    if text.startswith(UID):
        return link_to(text, seen_from, line=line) if text.removeprefix(UID).isalnum() else None
    name = text.removeprefix(RES).partition("::")[0]
    if "." not in name or not _FILE_NAME.fullmatch(name):
        return None
    is_certain = text.startswith((RES, "./", "../")) and not _PLACEHOLDER.search(name)
    return replace(link_to(text, seen_from, line=line), is_guess=not is_certain)


def _read_script(data: bytes, path: str) -> Facts:
    facts = Facts()
    _add_script(facts, data.decode("utf-8", "replace"), path, first_line=1)
    return facts


def _add_script(facts: Facts, source: str, path: str, first_line: int) -> None:
    script = facts.outlines[path] = outline(source)
    file = path.partition("::")[0]
    for name, line in script.identifiers.items():
        facts.names.setdefault(name, first_line + line - 1)
    for found in _ABSOLUTE_NODE.finditer(source):
        facts.names.setdefault(found[1], first_line + source.count("\n", 0, found.start()))
    for string in script.strings:
        # Only preload and extends start from the script's folder. load starts from the project's.
        link = _mention(
            string.value, PROJECT_FILE if string.loader == "load" else file, first_line + string.line - 1
        )
        if link and string.loader:
            link = replace(
                link, kind=_LOADERS[string.loader], is_guess=bool(_PLACEHOLDER.search(string.value))
            )
        if link:
            facts.links.append(link)


def _read_shader(data: bytes, path: str) -> Facts:
    return Facts(links=list(_includes(data.decode("utf-8", "replace"), path, first_line=1)))


def _includes(source: str, path: str, first_line: int) -> Iterator[Link]:
    for found in _INCLUDE.finditer(source):
        if found[1]:
            yield link_to(
                found[1], path, LinkKind.INCLUDES, first_line + source.count("\n", 0, found.start())
            )


def _read_resource(data: bytes, path: str) -> Facts:
    try:
        text = SceneText(data, path)
    except InputError as error:
        facts = Facts(problem=str(error))
        with suppress(InputError):  # With its uid, a broken file keeps its dependents.
            facts.uid = SceneText(data.partition(b"\n")[0], path).header.attribute("uid")
        return facts
    facts = Facts(uid=text.header.attribute("uid"))
    facts.links = [_ext_link(text, section, LinkKind.RESOURCE) for section in text.tagged(EXT).values()]
    facts.nodes = [_stored_node(text, node, section) for node, section in text.nodes.items()]
    facts.links += [node.instance for node in facts.nodes if node.instance]
    for section in text.document.sections:
        kind = (text.header if section is text.main_resource else section).attribute("type")
        for entry in section.body:
            if kind == "GDScript" and entry.name == "script/source":
                name = f"{path}::{section.attribute('id')}" if section.tag == SUB else path
                _add_script(facts, unquote(entry.value), name, entry.line)
            elif kind in ("Shader", "ShaderInclude") and entry.name == "code":
                facts.links += _includes(unquote(entry.value), path, entry.line)
            else:
                facts.links += _mentions_in(entry.value, path, entry.line)
    return facts


def _ext_link(text: SceneText, section: Section, kind: LinkKind) -> Link:
    return Link(kind, section.line, text.file_of(section), section.attribute("uid"))


def _stored_node(text: SceneText, path: str, section: Section) -> StoredNode:
    def link_in(raw: str, kind: LinkKind) -> Link | None:
        for reference in references_in(raw):
            if reference.tag == SUB:
                return Link(kind, section.line, f"{text.path}::{reference.id}")
            if reference in text.resources:
                return replace(_ext_link(text, text.resources[reference], kind), line=section.line)
        return None

    properties = section.properties
    instance = link_in(section.attributes.get("instance", ""), LinkKind.EMBEDS)
    if placeholder := section.attribute("instance_placeholder"):
        instance = link_to(placeholder, text.path, LinkKind.EMBEDS, section.line)
    return StoredNode(
        path=path,
        name=section.attribute("name") or "",
        type=section.attribute("type"),
        index=child_index(section),
        script=link_in(properties.get("script", ""), LinkKind.RESOURCE),
        instance=instance,
        properties=properties,
        line=section.line,
    )


def _mentions_in(raw: str, path: str, line: int) -> list[Link]:
    if "://" not in raw:
        return []
    texts = (text.removeprefix("*") for text in strings_in(raw))
    return [link for text in texts if text.startswith((RES, UID)) and (link := _mention(text, path, line))]


def _read_settings(data: bytes, path: str) -> Facts:
    facts = Facts()
    for section in Document.parse(data, path).sections:
        for entry in section.body:
            facts.links += _mentions_in(entry.value, path, entry.line)
            target = unquote(entry.value).removeprefix("*")
            if target and section.tag == "autoload":
                facts.autoloads[entry.name] = link_to(target, path, line=entry.line)
            elif target and (section.tag, entry.name) == ("application", "run/main_scene"):
                facts.main_scene = link_to(target, path, line=entry.line)
    return facts


def _read_import(data: bytes, path: str) -> Facts:
    facts = Facts()
    document = Document.parse(data, path)
    for section in document.tagged("remap"):
        facts.uid = unquote(section.properties.get("uid", "")) or None
    for section in document.tagged("params"):
        facts.links += [
            link for entry in section.body for link in _mentions_in(entry.value, path, entry.line)
        ]
    return facts


def _read_uid(data: bytes, path: str) -> Facts:
    uid = data.decode("utf-8-sig", "replace").strip()
    if not re.fullmatch(rf"{UID}\w+", uid):
        raise InputError(f"{path}:1: expected one {UID} and nothing else.", file=path, line=1)
    return Facts(uid=uid)


_READERS: dict[str, Reader] = {
    ".gd": _read_script,
    ".gdshader": _read_shader,
    ".gdshaderinc": _read_shader,
    ".tscn": _read_resource,
    ".tres": _read_resource,
    ".import": _read_import,
    ".uid": _read_uid,
}
