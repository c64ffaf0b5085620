"""From an intent to a change that waits for its review."""

import logging
import threading
from dataclasses import dataclass
from typing import Any

from idpcs.graph.project_graph import ProjectGraph
from idpcs.ledger.change import Change
from idpcs.operations.plan import Plan
from idpcs.planner.planning import complete, plan_intent
from idpcs.planner.workbench import Trial
from idpcs.policy.audit import AuditLog
from idpcs.records.base import new_id, now
from idpcs.records.errors import CancelledError, IdpcsError, InputError
from idpcs.records.intent import Intent, Selection
from idpcs.records.reflection import Reflection
from idpcs.system.cancel import Cancellation
from idpcs.system.project import Project
from idpcs.system.settings import load_settings
from idpcs.workflow.book import Book, actions_of, require_action
from idpcs.workflow.consent import Consent
from idpcs.workflow.rehearsal import Rehearsals

LONGEST_INTENT = 20_000

logger = logging.getLogger(__name__)


@dataclass
class Proposals:
    project: Project
    graph: ProjectGraph
    book: Book
    rehearsals: Rehearsals
    consent: Consent
    audit: AuditLog

    def __post_init__(self) -> None:
        self._running: dict[str, tuple[threading.Thread, Cancellation]] = {}
        self._lock = threading.Lock()

    def propose(self, text: str, plan: Plan | None, selection: Selection, request: str | None) -> Change:
        statement = _checked(plan.intent if plan else text, "Type what you want to change.")
        with self._lock:
            for change in self.book.all() if request else ():
                if change.request == request:
                    return change
            intent = Intent(id=new_id("INT"), created_at=now(), statement=statement, selection=selection)
            return self._start(Change(intent=intent, request=request), plan, None)

    def revise(self, change: Change, comment: str) -> Change:
        comments = [*change.intent.comments, _checked(comment, "Say what should be different.")]
        with self._lock:
            require_action(change, "revise")
            revision = Change(intent=change.intent.model_copy(update={"comments": comments}))
            plans = [each.plan for each in self.book.of_intent(change.intent.id) if each.plan]
            return self._start(revision, None, change.plan or (plans[-1] if plans else None))

    def cancel(self, change: Change) -> Change:
        if running := self._running.get(change.id):
            running[1].request()
            running[0].join()
        if change.state == "review":  # It finished first.
            self.book.update(change, state="cancelled")
        if change.state not in ("cancelled", "failed"):
            require_action(change, "cancel")
        return change

    def cancel_all(self) -> None:
        for thread, cancellation in list(self._running.values()):
            cancellation.request()
            thread.join()

    def complete(self, text: str, selection: Selection) -> list[str]:
        self.rehearsals.look()
        try:
            return complete(text, selection, _Bench(self, None, Cancellation()))
        except IdpcsError:
            return []

    def _start(self, change: Change, plan: Plan | None, previous: Plan | None) -> Change:
        self.book.update(change, progress="Reading the project")
        bench = _Bench(self, change, Cancellation())
        thread = threading.Thread(target=self._work, args=(change, bench, plan, previous), daemon=True)
        self._running[change.id] = thread, bench.cancellation
        thread.start()
        return change

    def _work(self, change: Change, bench: "_Bench", plan: Plan | None, previous: Plan | None) -> None:
        fields: dict[str, Any]
        try:
            self.rehearsals.look()
            if plan:
                bench.rehearse(plan)
            else:
                plan_intent(change.intent, bench, load_settings().model, previous)
            bench.cancellation.check()
            fields = {"state": "review"}
        except CancelledError as error:
            fields = {"state": "cancelled", "message": str(error)}
        except IdpcsError as error:
            candidates = error.details.get("candidates", [])
            fields = {"state": "failed", "message": str(error), "error": error.kind, "candidates": candidates}
        except Exception as error:
            logger.exception("Working on %s failed", change.id)
            fields = {"state": "failed", "message": f"IDPCS failed: {error!r}", "error": "error"}
        outcome = (
            change.evidence.verdict if change.evidence and fields["state"] == "review" else fields["state"]
        )
        self.audit.record("sidecar", "rehearse", change.id, f"{outcome} {change.risk or ''}".strip())
        for earlier in self.book.of_intent(change.intent.id):
            # A revision that came to nothing leaves the plan before it standing.
            if "revise" in actions_of(earlier) and fields["state"] == "review":
                self.book.update(earlier, state="revised")
            elif earlier.state == "review":
                fields["message"] += f" The earlier plan, {earlier.id}, still waits for review."
        self.book.update(change, progress="", code={}, **fields)
        del self._running[change.id]


class _Bench:
    """The planner's workbench. Without a change it serves completion, which never waits or asks."""

    def __init__(self, proposals: Proposals, change: Change | None, cancellation: Cancellation) -> None:
        self.project = proposals.project
        self.graph = proposals.graph
        self.cancellation = cancellation
        self._proposals = proposals
        self._change = change

    def reflect_node(self, scene: str, node: str) -> Reflection:
        return self._prepared(None).reflect("reflect_node", self.cancellation, scene=scene, node=node)

    def reflect_class(self, name: str) -> Reflection:
        return self._prepared(None).reflect("reflect_class", self.cancellation, name=name)

    def rehearse(self, plan: Plan) -> Trial:
        change = self._change
        assert change
        rehearsals = self._prepared(plan)
        self._proposals.book.update(change, state="rehearsing")
        rehearsals.rehearse(change, plan, self.cancellation)
        assert change.evidence
        return Trial(change.evidence.verdict, change.evidence.findings)

    def report(self, progress: str) -> None:
        if self._change:
            self._proposals.book.report(self._change, progress)

    def spend(self, tokens: int, dollars: float | None) -> None:
        assert self._change
        total = None if dollars is None else (self._change.dollars or 0) + dollars
        self._proposals.book.update(self._change, tokens=self._change.tokens + tokens, dollars=total)

    def _prepared(self, plan: Plan | None) -> Rehearsals:
        rehearsals = self._proposals.rehearsals
        if self._change:
            self._proposals.consent.obtain(self._change, plan, self.cancellation)
        elif self._proposals.consent.is_needed and not rehearsals.stage.is_warm:
            raise InputError("The stage has not been allowed to start.")
        if not rehearsals.stage.is_warm:
            self.report("Starting Godot on a hidden copy of the project")
        return rehearsals


def _checked(text: str, if_empty: str) -> str:
    if not text.strip():
        raise InputError(if_empty)
    if text.encode(errors="replace").decode() != text:
        raise InputError("The text is not valid Unicode. Check that the terminal's locale is UTF-8.")
    if len(text) > LONGEST_INTENT:
        raise InputError(f"The text has {len(text):,} characters; the limit is {LONGEST_INTENT:,}.")
    return text.strip()
