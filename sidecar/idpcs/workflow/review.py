"""A change as clients show it. docs/protocol.md lists the fields."""

import dataclasses
import functools
from typing import Any

from idpcs.ledger.change import Change
from idpcs.ledger.shared import shared_intents
from idpcs.ledger.snapshots import Snapshots
from idpcs.system.project import LEDGER_FOLDER, Project
from idpcs.workflow.book import WORKING, Book, actions_of
from idpcs.workflow.diffs import file_diff
from idpcs.workflow.rehearsal import Rehearsals

View = dict[str, Any]


class Reviews:
    def __init__(self, project: Project, book: Book, snapshots: Snapshots, rehearsals: Rehearsals) -> None:
        self._project = project
        self._book = book
        self._snapshots = snapshots
        self._rehearsals = rehearsals
        # A change is shown again at every step of its progress.
        self._diff = functools.lru_cache(maxsize=256)(self._compute_diff)

    def view(self, change: Change) -> View:
        evidence = None if change.state in WORKING else change.evidence
        paths = [path for path in change.after if not path.startswith(LEDGER_FOLDER)] if evidence else []
        plain = {"state", "progress", "message", "error", "candidates", "risk", "risk_reasons", "reloads"}
        return {
            **_heading(change),
            **change.model_dump(mode="json", include=plain | {"tokens", "dollars", "commit", "branch"}),
            "comments": change.intent.comments,
            "actions": actions_of(change),
            "code": [{"path": path, "text": text} for path, text in change.code.items()],
            "summary": change.plan.summary if change.plan else "",
            "steps": [operation.describe() for operation in change.plan.steps] if change.plan else [],
            "findings": [finding.model_dump() for finding in evidence.findings] if evidence else [],
            "files": [self._diff(path, change.before[path], change.after[path]) for path in paths],
            "evidence": evidence
            and evidence.model_dump(exclude={"format", "verdict", "findings", "files"})
            | {"log": str(self._rehearsals.log_file(evidence.id))},
        }

    def history(self, limit: int) -> list[View]:
        """This user's intents, and those that came with the project's ledger."""
        rows = {change.intent.id: _heading(change) for change in self._book.current()}
        for record in shared_intents(self._project):
            rows.setdefault(
                record.id,
                {
                    "intent": record.id,
                    "change": record.change,
                    "statement": record.statement,
                    "state": "kept" if record.status == "applied" else record.status,
                    "verdict": "accept",
                    "created_at": record.created_at.isoformat(),
                },
            )
        return sorted(rows.values(), key=lambda row: row["created_at"], reverse=True)[:limit]

    def _compute_diff(self, path: str, before: str | None, after: str | None) -> View:
        old, new = (self._snapshots.load({path: digest})[path] for digest in (before, after))
        return dataclasses.asdict(file_diff(path, old, new))


def _heading(change: Change) -> View:
    return {
        "intent": change.intent.id,
        "change": change.id,
        "statement": change.intent.statement,
        "state": change.state,
        "verdict": change.evidence.verdict if change.evidence and change.state not in WORKING else None,
        "created_at": change.created_at.isoformat(),
    }
