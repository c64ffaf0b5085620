"""Writes several files all or not at all, through a crash too."""

import contextlib
import os
from collections.abc import Callable, Collection
from pathlib import Path

from idpcs.formats.moves import find_moves
from idpcs.ledger.change import Digests, State
from idpcs.ledger.snapshots import Snapshots
from idpcs.records.base import Record
from idpcs.records.errors import MovedOnError, RefusedError
from idpcs.system.files import Contents, digest_or_none, read_or_none, replace_file
from idpcs.system.project import RES, Project

_SECOND_NS = 1_000_000_000
_NUDGE_NS = 2_000_000


class Entry(Record):
    change: str
    state: State
    """Once the change is stored in this state, the write counts as done."""
    before: Digests
    after: Digests
    new_folders: list[str]


class Journal:
    def __init__(self, project: Project, snapshots: Snapshots, file: Path) -> None:
        self._project = project
        self._snapshots = snapshots
        self._file = file

    def require(self, contents: Contents) -> None:
        if moved := [path for path, data in contents.items() if self._project.read(path) != data]:
            raise MovedOnError(
                f"{', '.join(moved)} changed in the meantime, so nothing was written. "
                "Rolling back takes out an applied change and keeps later edits.",
                files=moved,
            )

    def write(
        self,
        change: str,
        state: State,
        before: Contents,
        after: Contents,
        *,
        commit: Callable[[list[str]], object],
        keep_time: Collection[str] = (),
    ) -> None:
        """`commit` gets the folders that were created, and stores the change in its new state.

        A moved file stays executable, and keeps its time if its old path is in `keep_time`.
        """
        self.require(before)
        entry = Entry(
            change=change,
            state=state,
            before=self._snapshots.store(before),
            after=self._snapshots.store(after),
            new_folders=self._missing_folders(after),
        )
        replace_file(self._file, entry.model_dump_json().encode())
        try:
            sources = {new: old for old, new in find_moves(before, after).items()}
            # Deletions come last, so that a moved file is never missing under both names.
            for path in sorted(after, key=lambda path: after[path] is None):
                source = sources.get(path, path)
                self._put(path, after[path], source, keep_time=source in keep_time)
            commit(entry.new_folders)
        except OSError as error:
            self._take_back(entry)
            self._file.unlink()
            raise RefusedError(f"A file could not be written, so nothing was changed: {error}") from error
        self._file.unlink()

    def recover(self, state_of: Callable[[str], State]) -> None:
        """Takes back a write that a crash cut short."""
        if text := read_or_none(self._file):
            entry = Entry.model_validate_json(text)
            if state_of(entry.change) != entry.state:
                self._take_back(entry)
            self._file.unlink()

    def remove_if_empty(self, folders: list[str]) -> None:
        for folder in sorted(folders, reverse=True):
            with contextlib.suppress(OSError):
                self._project.file(folder).rmdir()

    def _take_back(self, entry: Entry) -> None:
        """A file that holds anything but what was written is the user's, and stays."""
        for path, data in self._snapshots.load(entry.before).items():
            if digest_or_none(self._project.read(path)) == entry.after[path] != entry.before[path]:
                self._put(path, data, path, keep_time=False)
        self.remove_if_empty(entry.new_folders)

    def _missing_folders(self, contents: Contents) -> list[str]:
        files = (self._project.file(path) for path, data in contents.items() if data is not None)
        missing = {folder for file in files for folder in file.parents if not folder.exists()}
        return sorted(RES + folder.relative_to(self._project.root).as_posix() for folder in missing)

    def _put(self, path: str, data: bytes | None, source: str, *, keep_time: bool) -> None:
        file, source_file = self._project.file(path), self._project.file(source)
        if file.exists() and not file.stat().st_mode & 0o200:
            raise PermissionError(f"{path} is read-only.")
        if data is None:
            file.unlink(missing_ok=True)
            return
        earlier = source_file.stat().st_mtime_ns if keep_time and source_file.exists() else None
        replace_file(file, data, mode=0o777 if os.access(source_file, os.X_OK) else 0o666)
        if earlier is not None:
            # Godot compares whole seconds, and would report an outside edit. Git sees the fraction change.
            nudged = earlier - earlier % _SECOND_NS + (earlier + _NUDGE_NS) % _SECOND_NS
            os.utime(file, ns=(nudged, nudged))
