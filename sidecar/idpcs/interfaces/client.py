"""Reaches a project's sidecar, and starts it if it is not running."""

import contextlib
import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import idpcs
from idpcs.records import errors
from idpcs.records.errors import IdpcsError, SetupError
from idpcs.system.files import read_or_none
from idpcs.system.workspace import Workspace

LARGEST_MESSAGE = 16 * 2**20

# Godot names files in UTF-8 whatever the locale is.
_SERVE = (sys.executable, "-P", "-X", "utf8", "-m", "idpcs", "serve", "--json")
_START_SECONDS = 60
_POLL_SECONDS = 0.02
_DETACHED_ON_WINDOWS = 0x08000200  # CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP

View = dict[str, Any]


def error_object(error: IdpcsError) -> View:
    return {"kind": error.kind, "message": str(error), **error.details}


def error_from(kind: str, message: str, **details: Any) -> IdpcsError:
    kinds = {type_.kind: type_ for type_ in vars(errors).values() if hasattr(type_, "exit_status")}
    error: IdpcsError = kinds.get(kind, IdpcsError)(message, **details)
    return error


class Client:
    """It imports websockets late, since some commands need no sidecar."""

    def __init__(self, address: View) -> None:
        from websockets.sync.client import connect

        self.address = address
        self.on_update: Callable[[View], None] = lambda change: None
        self._numbers = itertools.count(1)
        self._cleanup = contextlib.ExitStack()
        connection = connect(
            f"ws://127.0.0.1:{address['port']}",
            additional_headers={"Authorization": f"Bearer {address['token']}"},
            proxy=None,
            compression=None,
            ping_interval=None,
            max_size=None,
            max_queue=None,
        )
        self._connection = self._cleanup.enter_context(connection)

    @classmethod
    def if_running(cls, workspace: Workspace) -> "Client | None":
        from websockets.exceptions import WebSocketException

        if address := read_or_none(workspace.address_file):
            with contextlib.suppress(OSError, WebSocketException):
                return cls(json.loads(address))
        return None

    @classmethod
    def reach(cls, workspace: Workspace) -> "Client":
        client = cls.if_running(workspace)
        if client and client.address["version"] == idpcs.__version__:
            return client
        if client:
            client.stop()
        from filelock import FileLock  # Slow to import, and only needed to start one.

        workspace.address_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(workspace.address_file.with_suffix(".start")):
            return cls.if_running(workspace) or cls._start(workspace)

    def call(self, method: str, **parameters: Any) -> View:
        from websockets.exceptions import ConnectionClosed

        number = next(self._numbers)
        try:
            self._connection.send(
                json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": parameters})
            )
            while (message := json.loads(self._connection.recv())).get("id") != number:
                if message.get("method") == "change.updated":
                    self.on_update(message["params"])
        except ConnectionClosed as error:
            raise SetupError(
                "The sidecar stopped before it answered. `idpcs intent list` shows where things stand."
            ) from error
        if "error" in message:
            raise error_from(message=message["error"]["message"], **message["error"]["data"])
        result: View = message["result"]
        return result

    def stop(self) -> None:
        """Returns when the sidecar has ended its work and hung up."""
        from websockets.exceptions import ConnectionClosed

        with contextlib.suppress(SetupError, ConnectionClosed):
            self.call("sidecar.stop")
            for _ in self._connection:
                pass

    def close(self) -> None:
        self._cleanup.close()

    @classmethod
    def _start(cls, workspace: Workspace) -> "Client":
        log_file = workspace.address_file.with_suffix(".log")
        with log_file.open("wb") as log:
            process = subprocess.Popen(
                [*_SERVE, "--project", str(workspace.project.root)],
                cwd=log_file.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=_DETACHED_ON_WINDOWS if sys.platform == "win32" else 0,
            )
        deadline = time.monotonic() + _START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            if client := cls.if_running(workspace):
                return client
            time.sleep(_POLL_SECONDS)
        process.kill()
        last_line = (log_file.read_text(encoding="utf-8", errors="replace").splitlines() or [""])[-1]
        if last_line.startswith('{"error"'):
            raise error_from(**json.loads(last_line)["error"])
        raise SetupError(f"The sidecar did not start. {last_line} Its log is {log_file}.")
