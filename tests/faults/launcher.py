"""Starts the real sidecar with a fault that strikes at one step of a decision.

A step is a call that changes a file or starts a program, as Python's audit events report it. The sidecars
are forked from a process that has imported them, so a start costs little.
"""

import contextlib
import ctypes
import errno
import json
import multiprocessing
import os
import signal
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from idpcs.interfaces.server import serve_project
from idpcs.records.errors import IdpcsError
from idpcs.system.project import Project
from idpcs.system.workspace import Workspace
from tests.support.client import PlanClient
from tests.support.windowed import wait_for

_CHANGING = {"os.remove", "os.rmdir", "os.utime", "os.chmod", "os.link", "os.rename", "subprocess.Popen"}
_DECIDING = ("workflow/decisions.py", "workflow/reversals.py", "journal.py")
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__])


@dataclass(frozen=True)
class Fault:
    kind: str = "none"
    step: int = 0
    delay: float = 0
    """For `kill all`: how long after the step has begun."""


class _Shared(ctypes.Structure):
    _fields_ = (("steps", ctypes.c_int), ("victim", ctypes.c_int), ("place", ctypes.c_char * 1000))


def descendants(pid):
    found = []
    with contextlib.suppress(OSError):  # The process, or any of its threads, may end meanwhile.
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(OSError):
                for child in map(int, (thread / "children").read_text(encoding="ascii").split()):
                    found += [child, *descendants(child)]
    return found


def kill(*pids):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


class _Saboteur:
    def __init__(self, fault, folder, shared):
        self._fault, self._folder, self._shared = fault, folder, shared
        self._user = str(folder)
        self._own = threading.local()

    def hear(self, event, arguments):
        is_write = event == "open" and isinstance(arguments[0], str) and arguments[2] & os.O_ACCMODE
        is_new_folder = event == "os.mkdir" and not os.path.exists(arguments[0])  # noqa: PTH110
        if not (is_write or is_new_folder or event in _CHANGING) or getattr(self._own, "is_busy", False):
            return
        target = str(arguments[1 if event in ("os.rename", "os.link", "subprocess.Popen") else 0])
        is_engine_call = is_write and target.endswith("request.json")
        is_step = event == "subprocess.Popen" or not os.path.isabs(target) or target.startswith(self._user)  # noqa: PTH117
        if not (is_engine_call if self._fault.kind == "kill stage" else is_step and _is_deciding()):
            return
        self._shared.steps += 1
        step = self._fault.step
        if self._shared.steps == step or (self._fault.kind == "stays full" and self._shared.steps > step):
            self._shared.place = self._shared.place or f"{event} {target}"[-200:].encode()
            self._own.is_busy = True
            try:
                self._strike(Path(target))
            finally:
                self._own.is_busy = False

    def _strike(self, target):
        match self._fault.kind:
            case "kill":
                kill(os.getpid())
            case "kill all":  # Git too, in the middle of its work.
                threading.Timer(self._fault.delay, os.killpg, (os.getpid(), signal.SIGKILL)).start()
            case "kill stage":
                kill(*descendants(os.getpid()))
            case "kill editor" | "kill Blender":
                kill(self._shared.victim)
            case "full" | "stays full":
                with contextlib.suppress(OSError), (self._folder / "ballast").open("ab", buffering=0) as file:
                    disk = os.statvfs(self._folder)
                    os.posix_fallocate(file.fileno(), file.tell(), disk.f_bavail * disk.f_frsize)
            case "error":
                raise OSError(errno.EIO, os.strerror(errno.EIO))


def _is_deciding():
    frame = sys._getframe()
    while frame and not frame.f_code.co_filename.endswith(_DECIDING):
        frame = frame.f_back
    return frame is not None


def _serve(project, environment, fault, shared):
    os.setsid()
    os.environ.update(environment)
    sys.addaudithook(_Saboteur(fault, project.parent, shared).hear)
    with open(environment["FAULTS_LOG"], "ab") as log:  # noqa: PTH123
        os.dup2(log.fileno(), sys.stderr.fileno())
    with contextlib.suppress(IdpcsError):
        serve_project(Workspace(Project(project)))


class Launched:
    """A sidecar of that user. `client` is None if it ended as it started."""

    def __init__(self, user, fault, log, is_armed):
        self._shared = _FORKS.RawValue(_Shared, 0 if is_armed else -(10**9))
        addresses = user.folder / "data" / "idpcs" / "sidecars"
        for stale in addresses.glob("*.json"):
            stale.unlink()
        arguments = user.project, user.env | {"FAULTS_LOG": str(log)}, fault, self._shared
        self.process = _FORKS.Process(target=_serve, args=arguments)
        self.process.start()
        while not (found := list(addresses.glob("*.json"))) and self.process.is_alive():
            time.sleep(0.005)
        self.client = PlanClient(json.loads(found[0].read_bytes())) if found else None

    def arm(self, victim):
        """Steps count from now. `victim` is the process of the editor or of Blender."""
        self._shared.steps, self._shared.victim = 0, victim

    @property
    def steps(self):
        return self._shared.steps

    @property
    def place(self):
        """Where the fault struck. Empty if the work had fewer steps."""
        return self._shared.place.decode(errors="replace")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        others = descendants(self.process.pid) if self.process.is_alive() else []
        self.process.kill()
        self.process.join()
        kill(*others)
        wait_for(lambda: not _group_is_running(self.process.pid), "git to end")
        if self.client:
            self.client.close()


def _group_is_running(group):
    for file in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, its_group = file.read_bytes().rpartition(b")")[2].split()[:3]
            if int(its_group) == group and state != b"Z":
                return True
    return False
