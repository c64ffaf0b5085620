"""Asks the user's own Godot what its classes offer."""

import functools
import json
import subprocess
import tempfile
from pathlib import Path

from idpcs.adapters.godot.engine import Engine
from idpcs.graph.engine_classes import ClassData
from idpcs.records.errors import EngineError
from idpcs.system.files import digest, replace_file
from idpcs.system.folders import cache_folder
from idpcs.system.sandbox import private_environment
from idpcs.system.workspace import Workspace

_DUMP_SECONDS = 120


def class_data(engine: Engine, workspace: Workspace) -> ClassData:
    """Godot is asked once for each build, outside any project."""
    file = cache_folder() / "engines" / f"{digest(f'{engine.program} {engine.version}'.encode())[:16]}.json"
    if not file.exists():
        replace_file(file, _dump(engine, workspace))
    return _load(file)


@functools.lru_cache(maxsize=2)
def _load(file: Path) -> ClassData:
    return ClassData.from_api(json.loads(file.read_bytes()))


def _dump(engine: Engine, workspace: Workspace) -> bytes:
    workspace.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=workspace.cache) as name:
        folder = Path(name)
        try:
            subprocess.run(
                engine.command(["--headless", "--path", name, "--dump-extension-api"], folder),
                env=private_environment(folder),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_DUMP_SECONDS,
            )
            return (folder / "extension_api.json").read_bytes()
        except (OSError, subprocess.TimeoutExpired) as error:
            raise EngineError(f"{engine.program} did not list its classes: {error}") from error
