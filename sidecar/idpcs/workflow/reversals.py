"""Takes a change out of the project, or puts it back: undo, redo, roll back.

A step that is already taken does nothing, so a retry never applies twice.
"""

from idpcs.adapters.godot.mirror import with_overlay
from idpcs.ledger.change import Change, Digests, State
from idpcs.ledger.provenance import PROVENANCE_FOLDER
from idpcs.ledger.shared import intent_file, without_ledger
from idpcs.records.errors import BreaksProjectError
from idpcs.system.file_index import fingerprint
from idpcs.system.files import Contents
from idpcs.system.project import LEDGER_FOLDER
from idpcs.workflow.book import require_action
from idpcs.workflow.decisions import Decisions
from idpcs.workflow.diffs import merged_onto
from idpcs.workflow.source_landing import parted


def undo(decisions: Decisions, change: Change) -> Change:
    with decisions.lock:
        if change.state not in ("undone", "rolled_back", "revised"):
            require_action(change, "undo")
            _swap(decisions, change, "undone", change.after, change.before, change.project_before)
        elif parted(change):
            decisions.land(change, change.state, {}, {})
        return change


def redo(decisions: Decisions, change: Change) -> Change:
    with decisions.lock:
        if change.state not in ("applied", "kept"):
            require_action(change, "redo")
            _swap(decisions, change, "applied", change.before, change.after, change.project_after)
        elif parted(change):
            decisions.land(change, change.state, {}, {})
        return change


def roll_back(decisions: Decisions, change: Change, *, force: bool, save: bool) -> Change:
    with decisions.lock:
        if change.state == "rolled_back":
            return change
        require_action(change, "rollback")
        with decisions.book.busy(change, "Rolling back"):
            if save:
                decisions.landing.save_open_work(change.after)
            _roll_back(decisions, change, force=force)
        return change


def _swap(
    decisions: Decisions, change: Change, state: State, start: Digests, end: Digests, verified: str
) -> None:
    current, result = decisions.snapshots.load(start), decisions.snapshots.load(end)
    decisions.landing.require(current)
    versions = decisions.rehearsals.look()
    neighbours = change.neighbours.keys() | decisions.graph.dependents(end) - end.keys()
    if any(versions.get(path) != change.neighbours.get(path) for path in neighbours):
        with decisions.book.busy(change, "Checking the files that changed since"):
            _require_harmless(decisions, result)
    is_as_verified = _leads_to(decisions, verified, result)
    judged = [change.intent.id, *change.judged_by] if is_as_verified else []
    _require_intents_kept(decisions, change, result, judged)
    decisions.land(change, state, current, result)


def _leads_to(decisions: Decisions, verified: str, result: Contents) -> bool:
    """Whether the project would have that fingerprint again."""
    return fingerprint(with_overlay(decisions.rehearsals.look(), without_ledger(result))) == verified


def _require_intents_kept(decisions: Decisions, change: Change, result: Contents, but_for: list[str]) -> None:
    if findings := decisions.rehearsals.breaches(result, but_for=but_for, reversing=change.plan):
        raise BreaksProjectError(
            "That would break an intent that is in force, so nothing was written.",
            findings=[finding.model_dump() for finding in findings],
        )


def _require_harmless(decisions: Decisions, result: Contents) -> None:
    if findings := decisions.rehearsals.compare(without_ledger(result), {}):
        raise BreaksProjectError(
            "That would bring errors that the project does not have now, so nothing was written.",
            findings=[finding.model_dump() for finding in findings],
            can_force=True,
        )


def _roll_back(decisions: Decisions, change: Change, *, force: bool) -> None:
    was_kept = change.state == "kept"
    applied, restored = decisions.snapshots.load(change.after), decisions.snapshots.load(change.before)
    if was_kept:  # The team's ledger keeps the history.
        records = (path for path in applied if path.startswith(LEDGER_FOLDER))
        restored |= {path: applied[path] for path in records if not path.startswith(PROVENANCE_FOLDER)}
        restored |= intent_file(change, "rolled_back")
    current = {path: decisions.project.read(path) for path in applied}
    result = merged_onto(current, applied, restored)
    is_earlier_state = _leads_to(decisions, change.project_before, result)
    if not force and not is_earlier_state:
        _require_harmless(decisions, result)
    if not force:
        _require_intents_kept(decisions, change, result, change.judged_by if is_earlier_state else [])
    changed = [path for path in result if result[path] != current[path]]
    before, after = ({path: side[path] for path in changed} for side in (current, result))
    with decisions.commits.rolling_back(change, restored):
        decisions.land(change, "rolled_back", before, after)
