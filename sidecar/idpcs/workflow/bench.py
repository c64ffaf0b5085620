"""The workbench that a planner is given."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from idpcs.graph.project_graph import ProjectGraph
from idpcs.ledger.change import Change
from idpcs.operations.plan import Plan
from idpcs.planner.play_tools import Console
from idpcs.planner.workbench import Trial
from idpcs.records.errors import InputError
from idpcs.records.reflection import Reflection
from idpcs.system.cancel import Cancellation
from idpcs.system.project import Project
from idpcs.workflow.book import Book
from idpcs.workflow.consent import Consent
from idpcs.workflow.playing import Playing
from idpcs.workflow.rehearsal import Rehearsals


@dataclass
class Bench:
    """Without a change it serves completion, which never waits or asks."""

    project: Project
    graph: ProjectGraph
    _book: Book
    _rehearsals: Rehearsals
    _consent: Consent
    _playing: Playing
    _change: Change | None
    cancellation: Cancellation = field(default_factory=Cancellation)
    variants: list[Change] = field(default_factory=list)

    def reflect_node(self, scene: str, node: str) -> Reflection:
        return self._prepared(None).reflect("reflect_node", self.cancellation, scene=scene, node=node)

    def reflect_class(self, name: str) -> Reflection:
        return self._prepared(None).reflect("reflect_class", self.cancellation, name=name)

    def rehearse(self, plan: Plan) -> Trial:
        assert self._change
        return self._try(self._change, plan)

    def rehearse_variant(self, plan: Plan) -> Trial:
        assert self._change
        first = self._change
        self.variants.append(
            Change(intent=first.intent, asked_relations=first.asked_relations, variants=[first.id])
        )
        return self._try(self.variants[-1], plan)

    def console(self) -> AbstractContextManager[Console]:
        return self._playing.console(self.cancellation)

    def picture(self, digest: str) -> bytes:
        return self._rehearsals.attachments.load(digest)

    def report(self, progress: str) -> None:
        if self._change:
            self._book.report(self._change, progress)

    def spend(self, tokens: int, dollars: float | None) -> None:
        assert self._change
        total = None if dollars is None else (self._change.dollars or 0) + dollars
        self._book.update(self._change, tokens=self._change.tokens + tokens, dollars=total)

    def _try(self, change: Change, plan: Plan) -> Trial:
        rehearsals = self._prepared(plan) if plan.steps or plan.checks else self._rehearsals
        self._book.update(change, state="rehearsing")
        rehearsals.rehearse(change, plan, self.cancellation)
        assert change.evidence
        return Trial(change.evidence.verdict, change.evidence.findings)

    def _prepared(self, plan: Plan | None) -> Rehearsals:
        if self._change:
            self._consent.obtain(self._change, plan, self.cancellation)
        elif self._consent.is_needed and not self._rehearsals.stage.is_warm:
            raise InputError("The stage has not been allowed to start.")
        if not self._rehearsals.stage.is_warm:
            self.report("Starting Godot on a hidden copy of the project")
        return self._rehearsals
