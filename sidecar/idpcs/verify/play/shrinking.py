"""Cuts a failing scenario down to the steps that matter."""

import time
from collections.abc import Callable

from idpcs.operations.scenario import Scenario, Step
from idpcs.verify.play.game import Failure
from idpcs.verify.play.runner import IdleRuns, run_scenario
from idpcs.verify.play.venue import Venue

_MOST_RUNS = 60
_SECONDS = 60


def shrink(venue: Venue, scenario: Scenario, cause: Failure, idle: IdleRuns) -> Scenario:
    """A scenario that fails as `scenario` does, and has been seen to."""
    steps = scenario.steps[: cause.step + 1] if cause.step is not None else [Step(wait=1)]
    # With steps left out, a missed expectation would be missed even after the game was mended.
    if cause.kind not in ("expectation", "mistake"):
        deadline = time.monotonic() + _SECONDS
        runs = 0

        def fails(candidate: list[Step]) -> bool:
            nonlocal runs
            runs += 1
            if runs > _MOST_RUNS or time.monotonic() > deadline:
                return False
            result = run_scenario(venue, scenario.model_copy(update={"steps": candidate}), idle=idle)
            return not result.passed and result.failures[0].signature == cause.signature

        steps = fewest(steps, fails)
    return scenario.model_copy(update={"steps": steps})


def fewest(steps: list[Step], fails: Callable[[list[Step]], bool]) -> list[Step]:
    """Tries the last step alone, then leaves out ever smaller runs of steps."""
    if len(steps) > 1 and fails(steps[-1:]):
        return steps[-1:]
    size = len(steps) // 2
    while size:
        start = 0
        while start < len(steps):
            candidate = steps[:start] + steps[start + size :]
            if candidate and fails(candidate):
                steps = candidate
            else:
                start += size
        size = min(size // 2, len(steps) // 2)
    return steps
