"""The one plan format of direct commands, models and plan files."""

from typing import Literal, Self

from pydantic import Field, model_validator

from idpcs.operations.catalogue import AnyOperation, Operation
from idpcs.operations.checks import Check, site_of
from idpcs.operations.scenes import NodeSet
from idpcs.operations.settings import SettingSet
from idpcs.records.base import Record, SparseRecord
from idpcs.records.intent import ChangeSpec, IntentType, Relation

MOST_OPERATIONS = 5000
MOST_CHECKS = 50


class Task(Record):
    name: str = ""
    operations: list[Operation] = Field(min_length=1)


class Plan(SparseRecord):
    """One with no operations changes only the ledger."""

    format: Literal[1] = 1
    intent: str = Field(min_length=1)
    type: IntentType = "design_change"
    summary: str = ""
    """What the plan does and why, for the person who reviews it."""
    spec: ChangeSpec | None = None
    relations: list[Relation] = []
    operations: list[Operation] = []
    """Short for a single task."""
    tasks: list[Task] = []
    checks: list[Check] = Field(default=[], max_length=MOST_CHECKS)

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        is_for_the_ledger = self.checks or self.relations or "type" in self.model_fields_set
        if (self.operations and self.tasks) or not (self.steps or is_for_the_ledger):
            raise ValueError("give either operations or tasks")
        if len(self.steps) > MOST_OPERATIONS:
            raise ValueError(f"a plan holds at most {MOST_OPERATIONS} operations")
        return self

    @property
    def steps(self) -> list[AnyOperation]:
        """Every operation, in the order in which it runs."""
        return self.operations or [operation for task in self.tasks for operation in task.operations]

    @property
    def is_tweak(self) -> bool:
        return all(isinstance(step, NodeSet | SettingSet) for step in self.steps)

    @property
    def properties_set(self) -> list[str]:
        return [step.name for step in self.steps if isinstance(step, SettingSet)] + [
            f"{site_of(step.scene, step.node)}.{name}"
            for step in self.steps
            if isinstance(step, NodeSet)
            for name in step.properties
        ]
