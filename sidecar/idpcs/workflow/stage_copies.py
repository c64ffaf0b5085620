"""Lends copies of the stage, so that a long game holds up no rehearsal."""

import contextlib
import itertools
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path

from idpcs.ledger.change import Change, Digests
from idpcs.records.errors import InputError
from idpcs.system.cancel import Cancellation
from idpcs.system.files import Contents
from idpcs.system.project import LEDGER_FOLDER
from idpcs.verify.play.venue import StageCopy
from idpcs.workflow.parts import Parts


class StageCopies:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._folder = parts.workspace.cache / "stage-copies"
        self._lent: set[Path] = set()
        self._lock = threading.Lock()

    def files_of(self, change: Change, digests: Digests) -> Contents:
        if not change.evidence or not change.after:
            raise InputError(f"{change.id} has no rehearsed files.")
        of_game = {path: each for path, each in digests.items() if not path.startswith(LEDGER_FOLDER)}
        return self._parts.snapshots.load(of_game)

    @contextlib.contextmanager
    def lend(self, overlay: Contents, cancellation: Cancellation) -> Iterator[StageCopy]:
        """The project as it is now, with `overlay` on top. Only the copying takes a turn on the stage."""
        rehearsals = self._parts.rehearsals
        with self._lock:
            folders = (self._folder / str(number) for number in itertools.count())
            folder = next(folder for folder in folders if folder not in self._lent)
            self._lent.add(folder)
        try:
            # Cancelling a call to the stage would cost its warm editor.
            with rehearsals.turn(self._parts.closing):
                cancellation.check()
                rehearsals.stage.show(rehearsals.look(), overlay)
                copy = StageCopy.of(rehearsals.stage, folder, cancellation)
            yield copy
        finally:
            self._lent.remove(folder)

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
