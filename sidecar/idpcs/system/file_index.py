"""Which files a folder holds, and whether they have changed."""

import contextlib
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from idpcs.system.files import digest
from idpcs.system.project import RES

Versions = dict[str, str]
"""For each res:// path, a text that changes when the file's content does."""

Stamp = tuple[int, int, int, int]

# Hashing every large asset would make the first scan take minutes.
_LARGEST_HASHED_BYTES = 2_000_000


def stamp(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def version_of(data: bytes) -> str:
    """The version that a scan gives a file of ordinary size with this content."""
    return digest(data)


def fingerprint(versions: Versions) -> str:
    return digest(repr(sorted(versions.items())).encode())


def is_hidden(name: str) -> bool:
    return name.startswith(".") and name != ".gdignore"


def walk(
    folder: Path, prefix: str = RES, above: frozenset[Path] = frozenset()
) -> Iterator[tuple[str, Stamp]]:
    """Every file but hidden ones, as Godot sees them: links are followed, though not in circles."""
    real = folder.resolve()
    if real in above:
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if is_hidden(entry.name):
                continue
            try:
                if entry.is_dir():
                    yield from walk(Path(entry.path), f"{prefix}{entry.name}/", above | {real})
                elif entry.is_file():
                    yield prefix + entry.name, stamp(entry.stat())
            except FileNotFoundError:
                continue  # The editor's temporary files come and go.


class FileIndex:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.known: dict[str, tuple[Stamp, str]] = {}
        self.lock = threading.RLock()
        """Hold it to pass a scan on before a newer one can be."""

    def scan(self) -> Versions:
        """Reads only the files whose stamp has changed since the last scan."""
        with self.lock:
            found = {}
            for path, current in walk(self._root):
                known = self.known.get(path)
                try:
                    found[path] = known if known and known[0] == current else self._read(path, current)
                except FileNotFoundError:
                    continue
            self.known = found
            return {path: version for path, (_, version) in found.items()}

    def rescan(self, paths: Iterable[str]) -> Versions:
        """Looks at these files only, and takes the others to be as they were."""
        with self.lock:
            for path in paths:
                file = self._root / path.removeprefix(RES)
                self.known.pop(path, None)
                with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                    if file.is_file() and not any(map(is_hidden, path.removeprefix(RES).split("/"))):
                        self.known[path] = self._read(path, stamp(file.stat()))
            return {path: version for path, (_, version) in self.known.items()}

    def _read(self, path: str, current: Stamp) -> tuple[Stamp, str]:
        if current[0] > _LARGEST_HASHED_BYTES:
            return current, repr(current)
        return current, version_of((self._root / path.removeprefix(RES)).read_bytes())
