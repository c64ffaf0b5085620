"""Finds the intents in a design document or an issue's text. The user confirms each one."""

import re
from collections.abc import Callable
from typing import get_args

from pydantic import Field, ValidationError

from idpcs.gateway.client import ModelClient
from idpcs.gateway.messages import Message, Tool
from idpcs.planner.briefing import write_overview
from idpcs.planner.descriptions import tagged
from idpcs.planner.direct.rules import RULE_FORMS, parse_rule
from idpcs.planner.model_loop import MOST_WASTED_TURNS
from idpcs.planner.planning import SET_UP_A_MODEL
from idpcs.planner.prompts import prompt
from idpcs.planner.tool_schema import list_mistakes, tool_of
from idpcs.planner.visible_files import withhold_secrets
from idpcs.planner.workbench import Workbench
from idpcs.records.base import Record
from idpcs.records.errors import InputError, ModelError, SetupError
from idpcs.records.intent import Intent, IntentType
from idpcs.system.settings import ModelSettings

LONGEST_DOCUMENT = 100_000
MOST_DRAFTS = 30

_MARKUP = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\]\s+)?|`|\.\s*$")


class Draft(Record):
    """One thing that the document asks for."""

    statement: str = Field(min_length=1, max_length=2000)
    """One sentence that stands on its own, in the document's language."""
    type: IntentType
    quote: str = ""
    """The document's words that it rests on."""
    rules: list[str] = []
    """Rules that a machine can check, if the document gives any."""


class _Drafts(Record):
    intents: list[Draft] = Field(max_length=MOST_DRAFTS)


def _tool() -> Tool:
    draft = tool_of("", Draft).parameters
    draft["properties"]["type"]["enum"] = list(get_args(IntentType))
    intents = {"intents": {"type": "array", "items": draft}}
    parameters = {"type": "object", "properties": intents, "required": ["intents"]}
    return Tool("draft_intents", "Hand in all the intents that the document holds.", parameters)


DRAFT_INTENTS = _tool()


def draft_intents(
    document: Intent, bench: Workbench, settings: ModelSettings, spend: Callable[[int, float | None], None]
) -> list[Draft]:
    """`document` has the text as its statement. With no model, finds the lines that are rules."""
    text = document.statement
    if not text.strip():
        raise InputError(f"{document.source} is empty.")
    if len(text) > LONGEST_DOCUMENT:
        raise InputError(f"{document.source} is longer than the limit of {LONGEST_DOCUMENT:,} characters.")
    if settings.name:
        return _ask(document, bench, settings, spend)
    lines = dict.fromkeys(_MARKUP.sub("", line).strip() for line in text.splitlines())
    rules = [line for line in lines if (rule := parse_rule(line)) and rule.verb != "lift"]
    if not rules:
        raise SetupError(f"No line of {document.source} is a rule, and prose needs a model. {SET_UP_A_MODEL}")
    if len(rules) > MOST_DRAFTS:
        raise InputError(f"{document.source} holds {len(rules)} rules; the limit is {MOST_DRAFTS} at a time.")
    return [Draft(statement=rule, type="constraint", rules=[rule]) for rule in rules]


def _ask(
    document: Intent, bench: Workbench, settings: ModelSettings, spend: Callable[[int, float | None], None]
) -> list[Draft]:
    forms = "\n".join(f"- `{form}`" for form in RULE_FORMS if not form.startswith("lift"))
    request = f"{write_overview(document, bench, None)}\n\n{tagged('document', document.statement)}"
    messages: list[Message] = [
        {"role": "system", "content": prompt("draft").format(forms=forms, most=MOST_DRAFTS)},
        {"role": "user", "content": withhold_secrets(request)},
    ]
    client = ModelClient(settings, bench.cancellation, bench.report)
    mistake = ""
    for _ in range(MOST_WASTED_TURNS):
        reply = client.ask(messages, [DRAFT_INTENTS])
        spend(reply.tokens, reply.dollars)
        mistake = f"Call {DRAFT_INTENTS.name} once, with all the intents."
        if [call.name for call in reply.calls] == [DRAFT_INTENTS.name]:
            try:
                return _Drafts.model_validate(reply.calls[0].arguments).intents
            except ValidationError as error:
                mistake = reply.calls[0].fault or list_mistakes(error)
        answers = [call.answer(f"Error: {mistake}") for call in reply.calls]
        messages += [reply.message, *(answers or [{"role": "user", "content": mistake}])]
    raise ModelError(f"The model {settings.name} gave no usable drafts. It was last told: {mistake}")
