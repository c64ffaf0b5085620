"""Reading, hashing and replacing files."""

import hashlib
import os
import secrets
import shutil
from pathlib import Path

Contents = dict[str, bytes | None]
"""File contents by res:// path. None stands for a file that does not exist."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_or_none(data: bytes | None) -> str | None:
    return None if data is None else digest(data)


def read_or_none(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def replace_file(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Writes durably and atomically. An existing file keeps its permissions; a new one gets `mode`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".idpcs-{secrets.token_hex(4)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
