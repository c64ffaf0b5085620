"""An append-only log of who asked for what, and what came of it."""

import json
import threading
from pathlib import Path
from typing import Any

from idpcs.records.base import now
from idpcs.system.files import read_or_none


class AuditLog:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()

    def record(self, actor: str, action: str, change: str | None, outcome: str) -> None:
        event = {
            "at": now().isoformat(),
            "actor": actor,
            "action": action,
            "change": change,
            "outcome": outcome,
        }
        with self._lock, self._file.open("a", encoding="utf-8") as log:
            log.write(json.dumps(event) + "\n")

    def latest(self, limit: int) -> list[dict[str, Any]]:
        with self._lock:
            lines = (read_or_none(self._file) or b"").splitlines()
        return [json.loads(line) for line in lines[-limit:] if line.endswith(b"}")]
