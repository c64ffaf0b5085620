"""Godot's release page, on loopback."""

import hashlib
import io
import platform
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

from idpcs.adapters.godot import download

LINUX = f"Godot_v{download.RELEASE}_linux.x86_64"
SUMS = "SHA512-SUMS.txt"
PROGRAM = b"the engine"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix(f"/{download.RELEASE}/")
        if name not in self.server.files:
            self.send_error(404)
            return
        data = self.server.files[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[:10] if name in self.server.truncated else data)


class ReleaseServer(HTTPServer):
    def __init__(self, engines):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.engines = engines
        self.files = {}
        self.truncated = set()

    def publish(self, archive, program):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as zipped:
            zipped.writestr(program, PROGRAM)
        checksum = hashlib.sha512(data.getvalue()).hexdigest()
        self.files = {archive: data.getvalue(), SUMS: f"00  {archive}.sig\n{checksum}  {archive}\n".encode()}


def serve_release(data_folder, monkeypatch):
    """The body of a fixture: a good release for a machine that passes for 64-bit Linux."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "data_folder", lambda: data_folder)
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    with ReleaseServer(data_folder / "engines") as server:
        server.publish(f"{LINUX}.zip", LINUX)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
