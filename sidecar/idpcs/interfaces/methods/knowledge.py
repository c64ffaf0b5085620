"""Ask about the project."""

from idpcs.interfaces.methods.table import Caller, Limit, method
from idpcs.records.intent import Selection
from idpcs.workflow.knowledge import Form, View


@method("graph.where", audited=False)
def where(caller: Caller, text: str, limit: Limit = 20) -> View:
    return caller.sidecar.knowledge.where(text, limit)


@method("graph.impact", audited=False)
def impact(
    caller: Caller,
    target: str | None = None,
    selection: Selection | None = None,
    limit: Limit = 200,
    depth: Limit | None = None,
) -> View:
    return caller.sidecar.knowledge.impact(target, selection or Selection(), limit, depth)


@method("change.impact", audited=False)
def change_impact(caller: Caller, id: str, limit: Limit = 200) -> View:
    return caller.sidecar.knowledge.impact_of(caller.find(id), limit)


@method("graph.health", audited=False)
def health(caller: Caller) -> View:
    return caller.sidecar.knowledge.health()


@method("graph.export", audited=False)
def export(caller: Caller, format: Form = "json", around: str | None = None, depth: Limit = 1) -> View:
    return caller.sidecar.knowledge.export(format, around, depth)
