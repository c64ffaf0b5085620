"""Takes pinned scenarios along with a plan of renames, and tells that from any other edit of them."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from idpcs.ledger.shared import IntentRecord
from idpcs.operations.base import BaseOperation
from idpcs.operations.checks import ScenarioCheck
from idpcs.operations.scenario import Scenario
from idpcs.records.errors import InputError
from idpcs.system.files import Contents
from idpcs.system.yaml_edits import with_texts_replaced
from idpcs.system.yaml_files import load_record
from idpcs.verify.checks.carrying import carried, located
from idpcs.verify.checks.checker import Checker
from idpcs.verify.checks.reach import scenario_of
from idpcs.verify.checks.scenario_paths import only_renames, renamed, with_files_moved
from idpcs.verify.state import State


@dataclass
class Following:
    """Use it during a turn on the stage."""

    checker: Checker
    before: State
    after: State
    steps: Sequence[BaseOperation]

    def scenario(self, old: Scenario) -> Scenario:
        moved, followed = self._forms(old)
        # One that passes with its old names meant other things, such as the nodes of a later scene.
        tried = [ScenarioCheck(scenario=moved)] if followed != moved else []
        is_needed = any(each.breaches for each in self.checker.outcomes(tried, self.after, self.before))
        return followed if is_needed else moved

    def rewritten_files(self, intents: Iterable[IntentRecord]) -> Contents:
        """The scenario files that must change with the plan."""
        checks = (located(check, self.before) for intent in intents for check in intent.checks)
        rewritten: Contents = {}
        for old in checks if only_renames(self.steps) else ():
            new = carried(old, self.steps, self.before, self.after)
            if isinstance(old, ScenarioCheck) and isinstance(new, ScenarioCheck) and new.file:
                with contextlib.suppress(InputError):  # The judge reports a file that cannot be read.
                    wanted = self.scenario(scenario_of(old, self.before))
                    rewritten |= self._written_as(new.file, scenario_of(new, self.after), wanted)
        return rewritten

    def has_only_followed(self, old: ScenarioCheck, new: ScenarioCheck) -> bool:
        """Whether the scenario and its saves differ by nothing but the plan's renames."""
        if not only_renames(self.steps):
            return False
        try:
            earlier, later = scenario_of(old, self.before), scenario_of(new, self.after)
        except InputError:
            return False
        saves = zip(earlier.user_files.values(), later.user_files.values(), strict=True)
        return later in self._forms(earlier) and all(
            self.before.read(source) == self.after.read(moved)
            for source, moved in saves
            if source in self.after.overlay
        )

    def _forms(self, old: Scenario) -> tuple[Scenario, Scenario]:
        if not only_renames(self.steps):
            return old, old
        followed = renamed(old, self.steps, self.before.graph, self.checker.classes().names)
        return with_files_moved(old, self.steps), followed

    def _written_as(self, file: str, present: Scenario, wanted: Scenario) -> Contents:
        if present == wanted:
            return {}
        texts = ([each.scene, *each.expressions] for each in (present, wanted))
        for data in with_texts_replaced(self.after.read(file) or b"", dict(zip(*texts, strict=True))):
            with contextlib.suppress(InputError):
                if load_record(Scenario, data, file) == wanted:
                    return {file: data}
        return {}
