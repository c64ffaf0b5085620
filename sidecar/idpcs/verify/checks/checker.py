"""Runs checks against one state of the project."""

from collections.abc import Sequence
from typing import Any

from idpcs.adapters.godot.class_data import class_data
from idpcs.adapters.godot.stage import Stage
from idpcs.graph.engine_classes import ClassData
from idpcs.operations.base import short
from idpcs.operations.checks import (
    FilesCheck,
    MachineCheck,
    NodeCheck,
    PropertyCheck,
    is_invariant,
)
from idpcs.operations.scenario import Scenario
from idpcs.records.errors import InputError
from idpcs.verify.checks import properties, protection
from idpcs.verify.checks.carrying import with_uids
from idpcs.verify.checks.outcome import Breach, Outcome
from idpcs.verify.checks.reach import scenario_of, sources_of
from idpcs.verify.checks.readings import Readings, Shape, read_properties, read_shape, subject_in
from idpcs.verify.play.runner import run_scenario
from idpcs.verify.state import State

_REMEMBERED_RUNS = 256


class Checker:
    """Use it during a turn on the stage. It remembers what the engine said about recent states."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._known: dict[object, Any] = {}

    def outcomes(self, checks: Sequence[MachineCheck], state: State, library: State) -> list[Outcome]:
        """Scenario files are read from `library`."""
        self._read([check for check in checks if isinstance(check, PropertyCheck)], state)
        return [self._outcome(check, state, library) for check in checks]

    def forget(self) -> None:
        self._known.clear()

    def with_baseline(self, check: MachineCheck, state: State) -> MachineCheck:
        """Writes into a check that something stays what that thing is now."""
        if isinstance(check, FilesCheck):
            if not (digests := protection.file_digests(check, state)):
                raise InputError(f"The check cannot be made: no file matches {check.path}.")
            return check.model_copy(update={"digests": digests})
        if isinstance(check, NodeCheck):
            if not (shape := self._shape(check, state)).digests:
                raise InputError(f"The check cannot be made: {short(check.scene)} has no node {check.node}.")
            overrides = {site: digest for site, digest in shape.overrides.items() if digest}
            return check.model_copy(update={"digests": shape.digests, "overrides": overrides})
        if isinstance(check, PropertyCheck) and is_invariant(check):
            bound = properties.with_present_values(check, self._readings(check, state))
            del self._known[self._key(state, subject_in(check))]
            if properties.with_present_values(check, self._readings(check, state)) != bound:
                raise InputError(f"{check.property} differs from run to run. Keep it in a range instead.")
            return properties.with_longest_watch(bound, self._readings(check, state), state, self.classes())
        return check

    def settled(self, check: MachineCheck, state: State) -> MachineCheck:
        """The check as it is kept, given the state in which it should pass."""
        if isinstance(check, PropertyCheck):
            check = properties.with_longest_watch(check, self._readings(check, state), state, self.classes())
        return with_uids(check, state.graph)

    def _outcome(self, check: MachineCheck, state: State, library: State) -> Outcome:
        if isinstance(check, PropertyCheck):
            return properties.judge_property(check, self._readings(check, state), state, self.classes())
        if isinstance(check, FilesCheck):
            return protection.judge_files(check, state)
        if isinstance(check, NodeCheck):
            return protection.judge_node(check, self._shape(check, state))
        try:
            return self._play(scenario_of(check, library), check.file, state)
        except InputError as error:
            return Outcome((Breach(str(error), check.file, is_absence=True),))

    def classes(self) -> ClassData:
        return class_data(self._stage.engine(), self._stage.workspace)

    def _readings(self, check: PropertyCheck, state: State) -> Readings:
        self._read([check], state)
        readings: Readings = self._known[self._key(state, subject_in(check))]
        return readings

    def _read(self, checks: list[PropertyCheck], state: State) -> None:
        """One process serves them all."""
        wanted = {
            subject_in(check): sources_of(check, state)
            for check in checks
            if self._key(state, subject_in(check)) not in self._known
        }
        if wanted:
            self._show(state)
            for subject, readings in read_properties(self._stage, wanted).items():
                self._known[self._key(state, subject)] = readings

    def _shape(self, check: NodeCheck, state: State) -> Shape:
        key = self._key(state, (check.scene, check.node))
        if key not in self._known:
            self._show(state)
            self._known[key] = read_shape(self._stage, check, sorted(state.graph.embedders([check.scene])))
        shape: Shape = self._known[key]
        return shape

    def _play(self, scenario: Scenario, file: str | None, state: State) -> Outcome:
        key = self._key(state, scenario.model_dump_json())
        if key not in self._known:
            self._show(state)
            self._known[key] = run_scenario(self._stage, scenario)
        result = self._known[key]
        if result.passed:
            return Outcome(seen=result.message)
        return Outcome(
            (Breach(f"{short(file) if file else 'The scenario'} fails.", file, detail=result.message),)
        )

    def _show(self, state: State) -> None:
        self._stage.cancellation.check()
        self._stage.show(state.versions, state.overlay)
        for forgotten in list(self._known)[:-_REMEMBERED_RUNS]:
            del self._known[forgotten]

    def _key(self, state: State, subject: object) -> object:
        return state.fingerprint, self._stage.engine(), subject
