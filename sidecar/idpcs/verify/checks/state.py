"""The project as a check sees it, and what a check can make of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from idpcs.adapters.godot.mirror import with_overlay
from idpcs.graph.project_graph import ProjectGraph
from idpcs.system.file_index import Versions, fingerprint
from idpcs.system.files import Contents
from idpcs.system.project import Project

_SHOWN_BREACHES = 2


@dataclass(frozen=True)
class State:
    """The project, with or without a change on top."""

    project: Project
    base_graph: ProjectGraph
    versions: Versions
    overlay: Contents = field(default_factory=dict)

    @cached_property
    def graph(self) -> ProjectGraph:
        return self.base_graph.with_overlay(self.overlay) if self.overlay else self.base_graph

    @cached_property
    def files(self) -> Versions:
        return with_overlay(self.versions, self.overlay)

    @cached_property
    def key(self) -> str:
        return fingerprint(self.files)

    def read(self, path: str) -> bytes | None:
        return self.overlay[path] if path in self.overlay else self.project.read(path)

    def with_change(self, change: Contents) -> "State":
        return State(self.project, self.base_graph, self.versions, self.overlay | change)


@dataclass(frozen=True)
class Breach:
    """Equal breaches are the same fault, so a change is not blamed for one that it found."""

    message: str
    file: str | None = None
    is_absence: bool = False
    """What the check is about is not there."""
    version: str = ""
    """Tells one wrong content from another."""
    detail: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.message} {self.detail}".strip()


@dataclass(frozen=True)
class Outcome:
    breaches: tuple[Breach, ...] = ()
    seen: str = ""
    """What was found, for a check that passes."""
    doubts: tuple[Breach, ...] = ()
    """What could not be looked at."""

    @property
    def status(self) -> Literal["passed", "failed", "not_checked"]:
        return "failed" if self.breaches else "not_checked" if self.doubts else "passed"

    @property
    def detail(self) -> str:
        return in_words(self.breaches or self.doubts) or self.seen


def in_words(breaches: Sequence[Breach]) -> str:
    more = [f"And {len(breaches) - _SHOWN_BREACHES} more."] if len(breaches) > _SHOWN_BREACHES else []
    return " ".join([*map(str, breaches[:_SHOWN_BREACHES]), *more])
