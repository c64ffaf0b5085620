"""Changes to git's index, made on a copy so that a failure leaves the real one alone."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from idpcs.adapters.git.command import GitCommand, join_records
from idpcs.records.errors import RefusedError


class Entry(NamedTuple):
    mode: str
    blob: str


Entries = dict[str, Entry]
"""By path from the top of the repository."""

Updates = dict[str, Entry | None]


def index_entries(git: GitCommand) -> Entries:
    entries = {}
    for record in git.records("ls-files", "--stage", "-z"):
        details, name = record.split("\t", 1)
        mode, blob, _ = details.split()
        entries[name] = Entry(mode, blob)
    return entries


def tree_entries(git: GitCommand, commit: str | None) -> Entries:
    entries = {}
    for record in git.records("ls-tree", "-r", "-z", commit) if commit else []:
        details, name = record.split("\t", 1)
        mode, _, blob = details.split()
        entries[name] = Entry(mode, blob)
    return entries


class DraftIndex:
    def __init__(self, git: GitCommand, file: Path) -> None:
        self.file = file
        self.git = git.with_environment(GIT_INDEX_FILE=str(file))

    def update(self, updates: Updates) -> None:
        before = index_entries(self.git)
        removed = [
            f"0 {before[name].blob}\t{name}"
            for name, entry in updates.items()
            if not entry and name in before
        ]
        written = [f"{entry.mode} {entry.blob}\t{name}" for name, entry in updates.items() if entry]
        self.git.run("update-index", "-z", "--index-info", stdin=join_records(removed + written))
        # Git skips a name that it forbids, and drops a file that is in the way of a folder, without failing.
        wanted, after = before | updates, index_entries(self.git)
        if wrong := sorted(name for name, entry in wanted.items() if after.get(name) != entry):
            raise RefusedError(
                f"Git forbids the name, or it is both a file and a folder: {', '.join(wrong)}."
            )
        self.git.attempt("update-index", "-q", "--refresh")


@contextmanager
def draft_index(git: GitCommand) -> Iterator[DraftIndex]:
    """A copy of the index, beside it so that it can replace it in one step."""
    index = git.internal_path("index")
    with tempfile.TemporaryDirectory(prefix="idpcs-", dir=index.parent) as folder:
        draft = DraftIndex(git, Path(folder) / "index")
        if index.exists():
            shutil.copy2(index, draft.file)  # Git compares the index's own time with those of its entries.
        yield draft


@contextmanager
def locked_index(git: GitCommand) -> Iterator[Path]:
    """Keeps other git commands from writing the index, in the way that they do."""
    index = git.internal_path("index")
    lock = index.with_name(f"{index.name}.lock")
    try:
        lock.touch(exist_ok=False)
    except FileExistsError:
        raise RefusedError(
            f"Git's index is locked. Let the other git command finish or, if none is running, delete {lock}."
        ) from None
    except OSError as error:
        raise RefusedError(f"Can't write to the repository: {error}") from error
    try:
        yield index
    finally:
        lock.unlink(missing_ok=True)
