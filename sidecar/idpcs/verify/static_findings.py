"""What is wrong by the text of the files alone."""

from idpcs.graph.engine_classes import ClassData
from idpcs.records.evidence import Finding
from idpcs.verify.comparison import Comparison
from idpcs.verify.names import misnamed, unknown_buses
from idpcs.verify.scope import Scope
from idpcs.verify.state import State
from idpcs.verify.translations import inconsistent, keys_left_behind


def static_findings(state: State, changed: set[str], classes: ClassData) -> list[Finding]:
    faults = [
        Finding(level="structure", message=fault.message, file=fault.file, line=fault.line)
        for fault in state.graph.faults(classes)
        if fault.severity != "note" and fault.file in state.files
    ]
    return [*faults, *unknown_buses(state, changed), *inconsistent(state, changed)]


def new_static_findings(
    before: Scope, after: Scope, comparison: Comparison, classes: ClassData
) -> tuple[list[Finding], int]:
    """And how many others the project has."""
    changed = after.changed
    found = static_findings(after.state, changed, classes)
    new = comparison.only_new(found, static_findings(before.state, changed, classes)) if found else []
    sides = before.state, after.state, changed
    return [*new, *misnamed(*sides, classes.names), *keys_left_behind(*sides)], len(found) - len(new)
