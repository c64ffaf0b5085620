"""Holds a rehearsed change to its own checks and to the intents in force."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from idpcs.ledger.shared import IntentRecord
from idpcs.operations.base import BaseOperation, short
from idpcs.operations.checks import (
    AnyCheck,
    FilesCheck,
    MachineCheck,
    NodeCheck,
    PropertyCheck,
    Renaming,
    ScenarioCheck,
    ScoreCheck,
    is_invariant,
)
from idpcs.operations.plan import Plan
from idpcs.operations.renames import FileMove
from idpcs.records.errors import InputError
from idpcs.records.evidence import BrokenIntent, CheckResult, Conflict, Finding
from idpcs.records.intent import ONE_OFF, PRECEDENCE, Precedence
from idpcs.verify.checks import properties
from idpcs.verify.checks.carrying import carried, located
from idpcs.verify.checks.checker import Checker
from idpcs.verify.checks.following import Following
from idpcs.verify.checks.outcome import Breach, Outcome, in_words
from idpcs.verify.checks.reach import can_affect, scenario_of
from idpcs.verify.checks.scenario_paths import names_left_behind
from idpcs.verify.state import State

_MUST_COMPILE = "The scripts must compile first."


@dataclass
class Judgement:
    own: list[AnyCheck] = field(default_factory=list)
    """The plan's checks as they would be kept. The first of `results` are theirs."""
    results: list[CheckResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    broken: list[BrokenIntent] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    weakens: list[str] = field(default_factory=list)
    carries: dict[str, list[Renaming]] = field(default_factory=dict)
    followed: set[str] = field(default_factory=set)
    """The scenarios and saves that only follow the plan's renames."""


@dataclass
class Judge:
    """Use it once, during a turn on the stage."""

    checker: Checker
    before: State
    after: State
    compiles: bool = True
    reverses_renames: bool = False
    """The change takes a plan of renames out or puts it back, and its scenario files go with it."""
    judgement: Judgement = field(default_factory=Judgement)

    def accept(self, plan: Plan) -> None:
        """The plan's own checks. They should fail without the change, and pass with it."""
        given = [check for check in plan.checks if not isinstance(check, ScoreCheck)]
        results = iter(self._try(given, plan) if self.compiles else map(_not_run, given))
        for place, check in enumerate(plan.checks):
            kept, result = _awaited(check) if isinstance(check, ScoreCheck) else next(results)
            if any(each.name == result.name for each in self.judgement.results[:place]):
                result.name = f"{result.name} ({place + 1})"
            self.judgement.own.append(kept)
            self.judgement.results.insert(place, result)

    def guard(self, intents: Iterable[IntentRecord], steps: Sequence[BaseOperation] = ()) -> None:
        """The checks, and their scenario files, are those from before the change, but for its renames."""
        due = []
        for intent in intents:
            checks = [located(check, self.before) for check in intent.checks]
            taken_along = [self._taken_along(check, steps) for check in checks]
            if taken_along != checks:
                self.judgement.carries[intent.id] = list(map(Renaming.between, intent.checks, taken_along))
            for old, new in zip(checks, taken_along, strict=True):
                if old != new or can_affect(old, self.after.overlay, [self.before, self.after]):
                    due.append((intent, old, new))
        if self.compiles:
            together = [new for _, _, new in due if isinstance(new, PropertyCheck)]
            self.checker.outcomes(together, self.after, self.before)
        for intent, old, new in due:
            self._hold(intent, old, new, steps)

    def _taken_along(self, check: MachineCheck, steps: Sequence[BaseOperation]) -> MachineCheck:
        moved = carried(check, steps, self.before, self.after)
        if isinstance(check, ScenarioCheck) and check.scenario and self.compiles:
            return moved.model_copy(update={"scenario": self._following(steps).scenario(check.scenario)})
        # A node's digests hold the paths of its files, and a plan of moves alters nothing else.
        if (
            isinstance(check, NodeCheck)
            and self.compiles
            and {type(step) for step in steps} == {FileMove}
            and can_affect(check, self.after.overlay, [self.before, self.after])
            and not self.checker.outcomes([check], self.before, self.before)[0].breaches
        ):
            with contextlib.suppress(InputError):
                return self.checker.with_baseline(moved, self.after)
        return moved

    def _following(self, steps: Sequence[BaseOperation]) -> Following:
        return Following(self.checker, self.before, self.after, steps)

    def _try(self, given: list[MachineCheck], plan: Plan) -> list[tuple[AnyCheck, CheckResult]]:
        checker = self.checker
        bound = [checker.with_baseline(check, self.before) for check in given]
        promises = [check for check in given if plan.steps and not is_invariant(check)]
        earlier = iter(checker.outcomes(promises, self.before, self.after))
        bound = [
            carried(check, plan.steps, self.before, self.after) if is_invariant(written) else check
            for written, check in zip(given, bound, strict=True)
        ]
        checker.outcomes(
            [check for check in bound if isinstance(check, PropertyCheck)], self.after, self.after
        )
        kept = [checker.settled(check, self.after) for check in bound]
        tried: list[tuple[AnyCheck, CheckResult]] = []
        for written, check, outcome in zip(
            given, kept, checker.outcomes(kept, self.after, self.after), strict=True
        ):
            result = _result(check, outcome)
            result.is_proof = not plan.steps
            if written in promises:
                result.is_proof = bool(next(earlier).breaches)
                if not result.is_proof and not outcome.breaches:
                    result.detail += (
                        " It already passed without the change, so it does not show that it works."
                    )
            is_about_behaviour = isinstance(check, ScenarioCheck) and result.is_proof
            result.suggested = not plan.steps or plan.type not in ONE_OFF or is_about_behaviour
            result.pinned = not plan.steps
            lead = f"The check fails ({check.title}):" if plan.steps else "That does not hold now:"
            self._report(lead, outcome.breaches, check)
            tried.append((check, result))
        return tried

    def _hold(
        self, intent: IntentRecord, old: MachineCheck, new: MachineCheck, steps: Sequence[BaseOperation]
    ) -> None:
        has_followed = False
        if isinstance(old, ScenarioCheck) and isinstance(new, ScenarioCheck):
            has_followed = self.reverses_renames or self._following(steps).has_only_followed(old, new)
            edited = self._edited_judges(old)
            if has_followed:
                self.judgement.followed.update(edited)
            else:
                self.judgement.weakens += [
                    f"It changes {short(path)}, by which {intent.id} is checked." for path in edited
                ]
        if not (outcome := self._after(old, new, has_followed=has_followed)):
            self.judgement.results.append(
                _not_run(new)[1].model_copy(update={"intent": intent.id, "pinned": True})
            )
            return
        result = _result(new, outcome)
        result.intent, result.pinned = intent.id, True
        self.judgement.results.append(result)
        breaches = outcome.breaches + outcome.doubts
        if breaches:
            [earlier] = self.checker.outcomes([old], self.before, self.before)
            breaches = tuple(each for each in breaches if each not in earlier.breaches + earlier.doubts)
        if not breaches:
            if outcome.breaches:
                result.status, result.detail = (
                    "not_checked",
                    f"Broken without this change too. {result.detail}",
                )
            return
        result.status, result.detail = "failed", in_words(breaches)
        if PRECEDENCE[intent.type] == Precedence.PREFERENCE:
            self.judgement.conflicts.append(
                Conflict(intent=intent.id, statement=intent.statement, why=result.detail)
            )
            return
        if (
            broken := BrokenIntent(intent=intent.id, statement=intent.statement)
        ) not in self.judgement.broken:
            self.judgement.broken.append(broken)
        lead = f"This breaks {intent.id}, “{intent.statement}”:"
        if isinstance(new, ScenarioCheck):
            lead += self._about_old_paths(new, steps, self.after if has_followed else self.before)
        self._report(lead, breaches, new)

    def _about_old_paths(self, check: ScenarioCheck, steps: Sequence[BaseOperation], library: State) -> str:
        with contextlib.suppress(InputError):
            if names := names_left_behind(scenario_of(check, library), steps):
                return (
                    f" Its pinned scenario names {names[0]} by the old path, and cannot follow this change. "
                    "To keep the check, supersede the intent, put the scenario with the new path in a file, "
                    "and add the rule `always pass FILE`."
                )
        return ""

    def _edited_judges(self, check: ScenarioCheck) -> list[str]:
        """The scenario's file, and the saves that it starts from."""
        paths = [check.file] if check.file else []
        with contextlib.suppress(InputError):
            paths += scenario_of(check, self.before).user_files.values()
        return [path for path in paths if path in self.after.overlay]

    def _after(self, old: MachineCheck, new: MachineCheck, *, has_followed: bool) -> Outcome | None:
        """None if that cannot be told."""
        if not self.compiles and not isinstance(new, FilesCheck):
            if isinstance(new, PropertyCheck) and properties.is_plainly_gone(new, self.before, self.after):
                return Outcome((properties.absence(new),))
            return None
        if has_followed:
            return self.checker.outcomes([new], self.after, self.after)[0]
        if isinstance(old, ScenarioCheck):
            # A scenario's file is read from before the change, where it has its old path.
            return self.checker.outcomes([old if old.file else new], self.after, self.before)[0]
        [outcome] = self.checker.outcomes([new], self.after, self.before)
        if old != new and isinstance(new, PropertyCheck) and not outcome.breaches:
            # Something new may have taken the old name.
            left_behind = old.model_copy(update={"exceptions": new.exceptions})
            [namesake] = self.checker.outcomes([left_behind], self.after, self.before)
            if not any(breach.is_absence for breach in namesake.breaches):
                return namesake
        return outcome

    def _report(self, lead: str, breaches: Sequence[Breach], check: MachineCheck) -> None:
        if breaches:
            edit = isinstance(check, PropertyCheck) and properties.edited_default(
                check, self.before, self.after
            )
            file, line = edit or (breaches[0].file, None)
            message = f"{lead} {in_words(breaches)}"
            self.judgement.findings.append(Finding(level="intent", file=file, line=line, message=message))


def _result(check: MachineCheck, outcome: Outcome) -> CheckResult:
    return CheckResult(name=check.title, kind=check.kind, status=outcome.status, detail=outcome.detail)


def _not_run(check: MachineCheck) -> tuple[AnyCheck, CheckResult]:
    return check, CheckResult(name=check.title, kind=check.kind, status="not_checked", detail=_MUST_COMPILE)


def _awaited(check: ScoreCheck) -> tuple[AnyCheck, CheckResult]:
    detail = f"Waits for a person's score of at least {check.at_least}. Until then it cannot be kept."
    return check, CheckResult(name=check.name, kind=check.kind, status="pending", detail=detail)
