"""Propose a change, and decide on it."""

import base64

from idpcs.interfaces.methods.table import Caller, Limit, method
from idpcs.operations.plan import Plan
from idpcs.records.errors import InputError
from idpcs.records.intent import Relation, Selection
from idpcs.system.yaml_files import load_record
from idpcs.workflow.consent import Scope
from idpcs.workflow.review import View


@method("change.propose")
def propose(
    caller: Caller,
    text: str = "",
    plan: str | None = None,
    plan_name: str = "the plan",
    selection: Selection | None = None,
    request: str | None = None,
    pictures: list[str] | None = None,
    relations: list[Relation] | None = None,
) -> View:
    parsed = None if plan is None else load_record(Plan, _decoded(plan, "`plan`"), plan_name)
    images = [_decoded(picture, "A picture") for picture in pictures or []]
    proposals = caller.sidecar.proposals
    return caller.view(
        proposals.propose(text, parsed, selection or Selection(), request, images, relations or [])
    )


def _decoded(text: str, what: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError as error:
        raise InputError(f"{what} is not base64.") from error


@method("change.supersede")
def supersede(caller: Caller, id: str) -> View:
    return caller.view(caller.sidecar.proposals.supersede(caller.find(id)))


@method("change.revise")
def revise(caller: Caller, id: str, comment: str) -> View:
    return caller.view(caller.sidecar.proposals.revise(caller.find(id), comment))


@method("change.wait", audited=False)
def wait(caller: Caller, id: str) -> View:
    return caller.view(caller.sidecar.book.wait(caller.find(id)))


@method("change.show", audited=False)
def show(caller: Caller, id: str) -> View:
    return caller.view(caller.find(id))


@method("change.answer")
def answer(caller: Caller, id: str, scope: Scope) -> View:
    return caller.view(caller.sidecar.consent.give(caller.find(id), scope))


@method("change.cancel")
def cancel(caller: Caller, id: str) -> View:
    return caller.view(caller.sidecar.proposals.cancel(caller.find(id)))


@method("change.approve")
def approve(
    caller: Caller,
    id: str,
    save: bool = False,
    reviewed: bool = True,
    weaken: bool = False,
    pin: list[str] | None = None,
) -> View:
    decisions = caller.sidecar.decisions
    return caller.view(
        decisions.approve(caller.find(id), save=save, reviewed=reviewed, weaken=weaken, pin=pin)
    )


@method("change.reject")
def reject(caller: Caller, id: str) -> View:
    return caller.view(caller.sidecar.decisions.reject(caller.find(id)))


@method("change.undo")
def undo(caller: Caller, id: str) -> View:
    return caller.view(caller.sidecar.decisions.undo(caller.find(id)))


@method("change.redo")
def redo(caller: Caller, id: str) -> View:
    return caller.view(caller.sidecar.decisions.redo(caller.find(id)))


@method("change.merge")
def merge(caller: Caller, id: str, include: list[str] | None = None) -> View:
    return caller.view(caller.sidecar.decisions.merge(caller.find(id), include or []))


@method("change.rollback")
def roll_back(caller: Caller, id: str, force: bool = False, save: bool = False) -> View:
    return caller.view(caller.sidecar.decisions.roll_back(caller.find(id), force=force, save=save))


@method("change.list", audited=False)
def list_changes(caller: Caller, limit: Limit = 100) -> View:
    return {"changes": caller.sidecar.reviews.history(limit)}


@method("command.complete", audited=False)
def complete(caller: Caller, text: str, selection: Selection | None = None) -> View:
    return {"completions": caller.sidecar.proposals.complete(text, selection or Selection())}
