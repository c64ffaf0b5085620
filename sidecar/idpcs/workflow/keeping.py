"""What a commit needs beyond the change itself."""

import contextlib
from collections.abc import Iterable, Iterator
from itertools import takewhile

from idpcs.adapters.git.repository import Repository
from idpcs.graph.project_graph import ProjectGraph
from idpcs.ledger.change import Change
from idpcs.ledger.standing import Ledger
from idpcs.records.errors import RefusedError, UncommittedError
from idpcs.records.stops import keeping_stopped
from idpcs.system.project import ADDON_FOLDER, COMPANIONS, PROJECT_FILE, Project
from idpcs.verify.checks.reach import can_affect
from idpcs.workflow.book import Book
from idpcs.workflow.rehearsal import Rehearsals


def in_order_applied(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: change.applied_at or change.created_at)


@contextlib.contextmanager
def naming_unkept(change: Change, book: Book, graph: ProjectGraph) -> Iterator[None]:
    """The uncommitted work that a change needs is often just the changes before it."""
    try:
        yield
    except UncommittedError as error:
        files = set(error.details["files"])
        earlier = _unkept_behind(files, change, book, graph)
        if not earlier:
            raise
        named = "; ".join(f"{other.id}, “{other.intent.statement}”" for other in earlier)
        message = f"This change builds on earlier changes that are not kept yet: {named}."
        if files.difference(*(other.after for other in earlier)):
            message = f"{error}\nIt may be enough to keep these earlier changes first: {named}."
        raise UncommittedError(message, **error.details, earlier=[other.id for other in earlier]) from error


def _unkept_behind(files: set[str], change: Change, book: Book, graph: ProjectGraph) -> list[Change]:
    """The earlier changes that wrote these files, and those that they build on in turn. Oldest first."""
    applied = in_order_applied(other for other in book.all() if other.state == "applied")
    needed, found = set(files), []
    for other in reversed(list(takewhile(lambda other: other.id != change.id, applied))):
        if not needed.isdisjoint(other.after):
            found.append(other)
            needed.update(other.after, graph.dependencies(other.after))
    return found[::-1]


@contextlib.contextmanager
def naming_stop(change: Change, waiting: list[Change]) -> Iterator[None]:
    """For a change that is kept on the way to another, whose commit must not take in this one's files."""
    try:
        yield
    except RefusedError as error:
        cause = RefusedError(str(error), **error.details)
        if further := error.details.get("earlier"):
            unkept = [each.id for each in waiting if each.state == "applied" and each.id not in further]
            cause = UncommittedError(str(error), **error.details | {"earlier": further + unkept})
        order = [each.id for each in in_order_applied(waiting)]
        raise keeping_stopped(cause, order, change.id, change.intent.statement) from error


def require_checks_committed(
    change: Change, include: list[str], project: Project, rehearsals: Rehearsals
) -> None:
    """A rule that is committed must hold for whoever checks the commit out."""
    in_force = Ledger.of(project).in_force
    intent = in_force.get(change.intent.id)
    if not intent or not intent.checks or not (repository := Repository.open(project)):
        return
    state = rehearsals.state()
    left_out = [
        path
        for path in repository.uncommitted()
        if path not in (*include, *change.after)
        and "/." not in path
        and not path.startswith(ADDON_FOLDER)
        and not path.endswith(COMPANIONS)
        and any(can_affect(check, [path], [state]) for check in intent.checks)
    ]
    at_head = repository.committed(left_out)
    if at_head.get(PROJECT_FILE, b"") is None:
        return  # Keeping names all that is missing.
    if findings := rehearsals.breaches(at_head, but_for=in_force.keys() - {intent.id}):
        files = [path for path in left_out if path in {each.file for each in findings}] or left_out
        raise UncommittedError(
            f"The checks of {intent.id} need your uncommitted work in {', '.join(files)}. "
            "Commit that first, or include it.",
            files=files,
            findings=[each.model_dump() for each in findings],
        )
