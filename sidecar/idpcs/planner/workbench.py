"""What a planner may use. The workflow supplies it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from idpcs.graph.project_graph import ProjectGraph
from idpcs.operations.plan import Plan
from idpcs.planner.play_tools import Console
from idpcs.records.evidence import Finding, Verdict
from idpcs.records.reflection import Reflection
from idpcs.system.cancel import Cancellation
from idpcs.system.project import Project


@dataclass(frozen=True)
class Trial:
    verdict: Verdict
    findings: list[Finding]


class Workbench(Protocol):
    project: Project
    graph: ProjectGraph
    cancellation: Cancellation

    def reflect_node(self, scene: str, node: str) -> Reflection:
        """Raises InputError, naming the nearest node, if there is no such node."""

    def reflect_class(self, name: str) -> Reflection:
        """An engine class or a class_name. Raises InputError, naming the nearest class."""

    def rehearse(self, plan: Plan) -> Trial:
        """Tries the plan from the project's present state. The last plan tried is the one reviewed."""

    def rehearse_variant(self, plan: Plan) -> Trial:
        """Tries a plan that is offered beside the one that was accepted."""

    def console(self) -> AbstractContextManager[Console]:
        """Costs nothing until a game is started on it."""

    def picture(self, digest: str) -> bytes:
        """One that came with the intent, as a PNG or JPEG."""

    def report(self, progress: str) -> None:
        """Tells the user, in a few words, what is going on."""

    def spend(self, tokens: int, dollars: float | None) -> None:
        """Adds one model call to the change's cost."""
