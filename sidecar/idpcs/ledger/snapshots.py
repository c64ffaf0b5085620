"""File contents by digest, outside the project and its repository."""

from pathlib import Path

from idpcs.ledger.change import Digests
from idpcs.records.errors import RefusedError
from idpcs.system.files import Contents, digest, digest_or_none, read_or_none, replace_file


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def store(self, contents: Contents) -> Digests:
        for data in contents.values():
            if data is not None and not (file := self._folder / digest(data)).exists():
                replace_file(file, data)
        return {path: digest_or_none(data) for path, data in contents.items()}

    def load(self, digests: Digests) -> Contents:
        contents = {
            path: read_or_none(self._folder / name) if name else None for path, name in digests.items()
        }
        for path, data in contents.items():
            if digest_or_none(data) != digests[path]:
                raise RefusedError(f"The snapshot of {path} in {self._folder} is missing or damaged.")
        return contents
