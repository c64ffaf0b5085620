"""Runs the engine on one side of a change, with all of its processes side by side."""

import threading
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal, get_args

from idpcs.adapters.godot.game import Run
from idpcs.adapters.godot.stage import Stage
from idpcs.records.evidence import Finding
from idpcs.verify.comparison import distinct
from idpcs.verify.engine_findings import findings_of
from idpcs.verify.project_tests import TestReport, affected_suites, run_tests
from idpcs.verify.runs import Runs
from idpcs.verify.saves import affected_saves, refusals, values_read
from idpcs.verify.scope import Scope

Part = Literal["game", "files", "tests", "saves"]
PARTS: tuple[Part, ...] = get_args(Part)


@dataclass
class Examination:
    game: Run | None = None
    files: Run = field(default_factory=Run)
    tests: TestReport | None = None
    saves: dict[str, dict[str, str]] = field(default_factory=dict)
    """The values that were read from each old save."""
    found: dict[Part, list[Finding]] = field(default_factory=dict)

    @property
    def findings(self) -> list[Finding]:
        return distinct(finding for part in PARTS for finding in self.found.get(part, []))

    @property
    def log(self) -> str:
        outputs = {"The game": self.game, "The affected files": self.files, "The project's tests": self.tests}
        return "\n".join(
            f"--- {title} ---\n{run.output}" for title, run in outputs.items() if run and run.output
        )


class Examiner:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.runs = Runs(stage)
        self._game_quits = False

    def examine(
        self, scope: Scope, parts: Collection[Part], *, seed: int = 1, slack: float = 1, idle: bool = False
    ) -> Examination:
        state, result = scope.state, Examination()
        self._stage.show(state.versions, state.overlay)
        suites = affected_suites(scope) if "tests" in parts else {}
        abandoned = threading.Event()
        with ThreadPoolExecutor(2) as beside:
            try:
                tests = suites and beside.submit(
                    run_tests, self._stage, state, suites, lambda: not abandoned.is_set()
                )
                files = beside.submit(self._load, scope, seed, slack, result) if "files" in parts else None
                if "game" in parts:
                    result.game = self.runs.game(scope, seed, slack, idle=idle)
                    result.found["game"] = findings_of(result.game, state)
                    self._game_quits = result.game.ending == "quit"
                if "saves" in parts and not self._is_doomed(result):
                    self._try_old_saves(scope, slack, result)
                if files:
                    files.result()
                if files and self._game_quits:
                    self._run_the_rest_alone(scope, seed, slack, result)
                if tests and not self._is_doomed(result):
                    result.tests = tests.result()
                    result.found["tests"] = result.tests.failures
            finally:
                abandoned.set()
        return result

    def compile(self, scope: Scope) -> Examination:
        """Only the compiler's word on the affected code."""
        self._stage.show(scope.state.versions, scope.state.overlay)
        run = self.runs.files(scope, scope.code, None, 1, 1)
        found = [each for each in findings_of(run, scope.state) if each.level == "syntax"]
        return Examination(files=run, found={"files": found})

    def _load(self, scope: Scope, seed: int, slack: float, result: Examination) -> None:
        assets = scope.assets
        result.files = self.runs.files(
            scope, [*assets, *scope.code, *scope.data], scope.run_alone, seed, slack
        )
        result.found["files"] = [
            each.model_copy(update={"level": "integration"}) if each.file in assets else each
            for each in findings_of(result.files, scope.state)
        ]

    def _try_old_saves(self, scope: Scope, slack: float, result: Examination) -> None:
        for save in affected_saves(scope):
            fixture, run = save["fixture"], self.runs.old_save(scope, save, slack)
            result.saves[fixture] = values_read(run)
            errors = findings_of(run, scope.state)
            result.found.setdefault("saves", []).extend([*errors, *refusals(run, fixture)])

    def _run_the_rest_alone(self, scope: Scope, seed: int, slack: float, result: Examination) -> None:
        """The scenes that were left to a game which then quit by itself."""
        rest = [path for path in scope.scenes if path not in scope.run_alone]
        run = self.runs.files(scope, rest, rest, seed, slack)
        result.files.ran |= run.ran
        result.found["files"] += findings_of(run, scope.state)

    @staticmethod
    def _is_doomed(result: Examination) -> bool:
        """Other runs of a game that hangs would be waited for in vain."""
        return bool(result.game and result.game.ending == "hang")
