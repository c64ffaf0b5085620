"""Tries a change on the stage and stores what came of it."""

import contextlib
import dataclasses
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from idpcs.adapters.blender.stage import BlenderStage
from idpcs.adapters.godot.mirror import with_overlay
from idpcs.adapters.godot.stage import Stage
from idpcs.adapters.godot.updates import scene_update
from idpcs.graph.project_graph import ProjectGraph
from idpcs.ledger.attachments import Attachments
from idpcs.ledger.change import Change
from idpcs.ledger.shared import IntentRecord, without_ledger
from idpcs.ledger.snapshots import Snapshots
from idpcs.ledger.standing import Ledger
from idpcs.operations.plan import Plan
from idpcs.planner.visible_files import hiding, is_closed
from idpcs.policy.assessment import Assessment, assess
from idpcs.policy.closed import Concealment
from idpcs.policy.rules import policy_in_force
from idpcs.records.asset import AssetFinding
from idpcs.records.errors import InputError
from idpcs.records.evidence import Finding, LevelResult
from idpcs.records.reflection import Reflection
from idpcs.system.cancel import Cancellation
from idpcs.system.file_index import FileIndex, Versions, fingerprint
from idpcs.system.files import Contents, replace_file
from idpcs.system.workspace import Workspace
from idpcs.verify.bundle import bundle
from idpcs.verify.checks.checker import Checker
from idpcs.verify.checks.following import Following
from idpcs.verify.checks.judgement import Judge, Judgement
from idpcs.verify.checks.relations import lifted, relations_of, weigh
from idpcs.verify.checks.scenario_paths import only_renames
from idpcs.verify.judges import weakened
from idpcs.verify.state import State
from idpcs.verify.verifier import Verification, Verifier
from idpcs.workflow.book import Book
from idpcs.workflow.exports import with_exports
from idpcs.workflow.making import Making, Result
from idpcs.workflow.origins import Origins
from idpcs.workflow.sources import Sources


class Rehearsals:
    def __init__(self, workspace: Workspace, graph: ProjectGraph, book: Book, snapshots: Snapshots) -> None:
        self.stage = Stage(workspace, graph)
        self.blender = BlenderStage(workspace)
        self.sources = Sources(workspace)
        self._making = Making(self.stage, self.blender, graph, self.sources, snapshots)
        self._workspace = workspace
        self._project = workspace.project
        self._graph = graph
        self._book = book
        self._snapshots = snapshots
        self.index = FileIndex(workspace.project.root)
        self.verifier = Verifier(self.stage, graph)
        self.attachments = Attachments(workspace.data / "attachments")
        self.checker = Checker(self.stage)
        self._wanted: list[Cancellation] = []
        self._spare_time = Cancellation()

    def look(self) -> Versions:
        """The project as it is now. The graph follows."""
        with self.index.lock:
            versions = self.index.scan()
            self._graph.update(versions)
        return versions

    def log_file(self, evidence: str) -> Path:
        return self._workspace.data / "logs" / f"{evidence}.log"

    def state(self) -> State:
        return State(self._project, self.look(), {}, self._graph)

    @contextlib.contextmanager
    def turn(self, cancellation: Cancellation) -> Iterator[None]:
        """A turn on the stage, for which work in the background gives way."""
        self._wanted.append(cancellation)
        self._spare_time.request()
        try:
            with self.stage.turn(cancellation):
                yield
        finally:
            self._wanted.remove(cancellation)

    @contextlib.contextmanager
    def spare_turn(self, closing: Cancellation) -> Iterator[State]:
        """Raises CancelledError as soon as somebody else wants the stage."""
        self._spare_time = spare_time = Cancellation()
        if self._wanted:
            spare_time.request()
        with self.stage.turn(closing):
            spare_time.check()
            state = self.state()
            self.stage.show(state.versions, {})  # Cutting this short would cost the warm editor.
            self.stage.cancellation = spare_time
            yield state

    def end_spare_turn(self) -> None:
        self._spare_time.request()

    @contextlib.contextmanager
    def clean_stage(self, cancellation: Cancellation) -> Iterator[Versions]:
        with self.turn(cancellation):
            versions = self.look()
            self.stage.show(versions, {})
            yield versions

    def reflect(self, method: str, cancellation: Cancellation, **parameters: Any) -> Reflection:
        with self.clean_stage(cancellation):
            return Reflection.model_validate(self.stage.call(method, **parameters))

    def compare(self, change: Contents, base: Contents) -> list[Finding]:
        """The findings that `change` brings to the project with `base` on top."""
        if not change:
            return []  # For records alone, nobody was asked whether the stage may start.
        with self.clean_stage(Cancellation()) as versions:
            return self.verifier.verify(versions, change, base).findings

    def breaches(
        self, change: Contents, *, but_for: Collection[str] = (), reversing: Plan | None = None
    ) -> list[Finding]:
        """How `change`, which may hold records, would break the intents that are in force after it.

        `reversing` is the plan that it takes out or puts back.
        """
        in_force = Ledger.of(self._project, change).in_force
        intents = [intent for intent in in_force.values() if intent.checks and intent.id not in but_for]
        if not intents or not without_ledger(change):
            return []
        with self.turn(Cancellation()):
            state = self.state()
            judge = self._judge_of(state, without_ledger(change))
            judge.reverses_renames = bool(reversing and only_renames(reversing.steps))
            judge.guard(intents)
        weakened_judges = [Finding(level="intent", message=text) for text in judge.judgement.weakens]
        return judge.judgement.findings + weakened_judges

    def rehearse(
        self, change: Change, plan: Plan, cancellation: Cancellation, *, reuse: bool = False
    ) -> None:
        """With `reuse`, verifies the change's stored bytes again instead of running its operations."""
        started = time.monotonic()
        ledger = Ledger.of(self._project)
        others = {each.intent.id for each in self._book.all()} - {change.intent.id}
        relations = relations_of(plan, change.asked_relations, ledger, others)
        guards = [each for each in ledger.in_force.values() if each.id not in lifted(relations)]
        made, verification, judgement = Result(), Verification([], 0, [], ""), Judgement()
        of_assets: list[AssetFinding] = []
        with self.turn(cancellation):
            state = self.state()
            versions = state.versions
            plan = with_exports(plan, self._graph)
            assessment = self.assess(change, plan, made, versions)
            try:
                if reuse:
                    load = self._snapshots.load
                    made = Result(load(change.before), load(change.after), change.sources, change.notes)
                elif plan.steps and not assessment.refusals:
                    self._require_confined_scripts(plan)
                    self._book.report(change, "Rehearsing on the hidden copy")
                    made = self._with_scenarios(self._making.carry_out(plan, versions), plan, guards, state)
                assessment = self.assess(change, plan, made, versions)
                if not assessment.refusals:
                    if made.after:
                        self._book.report(change, "Running the game")
                        verification, of_assets = self._making.verify(self.verifier, plan, made, state)
                    if plan.checks or any(each.checks for each in guards):
                        self._book.report(change, "Running the checks")
                    judgement = self._judge(plan, guards, state, made.after, verification)
                    own = {path: data for path, data in made.after.items() if path not in judgement.followed}
                    judgement.weakens += weakened(made.before, own, self._graph)
                    weigh(change.intent.id, plan, relations, ledger, judgement)
            except InputError as error:
                verification = _not_carried_out(error)
                judgement = self._judge_deletions(plan, guards, state)
        before, after = made.before, made.after
        engine, seconds = self.stage.engine(), time.monotonic() - started
        evidence = bundle(assessment, verification, judgement, engine, after, seconds)
        replace_file(self.log_file(evidence.id), verification.log.encode())
        self._book.update(
            change,
            plan=plan,
            risk=assessment.risk,
            risk_reasons=assessment.reasons,
            evidence=evidence,
            checks=judgement.own,
            scores={},
            relations=relations,
            carries=judgement.carries,
            ledger_before=ledger.version,
            judged_by=list(ledger.in_force),
            before=self._snapshots.store(before),
            after=self._snapshots.store(after),
            sources=made.edits,
            notes=made.notes,
            asset_findings=of_assets,
            provenance=Origins(self._project, change).of(plan, before, after, made.edits),
            project_before=fingerprint(versions),
            project_after=fingerprint(with_overlay(versions, after)),
            reloads=scene_update(before, after, self._graph)["reloads"],
        )

    def assess(self, change: Change, plan: Plan, made: Result, versions: Versions) -> Assessment:
        concealment = Concealment(is_closed, hiding()) if change.asked_by or change.model else None
        policy = policy_in_force(self._project)
        return assess(
            plan, made.before, made.after, self._project, versions, policy, self._graph, concealment
        )

    def _with_scenarios(self, made: Result, plan: Plan, guards: list[IntentRecord], state: State) -> Result:
        """Pinned scenario files follow a plan of renames, as a part of its change."""
        if not only_renames(plan.steps) or not any(each.checks for each in guards):
            return made
        after = State(self._project, state.versions, made.after, self._graph)
        rewritten = Following(self.checker, state, after, plan.steps).rewritten_files(guards)
        before = {path: state.read(path) for path in rewritten} | made.before
        return dataclasses.replace(made, before=before, after=made.after | rewritten)

    def _require_confined_scripts(self, plan: Plan) -> None:
        """Where Godot has a sandbox, nobody was asked whether code may run without one."""
        has_script = any(step.op == "blender.script" for step in plan.steps)
        if has_script and self.stage.engine().sandbox and not self.blender.is_sandboxed:
            raise InputError("This Blender does not start in the sandbox, so blender.script is not run.")

    def _judge(
        self,
        plan: Plan,
        guards: list[IntentRecord],
        state: State,
        after: Contents,
        verification: Verification,
    ) -> Judgement:
        if not plan.checks and not any(each.checks for each in guards):
            return Judgement()  # A judge would read all the changed files again.
        compiles = all(finding.level != "syntax" for finding in verification.findings)
        judge = self._judge_of(state, after, compiles=compiles)
        judge.guard(guards if after else [], plan.steps)
        judge.accept(plan)
        return judge.judgement

    def _judge_of(self, state: State, change: Contents, *, compiles: bool = True) -> Judge:
        return Judge(self.checker, state, State(self._project, state.versions, change, self._graph), compiles)

    def _judge_deletions(self, plan: Plan, guards: list[IntentRecord], state: State) -> Judgement:
        """A plan that cannot be carried out is still told of the intents that would refuse it."""
        gone: Contents = {step.target: None for step in plan.steps if step.op == "file.delete"}
        judge = self._judge_of(state, gone, compiles=False)
        judge.guard(guards if gone else [])
        return judge.judgement


def _not_carried_out(error: InputError) -> Verification:
    file = error.details.get("file")
    finding = Finding(level="structure", message=str(error), file=file, line=error.details.get("line"))
    result = LevelResult(level="structure", status="failed", detail="The plan could not be carried out.")
    return Verification([finding], 0, [result], "")
