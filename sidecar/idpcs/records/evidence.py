"""What verification found."""

from typing import Literal

from idpcs.records.base import Record

Level = Literal["structure", "syntax", "function", "integration", "runtime", "intent", "governance"]
Verdict = Literal["accept", "revise", "reject"]


class Finding(Record):
    level: Level
    message: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


class LevelResult(Record):
    level: Level
    status: Literal["passed", "failed", "not_checked"]
    detail: str


class CheckResult(Record):
    name: str
    kind: str
    status: Literal["passed", "failed", "not_checked", "pending"]
    detail: str
    intent: str | None = None
    """The earlier intent that the check belongs to. None for the plan's own."""
    is_proof: bool = False
    """Whether it passes thanks to the change."""
    suggested: bool = False
    pinned: bool = False


class BrokenIntent(Record):
    intent: str
    statement: str


class Conflict(BrokenIntent):
    why: str


class Evidence(Record):
    format: Literal[1] = 1
    id: str
    verdict: Verdict
    levels: list[LevelResult]
    findings: list[Finding]
    """Only those that the change brings."""
    earlier_findings: int = 0
    """How many findings the project also has without the change."""
    checks: list[CheckResult] = []
    broken: list[BrokenIntent] = []
    conflicts: list[Conflict] = []
    """Contradictions that do not refuse the change."""
    weakens: list[str] = []
    """What needs an approval of its own."""
    measures: dict[str, float] = {}
    engine: str = ""
    sandboxed: bool = False
    files: dict[str, str | None] = {}
    """The SHA-256 of each file as verified; null for a deleted one."""
    seconds: float = 0
