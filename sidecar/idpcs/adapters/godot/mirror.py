"""The stage's copy of the project's files."""

import os
import shutil
from pathlib import Path

from pydantic import ValidationError

from idpcs.graph.readers import subject_of
from idpcs.records.base import Record
from idpcs.system.file_index import Stamp, Versions, stamp, version_of
from idpcs.system.files import Contents, read_or_none, replace_file
from idpcs.system.project import COMPANIONS, RES, Project

_ENGINE_FOLDER = ".godot"
_REUSED_CACHES = ("imported", "uid_cache.bin", "global_script_class_cache.cfg", "extension_list.cfg")
_DIFFED = (".tscn", ".tres", ".godot")


class _State(Record):
    copies: dict[str, tuple[str, Stamp]] = {}
    """Each file's version, and the stamp that its copy had when it was made."""
    generated: set[str] = set()
    """What the engine made from the project's own files, such as translations."""


class Mirror:
    def __init__(self, project: Project, folder: Path, state_file: Path) -> None:
        self.folder = folder
        self._project = project
        self._state_file = state_file
        self._generated_for_overlay: set[str] = set()
        try:
            self._state = _State.model_validate_json(read_or_none(state_file) or b"")
        except ValidationError:
            self._state = _State()

    def file(self, path: str) -> Path:
        return self.folder / path.removeprefix(RES)

    def read(self, path: str) -> bytes | None:
        """None also for a link, which code on the stage could have aimed at a private file."""
        file = self.file(path)
        return read_or_none(file) if file.resolve().is_relative_to(self.folder.resolve()) else None

    def sync(self, versions: Versions, overlay: Contents) -> Contents:
        """Makes the copy equal the project with `overlay` on top.

        Returns the paths that changed, with the earlier text of scenes, resources and settings.
        """
        self._reuse_import_cache()
        wanted = with_overlay(versions, overlay)
        if not overlay:
            self._generated_for_overlay.clear()
        present = self._list()
        changed: Contents = {}
        for path in present.keys() - wanted.keys():
            if path in overlay or not self._is_generated(path, wanted):
                changed[path] = self._earlier(path)
                self._remove(path)
        for path, version in wanted.items():
            held_version, held_stamp = self._state.copies.get(path, (None, None))
            # The engine may upgrade a companion; putting the old one back would start the import again.
            is_intact = path in present and (present[path] == held_stamp or path.endswith(COMPANIONS))
            if held_version != version or not is_intact:
                changed[path] = self._earlier(path)
                self._write(path, version, overlay.get(path))
        return changed

    def adopt_generated(self, *, for_overlay: bool) -> None:
        """Call after the engine has imported, and before any game has run."""
        extra = self._list().keys() - self._state.copies.keys()
        (self._generated_for_overlay if for_overlay else self._state.generated).update(extra)

    def save_state(self) -> None:
        replace_file(self._state_file, self._state.model_dump_json().encode())

    def _is_generated(self, path: str, wanted: Versions) -> bool:
        generated = self._state.generated
        if path in self._state.copies:
            return False
        if path.endswith(COMPANIONS):
            return (source := subject_of(path)) in wanted or source in generated
        return path in generated or path in self._generated_for_overlay

    def _earlier(self, path: str) -> bytes | None:
        return self.read(path) if path.endswith(_DIFFED) else None

    def _write(self, path: str, version: str, data: bytes | None) -> None:
        file = self.file(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir():
            shutil.rmtree(file)
        file.unlink(missing_ok=True)
        if data is not None:
            file.write_bytes(data)
        else:
            source = self._project.root / path.removeprefix(RES)
            try:
                # Keeping the time keeps the import cache valid. A read-only mode is not kept.
                status = source.stat()
                shutil.copyfile(source, file)
                os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
            except FileNotFoundError:
                return  # Deleted since the scan; the next scan will agree.
        self._state.copies[path] = version, stamp(file.stat())

    def _remove(self, path: str) -> None:
        file = self.file(path)
        file.unlink()
        self._state.copies.pop(path, None)
        self._state.generated.discard(path)
        for folder in file.parents:
            if folder == self.folder or any(folder.iterdir()):
                break
            folder.rmdir()

    def _list(self) -> dict[str, Stamp]:
        """Removes links on the way, so that a write can't be led out of the stage."""
        found = {}
        pending = [(str(self.folder), RES)]
        while pending:
            folder, prefix = pending.pop()
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.is_symlink():
                        Path(entry.path).unlink()
                    elif entry.is_file():
                        found[prefix + entry.name] = stamp(entry.stat())
                    elif entry.is_dir() and prefix + entry.name != RES + _ENGINE_FOLDER:
                        pending.append((entry.path, f"{prefix}{entry.name}/"))
        return found

    def _reuse_import_cache(self) -> None:
        source, target = self._project.root / _ENGINE_FOLDER, self.folder / _ENGINE_FOLDER
        if target.exists():
            return
        (target / "editor").mkdir(parents=True)
        for cache in [*(source / name for name in _REUSED_CACHES), *source.glob("editor/filesystem_cache*")]:
            if cache.is_dir():
                shutil.copytree(cache, target / cache.relative_to(source))
            elif cache.is_file():
                shutil.copy2(cache, target / cache.relative_to(source))


def with_overlay(versions: Versions, overlay: Contents) -> Versions:
    kept = {path: version for path, version in versions.items() if path not in overlay}
    return kept | {path: version_of(data) for path, data in overlay.items() if data is not None}
