"""The one plan format of direct commands, models and plan files."""

from typing import Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from idpcs.operations.catalogue import AnyOperation, Operation
from idpcs.records.base import Record

MOST_OPERATIONS = 5000


class Task(Record):
    name: str = ""
    operations: list[Operation] = Field(min_length=1)


class Plan(Record):
    format: Literal[1] = 1
    intent: str = Field(min_length=1)
    summary: str = ""
    """What the plan does and why, for the person who reviews it."""
    operations: list[Operation] = Field(default_factory=list)
    """Short for a single task."""
    tasks: list[Task] = Field(default_factory=list)
    checks: list[JsonValue] = Field(default_factory=list)

    @field_validator("checks")
    @classmethod
    def _has_no_checks(cls, checks: list[JsonValue]) -> list[JsonValue]:
        if checks:
            raise ValueError("this version cannot run acceptance checks; leave the list empty")
        return checks

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if bool(self.operations) == bool(self.tasks):
            raise ValueError("give either operations or tasks")
        if len(self.steps) > MOST_OPERATIONS:
            raise ValueError(f"a plan holds at most {MOST_OPERATIONS} operations")
        return self

    @property
    def steps(self) -> list[AnyOperation]:
        """Every operation, in the order in which it runs."""
        return self.operations or [operation for task in self.tasks for operation in task.operations]
