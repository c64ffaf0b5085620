"""A rule that is committed must hold for whoever checks the commit out."""

from idpcs.adapters.git.repository import Repository
from idpcs.ledger.change import Change
from idpcs.ledger.standing import Ledger
from idpcs.records.errors import UncommittedError
from idpcs.system.project import ADDON_FOLDER, COMPANIONS, PROJECT_FILE, Project
from idpcs.verify.checks.reach import can_affect
from idpcs.workflow.rehearsal import Rehearsals


def require_checks_committed(
    change: Change, include: list[str], project: Project, rehearsals: Rehearsals
) -> None:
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
