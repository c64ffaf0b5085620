"""One attempt at an intent, from its plan to its fate."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from idpcs.operations.plan import Plan
from idpcs.records.base import Record, new_id, now
from idpcs.records.evidence import Evidence
from idpcs.records.intent import Intent
from idpcs.records.risk import Risk

State = Literal[
    "planning",
    "rehearsing",
    "asking",
    "review",
    "applied",
    "undone",
    "kept",
    "rolled_back",
    "rejected",
    "revised",
    "cancelled",
    "failed",
]
Digests = dict[str, str | None]
"""Snapshot digests by res:// path. None stands for a file that does not exist."""


class Change(Record):
    format: Literal[1] = 1
    id: str = Field(default_factory=lambda: new_id("CHG"))
    created_at: datetime = Field(default_factory=now)
    intent: Intent
    request: str | None = None
    state: State = "planning"
    progress: str = ""
    message: str = ""
    error: str | None = None
    candidates: list[str] = Field(default_factory=list)
    code: dict[str, str] = Field(default_factory=dict)
    """While asking: the new code that would run with no sandbox, by path."""
    tokens: int = 0
    dollars: float | None = None

    plan: Plan | None = None
    risk: Risk | None = None
    risk_reasons: list[str] = Field(default_factory=list)
    evidence: Evidence | None = None
    before: Digests = Field(default_factory=dict)
    after: Digests = Field(default_factory=dict)
    """Once applied, these two also hold the change's records in the ledger."""
    project_before: str = ""
    project_after: str = ""
    """Fingerprints of the whole project as it was verified."""
    reloads: list[str] = Field(default_factory=list)

    human_review: Literal["approved", "none"] = "none"
    neighbours: dict[str, str] = Field(default_factory=dict)
    """The versions, when it was applied, of the files that use its files or are used by them."""
    new_folders: list[str] = Field(default_factory=list)
    commit: str | None = None
    branch: str | None = None
