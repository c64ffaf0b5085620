"""What a model may see of the project."""

import re
from pathlib import PurePosixPath

from idpcs.gateway.client import WITHHELD
from idpcs.operations.base import normalise_path
from idpcs.planner.nearest import did_you_mean
from idpcs.planner.workbench import Workbench
from idpcs.records.errors import InputError
from idpcs.system.project import ADDON_FOLDER

_LARGEST_BYTES = 8_000_000
_PRIVATE = re.compile(
    r"(^|/)\."
    r"|\.(env|gdkey|jks|key|keystore|mobileprovision|p8|p12|pem|pfx|ppk)$"
    r"|(^|/)(export_presets\.cfg|google-services\.json|googleservice-info\.plist|id_(rsa|ecdsa|ed25519))"
    # A script or scene with such a name is part of the game: secret_door.gd.
    r"|(credential|secret|password|api_?key|service.?account)[^/.]*(\.(cfg|ini|json|toml|txt|ya?ml))?$",
    re.IGNORECASE,
)
_SECRET = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=:,\\-]*"
    r"|\b(sk-[\w-]{20,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|AKIA[0-9A-Z]{16}|AIza[\w-]{35}|xox[abp]-[\w-]{20,})",
    re.ASCII,
)
_TEXT_SUFFIXES = frozenset(
    {".cfg", ".cs", ".csv", ".dialogue", ".gd", ".gdshader", ".gdshaderinc", ".godot", ".json", ".md"}
    | {".po", ".tres", ".tscn", ".txt", ".yaml", ".yml"}
)


def withhold_secrets(text: str) -> str:
    """For keys that sit in ordinary files."""
    return _SECRET.sub(WITHHELD, text)


def listed_files(bench: Workbench) -> list[str]:
    """Without our own add-on, which would only be noise."""
    return [
        path for path in bench.graph.files() if not (path.startswith(ADDON_FOLDER) or _PRIVATE.search(path))
    ]


def is_source(path: str) -> bool:
    return PurePosixPath(path).suffix in _TEXT_SUFFIXES


def existing_path(bench: Workbench, given: str) -> str:
    """The res:// path of a file that a model may read."""
    try:
        path = normalise_path(bench.graph.resolve(given) or given)
    except ValueError as error:
        raise InputError(f"{error}.") from error
    file = bench.project.file(path)
    # The second test is for links to such files.
    if _PRIVATE.search(path) or _PRIVATE.search(file.relative_to(bench.project.root).as_posix()):
        raise InputError(f"{path} is hidden or may hold credentials, and is not shown.")
    try:
        if file.is_file():
            return path
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    raise InputError(f"{path} is not a file.{did_you_mean(path, listed_files(bench))}")


def read_text(bench: Workbench, given: str) -> str:
    path = existing_path(bench, given)
    file = bench.project.file(path)
    try:
        if file.stat().st_size > _LARGEST_BYTES:
            raise InputError(f"{path} is too large to read.")
        return withhold_secrets(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not a UTF-8 text file.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
