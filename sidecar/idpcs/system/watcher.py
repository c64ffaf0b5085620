"""Tells which of a project's files may have changed."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from watchdog import events

from idpcs.system.file_index import is_hidden
from idpcs.system.project import RES

Edits = set[str] | None
"""res:// paths. None stands for any file."""

_QUIET_SECONDS = 0.008
"""Longer than the gaps within one save."""
_LONGEST_BURST_SECONDS = 0.3

logger = logging.getLogger(__name__)


class Watch(Protocol):
    def cover(self) -> None:
        """Makes sure that every folder is watched, or raises OSError."""

    def flush(self) -> Edits:
        """Returns when all earlier changes are reported, with the paths that it can't vouch for."""

    def close(self) -> None: ...


Report = Callable[[str | None], None]


class ObserverWatch(events.FileSystemEventHandler):
    """For any system. An event may come late, and nothing tells whether one is on its way."""

    def __init__(self, root: Path, scratch: Path, report: Report) -> None:
        from watchdog.observers import Observer

        self._root = root
        self._report = report
        self._observer = Observer()

    def cover(self) -> None:
        if not self._observer.is_alive():
            self._observer.schedule(self, self._root, recursive=True)
            self._observer.start()

    def flush(self) -> Edits:
        return None

    def close(self) -> None:
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(
            event, events.FileOpenedEvent | events.FileClosedNoWriteEvent | events.DirModifiedEvent
        ):
            return
        if isinstance(event, events.EventsLostEvent):
            self._report(None)
        for path in filter(None, (event.src_path, event.dest_path)):
            names = Path(os.path.relpath(os.fsdecode(path), self._root)).parts
            if not any(map(is_hidden, names)):
                self._report(None if event.is_directory else RES + "/".join(names))


def best_watch(root: Path, scratch: Path, report: Report) -> Watch:
    if sys.platform != "linux":
        return ObserverWatch(root, scratch, report)
    from idpcs.system.ordered_watch import OrderedWatch

    return OrderedWatch(root, scratch, report)


class Watcher:
    """Call `take` and `close` from one thread at a time."""

    def __init__(
        self, root: Path, scratch: Path, make_watch: Callable[[Path, Path, Report], Watch] = best_watch
    ) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._edits: Edits = None
        self._is_pending = threading.Event()
        self._is_pending.set()
        self._last_event = 0.0
        self._watch: Watch | None = None
        try:
            self._watch = make_watch(root, scratch, self.report)
        except OSError as error:
            self._give_up(error)

    def report(self, path: str | None) -> None:
        with self._lock:
            if path is None:
                self._edits = None
            elif self._edits is not None:
                self._edits.add(path)
            self._last_event = time.monotonic()
            self._is_pending.set()

    def wait(self, poll_seconds: float) -> None:
        """Until something has changed and the writing has paused. With no watch, `poll_seconds` at most."""
        self._is_pending.wait(None if self._watch else poll_seconds)
        deadline = time.monotonic() + _LONGEST_BURST_SECONDS
        while (left := min(deadline, self._last_event + _QUIET_SECONDS) - time.monotonic()) > 0:
            time.sleep(left)

    def take(self, *, surely_all: bool) -> Edits:
        """What has changed since the last call. Without `surely_all`, only what has been reported so far."""
        doubtful: Edits = set() if self._watch else None
        if self._watch and surely_all:
            doubtful = self._watch.flush()
        with self._lock:
            edits, self._edits = self._edits, set()
            self._is_pending.clear()
        if edits is None or any(map(self._may_hold_more, edits)):
            self._cover()
            return None
        return None if doubtful is None else edits | doubtful

    def forget(self) -> None:
        """For a caller that could not use what it took: the next `take` names every file."""
        with self._lock:
            self._edits = None

    def close(self) -> None:
        watch, self._watch = self._watch, None
        if watch:
            watch.close()
        self._is_pending.set()

    def _may_hold_more(self, path: str) -> bool:
        file = self._root / path.removeprefix(RES)
        return file.is_symlink() or file.is_dir()

    def _cover(self) -> None:
        try:
            if self._watch:
                self._watch.cover()
        except FileNotFoundError:
            self.forget()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        """Watching a part is of no use, and the user's other programs need watches too."""
        logger.warning("The project is not watched (%s), so each query looks at every file.", error)
        self.close()
