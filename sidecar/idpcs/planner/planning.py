"""The planner's entry points: who writes the plan, a direct command or a model."""

from idpcs.operations.plan import Plan
from idpcs.planner.direct.commands import compile_command
from idpcs.planner.direct.completion import complete
from idpcs.planner.direct.errors import MayBeProseError
from idpcs.planner.direct.grammar import FORMS, Command, parse_command
from idpcs.planner.model_loop import ModelLoop
from idpcs.planner.workbench import Workbench
from idpcs.records.errors import InputError, SetupError
from idpcs.records.intent import Intent
from idpcs.system.settings import ModelSettings

__all__ = ["complete", "plan_intent"]

_DIRECT = "Direct command: "
_SET_UP_A_MODEL = "Choose one in the dock's settings, or run `idpcs model NAME [--base-url URL]`."


def plan_intent(intent: Intent, bench: Workbench, settings: ModelSettings, previous: Plan | None) -> None:
    """Rehearses at least one plan, of which the user reviews the last, or raises an IdpcsError."""
    if command := _direct_command(intent, previous, settings):
        try:
            operations = compile_command(command, intent.selection, bench)
        except MayBeProseError as error:
            if not settings.name:
                message = f"{error}\nAs free text, this needs a model. {_SET_UP_A_MODEL}"
                raise InputError(message, **error.details) from error
        else:
            bench.rehearse(
                Plan(intent=intent.statement, summary=f"{_DIRECT}{command}", operations=operations)
            )
            return
    if not settings.name:
        forms = "".join(f"\n  {form}" for form in FORMS)
        raise SetupError(
            f"Free text needs a model, and none is set up. {_SET_UP_A_MODEL}\n"
            f"These commands work without one:{forms}"
        )
    ModelLoop(intent, bench, settings).run(previous)


def _direct_command(intent: Intent, previous: Plan | None, settings: ModelSettings) -> Command | None:
    """A command replaces a command. As a comment on any other plan, it asks to amend that plan."""
    if not intent.comments:
        return parse_command(intent.statement)
    if previous:
        replaces = previous.summary.startswith(_DIRECT)
    else:
        replaces = not settings.name or parse_command(intent.statement) is not None
    return parse_command(intent.comments[-1]) if replaces else None
