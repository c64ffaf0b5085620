"""What the user asked for."""

from datetime import datetime
from typing import Literal

from idpcs.records.base import Record


class Selection(Record):
    """What the editor showed when the intent was typed."""

    scene: str | None = None
    nodes: list[str] = []
    """Paths from the scene's root; "." is the root."""


class Intent(Record):
    format: Literal[1] = 1
    id: str
    created_at: datetime
    statement: str
    selection: Selection = Selection()
    comments: list[str] = []
    """What the user said when asking for each revision, oldest first."""
