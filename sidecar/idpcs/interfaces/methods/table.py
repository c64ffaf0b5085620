"""The one table of what clients can call, and who may."""

import contextlib
import logging
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Protocol

from pydantic import ConfigDict, Field, ValidationError, validate_call

from idpcs.interfaces.limits import AGENT_BURST, AGENT_CALLS_A_SECOND, AGENT_CALLS_AT_ONCE, Allowance
from idpcs.interfaces.methods.screen import is_open, screened, without_run_output
from idpcs.ledger.change import Change
from idpcs.planner.closed_findings import has_closed_files
from idpcs.planner.tool_schema import list_mistakes
from idpcs.records.errors import BusyError, ForbiddenError, IdpcsError, InputError, RefusedError
from idpcs.system.settings import load_settings
from idpcs.workflow.editor import Editor
from idpcs.workflow.review import View
from idpcs.workflow.sidecar import Sidecar

Limit = Annotated[int, Field(ge=1)]

logger = logging.getLogger(__name__)


class Role(StrEnum):
    PERSON = "person"
    AGENT = "agent"


PERSON_ALONE = frozenset({Role.PERSON})
EVERYONE = frozenset(Role)


@dataclass(frozen=True)
class Method:
    run: Callable[..., View]
    is_audited: bool
    roles: frozenset[Role]


METHODS: dict[str, Method] = {}


def method(
    name: str, *, audited: bool = True, roles: frozenset[Role] = PERSON_ALONE
) -> Callable[[Callable[..., View]], Callable[..., View]]:
    def register(function: Callable[..., View]) -> Callable[..., View]:
        checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, defer_build=True))(function)
        METHODS[name] = Method(checked, audited, roles)
        return function

    return register


class Host(Protocol):
    sidecar: Sidecar

    def open_rest(self, port: int) -> View: ...


class Caller:
    """One connection of the person's, or all the connections of one agent."""

    def __init__(self, host: Host, role: Role, actor: str, *, read_only: bool = False) -> None:
        self.host = host
        self.sidecar = host.sidecar
        self.role = role
        self.actor = actor
        self.connection: Editor | None = None
        self._asked_for_read_only = read_only
        self._allowance = Allowance(AGENT_BURST, AGENT_CALLS_A_SECOND, AGENT_CALLS_AT_ONCE)

    @property
    def is_agent(self) -> bool:
        return self.role is Role.AGENT

    @property
    def is_read_only(self) -> bool:
        return self.is_agent and (self._asked_for_read_only or load_settings().agents.read_only)

    @property
    def as_editor(self) -> Editor:
        if not self.connection:
            raise InputError("Only an editor on a WebSocket can call this.")
        return self.connection

    def call(self, name: str, parameters: dict[str, Any]) -> View:
        """A client's call. Raises nothing but IdpcsError."""
        try:
            with self._allowance.call() if self.is_agent else contextlib.nullcontext():
                return self.perform(name, parameters)
        except IdpcsError as error:
            self.record_refusal(name, parameters, error)
            if not self.is_agent:
                raise
            raise type(error)(screened(str(error)), **screened(error.details)) from error
        except Exception as error:
            logger.exception("%s failed", name)
            failure = IdpcsError(
                "IDPCS failed. See its log." if self.is_agent else f"IDPCS failed: {error!r}"
            )
            self.record_refusal(name, parameters, failure)
            raise failure from error

    def perform(self, name: str, parameters: dict[str, Any]) -> View:
        """Also for a method that is made of others."""
        if name not in METHODS:
            raise InputError(f"There is no method {name}.")
        entry = METHODS[name]
        if self.role not in entry.roles:
            raise ForbiddenError(f"Only the user can call {name}, from the editor or the command line.")
        if self.is_agent:
            self._require_permitted(parameters)
        try:
            result = entry.run(self, **parameters)
        except ValidationError as error:
            raise InputError(f"{parameters.get('tool') or name}: {list_mistakes(error)}") from error
        except OSError as error:
            raise RefusedError(f"A file could not be read or written: {error}") from error
        if entry.is_audited:
            self.sidecar.audit.record(
                self.actor, _action(name, parameters), result.get("change"), result.get("state", "done")
            )
        return self.screen(result) if self.is_agent else result

    def screen(self, result: View) -> View:
        """What an agent is told of a result or a notification."""
        if "evidence" in result and has_closed_files(self.sidecar.parts.graph):
            result = without_run_output(result, self.sidecar.parts.graph)
        shown: View = screened(result)
        return shown

    def find(self, name: str) -> Change:
        change = self.sidecar.book.find(name)
        if not self.may_see(change):
            raise ForbiddenError(f"{name} may concern files that are closed to agents.")
        return change

    def find_own(self, name: str) -> Change:
        """All changes are the person's."""
        change = self.find(name)
        if self.is_agent and change.asked_by != self.actor:
            raise ForbiddenError(
                f"{change.id} is not this agent's. Only its author or the user can alter it."
            )
        return change

    def may_see(self, change: Change) -> bool:
        return not self.is_agent or change.asked_by == self.actor or is_open(change)

    def view(self, change: Change) -> View:
        return self.sidecar.reviews.view(change)

    def require_writable(self) -> None:
        if self.is_read_only:
            raise ForbiddenError("The user has made agents read-only, so nothing can be proposed.")

    def require_nothing_closed(self, what: str) -> None:
        """For an answer that cannot be sorted by file."""
        if self.is_agent and load_settings().closed_folders:
            self.sidecar.parts.rehearsals.look()
            if has_closed_files(self.sidecar.parts.graph):
                raise ForbiddenError(f"{what} could show files that the user has closed to agents.")

    def _require_permitted(self, parameters: dict[str, Any]) -> None:
        if parameters.get("unsandboxed"):
            raise ForbiddenError("Only the user can let anything run without a sandbox.")
        if isinstance(arguments := parameters.get("arguments"), dict) and arguments.get("change"):
            self.find(str(arguments["change"]))

    def record_refusal(self, name: str, parameters: dict[str, Any], error: IdpcsError) -> None:
        """The person's mistyped question is the one kind that is left out."""
        audit, entry = self.sidecar.audit, METHODS.get(name)
        action = _action(name, parameters)
        if isinstance(error, BusyError):
            audit.record_repeated(self.actor, action, f"refused: {error}")
        elif self.is_agent or not entry or entry.is_audited or isinstance(error, RefusedError):
            change = parameters.get("id")
            audit.record(self.actor, action, change if isinstance(change, str) else None, f"refused: {error}")


def _action(name: str, parameters: dict[str, Any]) -> str:
    subject = parameters.get("tool") or parameters.get("path")
    return f"{name} {subject}" if subject else name
