"""Helps a person find the change that a command is for, and the command that gets past a refusal."""

import contextlib
from collections.abc import Iterator

from idpcs.interfaces.client import View
from idpcs.interfaces.session import Session
from idpcs.records.errors import InputError, RefusedError
from idpcs.records.wording import first_line

_LATEST = 500
_MOST_OFFERED = 12


def open_to(session: Session, *actions: str) -> list[View]:
    """The changes that allow one of these actions, newest first."""
    return [row for row in _history(session) if set(actions) & set(row["actions"])]


def newest(session: Session) -> str:
    """Of those made on this computer: a teammate's is in the history too, with no time of applying."""
    for row in _history(session):
        if row["applied_at"] or row["state"] not in ("kept", "rolled_back"):
            return str(row["change"])
    raise InputError('No change was made on this computer yet. Propose one with `idpcs do "TEXT"`.')


def last_applied(session: Session) -> str:
    """Like Ctrl+Z, it never reaches past a kept change for an older one."""
    rows = [row for row in _history(session) if row["applied_at"] and row["state"] in ("applied", "kept")]
    if not rows:
        raise InputError("There is no change to undo. `idpcs intent list` shows them all.")
    last = max(rows, key=lambda row: row["applied_at"])
    if last["state"] == "kept":
        older = [_offer("undo", row) for row in rows if row["state"] == "applied"][:_MOST_OFFERED]
        raise RefusedError(
            "The latest change is kept, and undo leaves a kept change alone. Roll it back instead.",
            candidates=[_offer("rollback", last), *older],
        )
    return str(last["change"])


def require_id(session: Session, name: str | None, action: str) -> str:
    """Never guesses: an agent may have proposed another change since the user last looked."""
    if name:
        return name
    if not (rows := open_to(session, action)[:_MOST_OFFERED]):
        raise InputError(f"There is no change to {action}. `idpcs intent list` shows them all.")
    raise InputError("Say which change.", candidates=[_offer(action, row) for row in rows])


def headline(row: View) -> str:
    return first_line(row["statement"])


@contextlib.contextmanager
def ways_on(action: str, name: str) -> Iterator[None]:
    """Gives a refusal the commands for which the dock has buttons."""
    try:
        yield
    except RefusedError as error:
        if (error.kind, action) == ("moved_on", "undo"):
            error.details["candidates"] = [f"idpcs rollback {name}"]
        elif error.details.get("can_force") and action != "redo":
            error.details["candidates"] = [f"idpcs rollback {name} --force"]
        elif error.kind == "uncommitted":
            earlier = error.details.get("earlier")
            together = [f"idpcs merge {' '.join(earlier)} {name}"] if earlier else []
            error.details["candidates"] = [*together, f"idpcs merge {name} --include FILE"]
        raise


def _history(session: Session) -> list[View]:
    rows: list[View] = session.client.call("change.list", limit=_LATEST)["changes"]
    return rows


def _offer(action: str, row: View) -> str:
    return f"idpcs {action} {row['change']}  # {headline(row)}"
