"""A sidecar whose answers the test writes, for states that the real one reaches rarely or only briefly."""

import json
import queue
import shutil
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from idpcs import __version__
from tests.support.windowed import PATIENCE_SECONDS, wait_for

ADDONS = Path(__file__).parents[2] / "godot_addon/addons"
TOKEN = "scripted"
USUAL_ANSWERS = {
    "editor.attach": {"result": {}},
    "change.list": {"result": {"changes": []}},
    "command.complete": {"result": {"completions": []}},
    "intent.in_force": {"result": {"intents": []}},
}
_PROJECT = """config_version=5

[editor_plugins]

enabled=PackedStringArray("res://addons/idpcs/plugin.cfg")
"""
_SCENE = """[gd_scene format=3]

[node name="Main" type="Node2D"]

[node name="Player" type="Node2D" parent="."]

[node name="Hat" type="Node2D" parent="Player"]
position = Vector2(0, -8)
"""
# Stands in for `idpcs connect`: notes its arguments, then prints what it was given.
_CONNECT = """
import json, sys
with open(sys.argv[1], "a") as log:
    print(json.dumps(sys.argv[3:]), file=log)
print(sys.argv[2])
"""


def small_project(folder):
    shutil.copytree(ADDONS / "idpcs", folder / "addons/idpcs")
    (folder / "project.godot").write_text(_PROJECT, encoding="utf-8")
    (folder / "main.tscn").write_text(_SCENE, encoding="utf-8")
    constants = "".join(f"const C{line} := {line}\n" for line in range(2, 61))
    (folder / "player.gd").write_text("extends Node2D\n" + constants, encoding="utf-8")
    (folder / "design.md").write_text("# Design\n\nIntro.\n\n## Double jump\n", encoding="utf-8")
    return folder


def user_folders(home):
    return {"HOME": str(home)} | {
        f"XDG_{kind.upper()}_HOME": str(home / kind) for kind in ("config", "data", "cache")
    }


class ScriptedSidecar:
    def __init__(self, home):
        self.port = None
        self.requests = []
        self.answers = dict(USUAL_ANSWERS)
        """By method: the reply's `result` or `error`. Any other request is left waiting."""
        self.launcher = home / f"config/idpcs/launchers/{__version__}.json"
        self._launch_log = home / "launches"
        self._replies = queue.Queue()
        self._client = None

    def record_launcher(self, **printed):
        printed = json.dumps({"port": self.port, "token": TOKEN, "version": __version__} | printed)
        command = [sys.executable, "-I", "-c", _CONNECT, str(self._launch_log), printed]
        self.launcher.parent.mkdir(parents=True, exist_ok=True)
        self.launcher.write_text(json.dumps({"command": command}), encoding="utf-8")

    def launches(self):
        """The arguments of each launch so far."""
        log = self._launch_log.read_text(encoding="utf-8") if self._launch_log.exists() else ""
        return [json.loads(line) for line in log.splitlines()]

    def asked(self, method):
        return [request["params"] for request in self.requests if request["method"] == method]

    def take(self, method):
        """Waits for a request, forgets it and returns its parameters."""
        request = wait_for(lambda: next((r for r in self.requests if r["method"] == method), None), method)
        self.requests.remove(request)
        return request["params"]

    def answer(self, method, wanted, **reply):
        """Answers a request that was left waiting: the one whose parameters include `wanted`."""

        def matches(request):
            return request["method"] == method and wanted.items() <= request["params"].items()

        request = wait_for(lambda: next(filter(matches, self.requests), None), f"{method} {wanted}")
        self.requests.remove(request)
        self.send(id=request["id"], **reply)

    def send(self, **message):
        self._client.send(json.dumps({"jsonrpc": "2.0", **message}))

    def call(self, method, params):
        self.send(id=7, method=method, params=params)
        return self._replies.get(timeout=PATIENCE_SECONDS)

    def drop(self):
        self._client.close()

    def talk(self, client):
        self._client = client
        with suppress(ConnectionClosed):
            for text in client:
                message = json.loads(text)
                if "method" not in message:
                    self._replies.put(message)
                    continue
                if answer := self.answers.get(message["method"]):
                    self.send(id=message["id"], **answer)
                self.requests.append(message)


def _check_token(connection, request):
    if request.headers.get("Authorization") != f"Bearer {TOKEN}" or "Origin" in request.headers:
        return connection.respond(401, "")
    return None


@contextmanager
def scripted_sidecar(home):
    sidecar = ScriptedSidecar(home)
    options = {"process_request": _check_token, "max_size": None, "ping_interval": None}
    with serve(sidecar.talk, "127.0.0.1", 0, **options) as server:
        sidecar.port = server.socket.getsockname()[1]
        sidecar.record_launcher()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield sidecar
