"""The figures, from the events. docs/intents.md gives each formula."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from idpcs.graph.model import Relation, Status
from idpcs.graph.project_graph import ProjectGraph
from idpcs.graph.queries.health import orphans
from idpcs.graph.queries.per_revision import per_revision
from idpcs.workflow.events import Event, Events

_LONGEST_ATTENTION = timedelta(minutes=10)
"""A longer gap is a person doing something else."""
_REWORK_WINDOW = timedelta(days=7)
_TAKEN_OUT = ("undone", "rolled_back")


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    value: float | None
    """None if there is no data."""
    unit: str
    basis: str


@dataclass
class _Life:
    """The events of one change."""

    events: list[Event] = field(default_factory=list)

    def each(self, *names: str) -> list[Event]:
        return [event for event in self.events if event["event"].removeprefix("change.") in names]

    def first(self, *names: str) -> Event:
        return next(iter(self.each(*names)), {})

    @property
    def intent(self) -> str:
        return str(self.events[0]["intent"])

    @property
    def result(self) -> Event:
        """How planning ended. A question, or a cancellation, is no result."""
        event = self.first("review", "failed")
        return {} if event.get("error") == "ambiguous" else event

    @property
    def was_accepted(self) -> bool:
        return bool(self.first("review").get("verdict") == "accept")

    @property
    def was_taken_out(self) -> bool:
        return any(each["event"] != "change.applied" for each in self.each("applied", *_TAKEN_OUT)[-1:])

    @property
    def was_scored_low(self) -> bool:
        return any(each["verdict"] != "accept" for each in self.each("scored")[-1:])

    @property
    def was_turned_down(self) -> bool:
        return self.was_accepted and bool(self.each("rejected", "revised") or self.was_scored_low)

    @property
    def working_seconds(self) -> float:
        """From the proposal to its end, less any wait for consent."""
        states = [event for event in self.events if "tokens" in event]
        working = ("change.planning", "change.rehearsing")
        return sum(_gap(a, b).total_seconds() for a, b in itertools.pairwise(states) if a["event"] in working)


def measure_project(graph: ProjectGraph, events: Events) -> None:
    events.record("project.measured", **_counts(graph))


@per_revision
def _counts(graph: ProjectGraph) -> dict[str, int]:
    references = [edge.status for edge in graph.edges() if edge.relation is not Relation.CONTAINS]
    return {
        "files": len(graph.files()),
        "orphans": len(orphans(graph)),
        "references": len(references),
        "resolved": references.count(Status.RESOLVED),
    }


def figures(events: list[Event]) -> list[Figure]:
    by_change: dict[str, _Life] = {}
    for event in events:
        if event["event"].startswith("change."):
            by_change.setdefault(event["change"], _Life()).events.append(event)
    lives = list(by_change.values())
    ended = [life for life in lives if life.result]
    applied = sorted(
        (life for life in lives if life.each("applied")), key=lambda life: life.first("applied")["at"]
    )
    return [
        _rate("success_rate", "Task success rate", [life.was_accepted for life in ended], "changes"),
        _rate("rollback_rate", "Rollback rate", [life.was_taken_out for life in applied], "applied changes"),
        _interventions(lives, events),
        _misreadings(lives),
        _repairs(ended),
        *_costs(ended),
        _rate("rework_rate", "Repeated modification rate", list(_reworked(applied)), "changes to files"),
        *_of_project(events),
        _acceptance(lives),
        _eidr(lives, events),
    ]


def _rate(name: str, title: str, cases: list[bool], what: str) -> Figure:
    share = sum(cases) / len(cases) if cases else None
    return Figure(
        name, title, share, "share", f"{sum(cases)} of {len(cases)} {what}" if cases else f"no {what}"
    )


def _mean(name: str, title: str, values: list[float], unit: str, what: str = "changes") -> Figure:
    mean = sum(values) / len(values) if values else None
    return Figure(name, title, mean, unit, f"{len(values) or 'no'} {what}")


def _interventions(lives: list[_Life], events: list[Event]) -> Figure:
    asked = [life.intent for life in lives if life.each("planning")]
    again = len(asked) - len(set(asked))
    dropped = sum(bool(life.each("rejected", *_TAKEN_OUT)) for life in lives)
    mended = sum(event["event"] == "intent.mended" for event in events)
    basis = f"{again} revised or answered, {dropped} rejected or taken out, {mended} mended"
    count = again + dropped + mended if lives or mended else None
    return Figure(
        "interventions", "Human interventions", count, "count", "no changes" if count is None else basis
    )


def _misreadings(lives: list[_Life]) -> Figure:
    misread = {life.intent for life in lives if life.was_turned_down}
    cases = [intent in misread for intent in {life.intent for life in lives if life.was_accepted}]
    return _rate("misreading_rate", "Intent misreading rate", cases, "intents with an accepted plan")


def _repairs(ended: list[_Life]) -> Figure:
    failed = [life for life in ended if life.first("rehearsed").get("verdict", "accept") != "accept"]
    cases = [life.was_accepted for life in failed if life.result["tokens"]]
    return _rate("repair_rate", "Automatic repair rate", cases, "model plans that failed at first")


def _costs(ended: list[_Life]) -> list[Figure]:
    dollars = [life.result["dollars"] for life in ended if life.result["dollars"] is not None]
    engine = [sum(event["seconds"] for event in life.each("rehearsed")) for life in ended]
    return [
        _mean("tokens_per_change", "Tokens per change", [life.result["tokens"] for life in ended], "tokens"),
        _mean(
            "dollars_per_change", "Model cost per change", dollars, "dollars", "changes with a known price"
        ),
        _mean("seconds_per_change", "Time per change", [life.working_seconds for life in ended], "seconds"),
        _mean("engine_seconds_per_change", "Compute per change", engine, "seconds"),
    ]


def _reworked(applied: list[_Life]) -> Iterator[bool]:
    last: dict[str, Event] = {}
    for event in (life.first("applied") for life in applied):
        if event["files"]:
            yield any(path in last and _gap(last[path], event) <= _REWORK_WINDOW for path in event["files"])
            last |= dict.fromkeys(event["files"], event)


def _of_project(events: list[Event]) -> list[Figure]:
    last = next((event for event in reversed(events) if event["event"] == "project.measured"), {})
    resolved, references = last.get("resolved", 0), last.get("references", 0)
    coverage = resolved / references if references else None
    return [
        Figure("orphans", "Unused files", last.get("orphans"), "count", f"{last.get('files', 'no')} files"),
        Figure(
            "graph_coverage", "Graph coverage", coverage, "share", f"{resolved} of {references} references"
        ),
    ]


def _acceptance(lives: list[_Life]) -> Figure:
    judged = [
        life
        for life in lives
        if life.was_turned_down or life.first("applied").get("human_review") == "approved"
    ]
    cases = [not life.was_turned_down for life in judged]
    return _rate("acceptance_rate", "Human acceptance rate", cases, "plans that a person judged")


def _eidr(lives: list[_Life], events: list[Event]) -> Figure:
    standing = [life for life in lives if life.each("applied") and not life.was_taken_out]
    delivered = {life.intent for life in standing if not life.was_scored_low}
    compute = sum(life.working_seconds for life in lives)
    repair = _attention(_repairs_by_hand(lives, events))
    rollback = _attention(
        (life.first("applied"), life.each(*_TAKEN_OUT)[-1])
        for life in lives
        if life.was_taken_out and life.each("applied")
    )
    hours = (compute + repair + rollback) / 3600
    basis = (
        f"{len(delivered)} delivered; {compute:.0f} s of compute, {repair:.0f} s of repair by hand, "
        f"{rollback:.0f} s on changes that were taken out"
    )
    value = len(delivered) / hours if hours else None
    return Figure(
        "eidr", "Effective intent delivery rate", value, "intents an hour", basis if hours else "no changes"
    )


def _repairs_by_hand(lives: list[_Life], events: list[Event]) -> Iterator[tuple[Event, Event]]:
    """From a broken intent to its mending, and from a result to the comment on it."""
    broken: dict[str, Event] = {}
    for event in events:
        if event["event"] == "intent.broken":
            broken.setdefault(event["intent"], event)
        elif event["event"] == "intent.mended" and event["intent"] in broken:
            yield broken.pop(event["intent"]), event
    results: dict[str, Event] = {}
    for life in lives:
        if life.each("planning") and results.get(life.intent):
            yield results[life.intent], life.first("planning")
        results[life.intent] = life.first("review", "failed")


def _attention(spans: Iterable[tuple[Event, Event]]) -> float:
    return sum(max(min(_gap(start, end), _LONGEST_ATTENTION).total_seconds(), 0) for start, end in spans)


def _gap(start: Event, end: Event) -> timedelta:
    return datetime.fromisoformat(end["at"]) - datetime.fromisoformat(start["at"])
