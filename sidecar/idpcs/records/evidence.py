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


class Evidence(Record):
    format: Literal[1] = 1
    id: str
    verdict: Verdict
    levels: list[LevelResult]
    findings: list[Finding]
    """Only those that the change brings."""
    earlier_findings: int = 0
    """How many findings the project also has without the change."""
    engine: str = ""
    sandboxed: bool = False
    files: dict[str, str | None] = {}
    """The SHA-256 of each file as verified; null for a deleted one."""
    seconds: float = 0
