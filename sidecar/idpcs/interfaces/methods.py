"""The one table of what clients can call."""

import base64
import binascii
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, ValidationError, validate_call

from idpcs.ledger.change import Change
from idpcs.operations.plan import Plan
from idpcs.records.errors import IdpcsError, InputError
from idpcs.records.intent import Selection
from idpcs.system.keys import has_key, save_key
from idpcs.system.settings import load_settings, save_settings
from idpcs.system.yaml_files import load_record
from idpcs.workflow.consent import Scope
from idpcs.workflow.landing import Editor
from idpcs.workflow.review import View
from idpcs.workflow.sidecar import Sidecar

Limit = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Method:
    run: Callable[..., View]
    is_audited: bool


METHODS: dict[str, Method] = {}


def method(name: str, *, audited: bool = True) -> Callable[[Callable[..., View]], Callable[..., View]]:
    def register(function: Callable[..., View]) -> Callable[..., View]:
        METHODS[name] = Method(validate_call(function), audited)
        return function

    return register


class Caller:
    """One client's connection to the sidecar."""

    def __init__(self, sidecar: Sidecar, as_editor: Editor) -> None:
        self._sidecar = sidecar
        self._as_editor = as_editor
        self._actor = "command line"

    def call(self, name: str, parameters: dict[str, Any]) -> View:
        if name not in METHODS:
            raise InputError(f"There is no method {name}.")
        entry = METHODS[name]
        try:
            result = entry.run(self, **parameters)
        except ValidationError as error:
            mistake = error.errors()[0]
            raise InputError(f"{name}: {'.'.join(map(str, mistake['loc']))}: {mistake['msg']}") from error
        except IdpcsError as error:
            if entry.is_audited:
                self._sidecar.audit.record(self._actor, name, parameters.get("id"), f"refused: {error}")
            raise
        if entry.is_audited:
            self._sidecar.audit.record(self._actor, name, result.get("change"), result.get("state", "done"))
        return result

    @method("editor.attach", audited=False)
    def _attach(self, godot: str) -> View:
        self._actor = "editor"
        self._sidecar.attach(self._as_editor, godot)
        return {}

    @method("change.propose")
    def _propose(
        self,
        text: str = "",
        plan: str | None = None,
        plan_name: str = "the plan",
        selection: Selection | None = None,
        request: str | None = None,
    ) -> View:
        try:
            parsed = (
                None if plan is None else load_record(Plan, base64.b64decode(plan, validate=True), plan_name)
            )
        except binascii.Error as error:
            raise InputError("`plan` is not base64.") from error
        return self._view(self._sidecar.proposals.propose(text, parsed, selection or Selection(), request))

    @method("change.revise")
    def _revise(self, id: str, comment: str) -> View:
        return self._view(self._sidecar.proposals.revise(self._find(id), comment))

    @method("change.wait", audited=False)
    def _wait(self, id: str) -> View:
        return self._view(self._sidecar.book.wait(self._find(id)))

    @method("change.show", audited=False)
    def _show(self, id: str) -> View:
        return self._view(self._find(id))

    @method("change.answer")
    def _answer(self, id: str, scope: Scope) -> View:
        return self._view(self._sidecar.consent.give(self._find(id), scope))

    @method("change.cancel")
    def _cancel(self, id: str) -> View:
        return self._view(self._sidecar.proposals.cancel(self._find(id)))

    @method("change.approve")
    def _approve(self, id: str, save: bool = False, reviewed: bool = True) -> View:
        return self._view(self._sidecar.decisions.approve(self._find(id), save=save, reviewed=reviewed))

    @method("change.reject")
    def _reject(self, id: str) -> View:
        return self._view(self._sidecar.decisions.reject(self._find(id)))

    @method("change.undo")
    def _undo(self, id: str) -> View:
        return self._view(self._sidecar.decisions.undo(self._find(id)))

    @method("change.redo")
    def _redo(self, id: str) -> View:
        return self._view(self._sidecar.decisions.redo(self._find(id)))

    @method("change.merge")
    def _merge(self, id: str, include: list[str] | None = None) -> View:
        return self._view(self._sidecar.decisions.merge(self._find(id), include or []))

    @method("change.rollback")
    def _roll_back(self, id: str, force: bool = False, save: bool = False) -> View:
        return self._view(self._sidecar.decisions.roll_back(self._find(id), force=force, save=save))

    @method("change.list", audited=False)
    def _list(self, limit: Limit = 100) -> View:
        return {"changes": self._sidecar.reviews.history(limit)}

    @method("command.complete", audited=False)
    def _complete(self, text: str, selection: Selection | None = None) -> View:
        return {"completions": self._sidecar.proposals.complete(text, selection or Selection())}

    @method("settings.get", audited=False)
    def _get_settings(self) -> View:
        model = load_settings().model
        return {"model": model.name, "base_url": model.base_url, "has_key": has_key(model)}

    @method("settings.set")
    def _set_settings(self, model: str, base_url: str = "", key: str | None = None) -> View:
        settings = load_settings()
        settings.model.name, settings.model.base_url = model.strip(), base_url.strip()
        save_settings(settings)
        if key is not None:
            save_key(settings.model, key.strip())
        return self._get_settings()

    @method("audit.list", audited=False)
    def _audit(self, limit: Limit = 100) -> View:
        return {"events": self._sidecar.audit.latest(limit)}

    @method("sidecar.stop", audited=False)
    def _stop(self) -> View:
        self._sidecar.stopping.set()
        return {}

    def _find(self, name: str) -> Change:
        return self._sidecar.book.find(name)

    def _view(self, change: Change) -> View:
        return self._sidecar.reviews.view(change)
