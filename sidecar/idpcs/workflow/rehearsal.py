"""Tries a change on the stage and stores what came of it."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from idpcs.adapters.godot.mirror import with_overlay
from idpcs.adapters.godot.plan_runner import PlanRunner
from idpcs.adapters.godot.stage import Stage
from idpcs.adapters.godot.updates import scene_update
from idpcs.graph.project_graph import ProjectGraph
from idpcs.ledger.change import Change
from idpcs.ledger.snapshots import Snapshots
from idpcs.operations.plan import Plan
from idpcs.policy.assessment import assess
from idpcs.policy.rules import policy_in_force
from idpcs.records.errors import InputError
from idpcs.records.evidence import Finding, LevelResult
from idpcs.records.reflection import Reflection
from idpcs.system.cancel import Cancellation
from idpcs.system.file_index import FileIndex, Versions, fingerprint
from idpcs.system.files import Contents, replace_file
from idpcs.system.workspace import Workspace
from idpcs.verify.bundle import bundle
from idpcs.verify.verifier import Verification, Verifier
from idpcs.workflow.book import Book


class Rehearsals:
    def __init__(self, workspace: Workspace, graph: ProjectGraph, book: Book, snapshots: Snapshots) -> None:
        self.stage = Stage(workspace, graph)
        self._workspace = workspace
        self._project = workspace.project
        self._graph = graph
        self._book = book
        self._snapshots = snapshots
        self._index = FileIndex(workspace.project.root)
        self._verifier = Verifier(self.stage, graph)

    def look(self) -> Versions:
        """The project as it is now. The graph follows."""
        versions = self._index.scan()
        self._graph.update(versions)
        return versions

    def log_file(self, evidence: str) -> Path:
        return self._workspace.data / "logs" / f"{evidence}.log"

    @contextlib.contextmanager
    def clean_stage(self, cancellation: Cancellation) -> Iterator[Versions]:
        with self.stage.turn(cancellation):
            versions = self.look()
            self.stage.show(versions, {})
            yield versions

    def reflect(self, method: str, cancellation: Cancellation, **parameters: Any) -> Reflection:
        with self.clean_stage(cancellation):
            return Reflection.model_validate(self.stage.call(method, **parameters))

    def compare(self, change: Contents, base: Contents) -> list[Finding]:
        """The findings that `change` brings to the project with `base` on top."""
        with self.clean_stage(Cancellation()) as versions:
            return self._verifier.verify(versions, change, base).findings

    def rehearse(
        self, change: Change, plan: Plan, cancellation: Cancellation, *, reuse: bool = False
    ) -> None:
        """With `reuse`, verifies the change's stored bytes again instead of running its operations."""
        started = time.monotonic()
        policy = policy_in_force(self._project)
        before: Contents = {}
        after: Contents = {}
        verification = Verification([], 0, [], "")
        with self.stage.turn(cancellation):
            versions = self.look()
            assessment = assess(plan, {}, {}, self._project, versions, policy)
            try:
                if reuse:
                    before, after = self._snapshots.load(change.before), self._snapshots.load(change.after)
                elif not assessment.refusals:
                    self._book.report(change, "Rehearsing on the hidden copy")
                    before, after = PlanRunner(self._project, self._graph, self.stage, versions).run(plan)
                    if not after:
                        raise InputError("The plan changes nothing: the project is already like that.")
                assessment = assess(plan, before, after, self._project, versions, policy)
                if not assessment.refusals:
                    self._book.report(change, "Running the game")
                    verification = self._verifier.verify(versions, after, {})
            except InputError as error:
                verification = _not_carried_out(error)
        evidence = bundle(assessment, verification, self.stage.engine(), after, time.monotonic() - started)
        replace_file(self.log_file(evidence.id), verification.log.encode())
        self._book.update(
            change,
            plan=plan,
            risk=assessment.risk,
            risk_reasons=assessment.reasons,
            evidence=evidence,
            before=self._snapshots.store(before),
            after=self._snapshots.store(after),
            project_before=fingerprint(versions),
            project_after=fingerprint(with_overlay(versions, after)),
            reloads=scene_update(before, after, self._graph)["reloads"],
        )


def _not_carried_out(error: InputError) -> Verification:
    file = error.details.get("file")
    finding = Finding(level="structure", message=str(error), file=file, line=error.details.get("line"))
    result = LevelResult(level="structure", status="failed", detail="The plan could not be carried out.")
    return Verification([finding], 0, [result], "")
