"""Rewrites the file paths that a project's files hold, absolute and relative."""

import posixpath
import re
import struct
from collections.abc import Iterator
from urllib.parse import quote, unquote

from idpcs.adapters.godot.export_presets import PRESETS_FILE
from idpcs.adapters.godot.refactor.draft import Draft, Edit
from idpcs.adapters.godot.refactor.literals import escaped
from idpcs.formats.scene_text import absolute_path
from idpcs.system.project import PROJECT_FILE, RES

_ABSOLUTE = re.compile(r'res://(?=([^"\\\r\n]{0,1024}))')
_FILE_END = re.compile(r"(?![\w-]|\.\w)")
_FOLDER_END = re.compile(r"(?=[/'`,)\]]|$)")

_PATH = r"""\s*\\?(?P<quote>["'])(?P<path>[^"\\\n]+?)\\?(?P=quote)"""
_FROM_FILE = r"\bpreload\s*\(|\bextends|@icon\s*\(|#\s*include|\[ext_resource [^\n]*?\bpath="
_GODOT_TEXT = re.compile(rf"(?:{_FROM_FILE}|(?P<from_root>\bload\s*\()){_PATH}")
_URI = re.compile(r'"uri"\s*:\s*"(?P<path>[^":]+)"')
_RELATIVE = {
    **dict.fromkeys((".gd", ".tscn", ".tres", ".gdshader", ".gdshaderinc", ".glsl"), _GODOT_TEXT),
    ".cfg": re.compile(rf"^script\s*={_PATH}", re.MULTILINE),
    ".gdextension": re.compile(_PATH),
    ".fnt": re.compile(rf"\bfile={_PATH}"),
    ".gltf": _URI,
    ".obj": re.compile(r"^mtllib[ \t]+(?P<path>[^\r\n]*\S)", re.MULTILINE),
    ".mtl": re.compile(r"^[ \t]*(?:map_\w+|bump)[ \t]+(?:-\w+ \S+ )*(?P<path>[^\r\n]*\S)", re.MULTILINE),
}
_EXPORT_FILTER = re.compile(r'^\w+_filters?="([^"\n]*)"', re.MULTILINE)
_FILTER_ITEM = re.compile(r"[^,\s][^,]*")
_GLB_HEADER = struct.Struct("<4sIII4s")


class FilePaths:
    def __init__(self, draft: Draft, moves: dict[str, str]) -> None:
        """`moves` has the new path of each file and folder that moves."""
        self._draft = draft
        self._moves = moves
        self._files = draft.versions.keys() | {path for path in moves if "." in posixpath.basename(path)}
        self._folders = {folder for path in draft.versions for folder in folders_of(path)}
        self._files -= self._folders

    def edits(self, file: str) -> Iterator[Edit]:
        text = self._draft.text(file)
        for found in _ABSOLUTE.finditer(text):
            if (path := self._named_by(RES + found[1])) in self._moves:
                start = found.start()
                yield Edit(file, (start, start + len(path)), escaped(self._moves[path], text, start))
        if pattern := _RELATIVE.get(posixpath.splitext(file)[1].lower()):
            for found in pattern.finditer(text):
                if new := self._relative(found, file):
                    yield Edit(file, found.span("path"), escaped(new, text, found.start("path")))
        if file == PRESETS_FILE:
            yield from self._filter_edits(text)

    def glb(self, file: str) -> bytes | None:
        """A binary glTF with its relative paths rewritten, or None if it needs no change."""
        data = self._draft.read(file) or b""
        if len(data) < _GLB_HEADER.size or not data.startswith(b"glTF"):
            return None
        magic, version, _, length, kind = _GLB_HEADER.unpack_from(data)
        end = _GLB_HEADER.size + length
        old = data[_GLB_HEADER.size : end].decode(errors="surrogateescape")

        def rewritten(found: re.Match[str]) -> str:
            new = self._relative(found, file)
            return f'"uri":"{new}"' if new else found[0]

        if (new := _URI.sub(rewritten, old)) == old:
            return None
        chunk = new.rstrip(" ").encode(errors="surrogateescape")
        chunk += b" " * (-len(chunk) % 4)
        total = len(data) - length + len(chunk)
        return _GLB_HEADER.pack(magic, version, total, len(chunk), kind) + chunk + data[end:]

    def _named_by(self, text: str) -> str:
        """The longest file or folder that the text starts with."""
        for end in range(len(text), len(RES), -1):
            path = text[:end]
            is_file = path in self._files and _FILE_END.match(text, end)
            if is_file or (path in self._folders and _FOLDER_END.match(text, end)):
                return path
        return ""

    def _relative(self, found: re.Match[str], file: str) -> str | None:
        is_uri = found.re is _URI
        written = unquote(found["path"].replace("\\/", "/")) if is_uri else found["path"].replace("\\", "/")
        origin = PROJECT_FILE if found.groupdict().get("from_root") else file
        target = absolute_path(written, origin)
        if "://" in written or target not in self._files:
            return None
        origin, target = self._moves.get(origin, origin), self._moves.get(target, target)
        if absolute_path(written, origin) == target:
            return None
        new = posixpath.relpath(target.replace(RES, "/"), posixpath.dirname(origin.replace(RES, "/")))
        if written.startswith("./") and not new.startswith("../"):
            new = f"./{new}"
        return quote(new) if is_uri else new

    def _filter_edits(self, text: str) -> Iterator[Edit]:
        """An export filter may leave out the res://."""
        for filters in _EXPORT_FILTER.finditer(text):
            for item in _FILTER_ITEM.finditer(text, *filters.span(1)):
                if (path := self._named_by(RES + item[0])) in self._moves:
                    span = item.start(), item.start() + len(path) - len(RES)
                    yield Edit(PRESETS_FILE, span, self._moves[path].removeprefix(RES))


def with_path_moved(text: str, old: str, new: str) -> str:
    """For a text that is in no file. `old` is a file or a folder."""
    end = _FILE_END if posixpath.splitext(old)[1] else _FOLDER_END
    return re.sub(re.escape(old) + end.pattern, lambda _: new, text)


def folders_of(path: str) -> Iterator[str]:
    """The folders that hold a path, innermost first, without the project's own."""
    while "/" in path.removeprefix(RES):
        path = path.rpartition("/")[0]
        yield path
