"""Where a game runs: the stage, or a copy of what it shows."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from idpcs.adapters.godot.engine import Engine
from idpcs.system.cancel import Cancellation


class Venue(Protocol):
    folder: Path
    """Holds the project's copy, in `project`."""
    cancellation: Cancellation

    def engine(self) -> Engine: ...


@dataclass
class StageCopy:
    """A game that runs here needs no turn on the stage, and does not see the stage change."""

    folder: Path
    cancellation: Cancellation
    chosen_engine: Engine

    @classmethod
    def of(cls, stage: Venue, folder: Path, cancellation: Cancellation) -> "StageCopy":
        """Call during a turn. What `folder` holds from an earlier copy is not copied again."""
        (folder / "project").mkdir(parents=True, exist_ok=True)
        _copy_changes(stage.folder / "project", folder / "project")
        return cls(folder, cancellation, stage.engine())

    def engine(self) -> Engine:
        return self.chosen_engine


def _copy_changes(source: Path, target: Path) -> None:
    """Follows no link on either side, since a game could have aimed it anywhere."""
    if target.is_symlink() or not target.is_dir():
        target.unlink(missing_ok=True)
        target.mkdir()
    wanted = {name: entry for name, entry in _entries(source).items() if not entry.is_symlink()}
    held = _entries(target)
    for name, entry in list(held.items()):
        if name not in wanted or _state(entry) != _state(wanted[name]):
            shutil.rmtree(entry) if entry.is_dir(follow_symlinks=False) else Path(entry).unlink()
            del held[name]
    for name, entry in wanted.items():
        if entry.is_dir():
            _copy_changes(Path(entry), target / name)
        elif entry.is_file() and name not in held:
            shutil.copy2(entry, target / name)


def _entries(folder: Path) -> dict[str, os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return {entry.name: entry for entry in entries}


def _state(entry: os.DirEntry[str]) -> object:
    status = entry.stat(follow_symlinks=False)
    return entry.is_dir(follow_symlinks=False) or (status.st_mode, status.st_size, status.st_mtime_ns)
