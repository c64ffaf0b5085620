"""A Godot project's folder, and the paths inside it."""

from dataclasses import dataclass
from pathlib import Path

from idpcs.records.errors import InputError
from idpcs.system.files import read_or_none

RES = "res://"
PROJECT_FILE = "res://project.godot"
ADDON_FOLDER = "res://addons/idpcs/"
LEDGER_FOLDER = "res://.idpcs/"
COMPANIONS = (".uid", ".import")
"""The engine keeps these beside a source file."""


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def find(cls, start: Path) -> "Project":
        """The project that holds `start`, or else the only one up to two folders below it."""
        start = start.resolve()
        if not start.exists():
            raise InputError(f"{start} does not exist.")
        for folder in (start, *start.parents):
            if (folder / "project.godot").is_file():
                return cls(folder)
        for pattern in ("[!.]*/project.godot", "[!.]*/[!.]*/project.godot"):
            below = sorted(file.parent for file in start.glob(pattern))
            if len(below) == 1:
                return cls(below[0].resolve())
            if below:
                raise InputError(
                    f"{start} holds several Godot projects. Choose one with --project.",
                    candidates=[str(folder) for folder in below],
                )
        raise InputError(f"There is no project.godot in or around {start}. Name the project with --project.")

    def file(self, path: str) -> Path:
        """Where a res:// path is on disk. Refuses one that leads out of the project."""
        file = (self.root / path.removeprefix(RES)).resolve()
        if not file.is_relative_to(self.root):
            raise InputError(f"{path} leads out of the project.")
        return file

    def read(self, path: str) -> bytes | None:
        file = self.file(path)
        if file.is_dir():
            raise InputError(f"{path} is a folder.")
        return read_or_none(file)
