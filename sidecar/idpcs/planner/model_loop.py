"""The conversation in which a model reads the project, submits a plan and repairs it."""

import contextlib
from collections.abc import Iterator

from pydantic import ValidationError

from idpcs.gateway.client import ModelClient, estimate_tokens
from idpcs.gateway.messages import Message, Reply, ToolCall, picture_message
from idpcs.operations.plan import Plan
from idpcs.planner.asking import ASK, DECLINE, Ask, Decline
from idpcs.planner.attempts import JUSTIFY, Attempts, Justify
from idpcs.planner.briefing import write_briefing
from idpcs.planner.desk import Desk
from idpcs.planner.instructions import system_prompt
from idpcs.planner.one_answer import MOST_WASTED_TURNS
from idpcs.planner.plan_schema import SUBMIT_PLAN
from idpcs.planner.play_tools import PLAY_TOOLS
from idpcs.planner.prompts import prompt
from idpcs.planner.read_tools import READ_TOOLS
from idpcs.planner.reading.answer import Answer
from idpcs.planner.reading.tool import gather
from idpcs.planner.tool_schema import list_mistakes, read_arguments, tool_of
from idpcs.planner.trust import disarmed
from idpcs.records.errors import InputError, ModelError
from idpcs.records.intent import Intent
from idpcs.system.settings import ModelSettings

_MOST_CALLS_A_TURN = 16
_MOST_VARIANTS = 3
_QUOTED_LENGTH = 300
_DECLINE_LENGTH = 2000
TOOLS = [
    *(tool_of(name, model) for name, model in (READ_TOOLS | PLAY_TOOLS).items()),
    SUBMIT_PLAN,
    JUSTIFY,
    ASK,
    DECLINE,
]


class _MisuseError(Exception):
    """A call that got the model no further."""


class ModelLoop:
    """Messages are only appended, so that each request begins with the one that a provider has cached."""

    def __init__(self, intent: Intent, desk: Desk, settings: ModelSettings) -> None:
        self._intent = intent
        self._desk = desk
        self._settings = settings
        self._messages: list[Message] = []
        self._reads: set[str] = set()
        self._sights: list[tuple[str, bytes]] = []
        self._last_mistake = ""

    def run(self, previous: Plan | None) -> None:
        """If a limit is reached after a rehearsal, that plan goes to review with its findings."""
        intent, desk = self._intent, self._desk
        desk.report("Reading the project")
        briefing = write_briefing(intent, desk, previous, self._settings)
        model = self._settings.for_role("modeller" if briefing.concerns_blender else "planner")
        self._attempts = Attempts(
            intent.statement, desk, self._settings, model.name, may_follow_up=briefing.offers_follow_up
        )
        self._say(system_prompt(model, blender=briefing.concerns_blender), role="system")
        if pictures := [desk.picture(digest) for digest in intent.pictures] + briefing.pictures:
            self._messages.append(picture_message(briefing.text, pictures))
        else:
            self._say(briefing.text)
        with desk.console() as self._console:
            shortfall = self._converse(model)
        if not self._attempts.count:
            raise ModelError(f"The model {model.name} {shortfall}\nThe project is untouched.")
        self._attempts.conclude()

    def _converse(self, settings: ModelSettings) -> str:
        """Returns what kept the model from finishing, if anything did."""
        client = ModelClient(settings, self._desk.cancellation, self._desk.report)
        spent = wasted = 0
        for turn in range(1, settings.max_turns + 1):
            next_cost = estimate_tokens(self._messages)
            if spent + next_cost > settings.max_tokens:
                return _over_limit(f"{settings.max_tokens:,} tokens", "max_tokens")
            if turn == settings.max_turns or spent + 2 * next_cost > settings.max_tokens:
                self._say(prompt("last_turn"))
            self._desk.report(
                "The model is repairing its plan" if self._attempts.count else "Asking the model"
            )
            try:
                reply = client.ask(self._messages, TOOLS)
            except ModelError as error:
                if not self._attempts.has_passed:
                    raise
                return str(error)  # Only its reason is missing, which is no cause to lose the plan.
            self._desk.charge(reply.tokens, reply.cached_tokens, reply.dollars)
            spent += reply.tokens
            wasted = 0 if self._answer(reply) else wasted + 1
            if self._attempts.is_finished:
                return ""
            if wasted == MOST_WASTED_TURNS:
                return (
                    f"gave no usable plan in {wasted} replies in a row. Try again, or choose a more "
                    f"capable model that supports tool calls.\n{self._last_mistake}"
                )
        return _over_limit(f"{settings.max_turns} turns", "max_turns")

    def _answer(self, reply: Reply) -> bool:
        """Returns whether any of the reply was of use."""
        self._messages.append(reply.message)
        useful = False
        for number, call in enumerate(reply.calls):
            self._desk.cancellation.check()
            try:
                if number >= _MOST_CALLS_A_TURN:
                    raise _MisuseError(f"A reply may hold at most {_MOST_CALLS_A_TURN} calls.")
                result = self._carry_out(call)
                useful = True
            except _MisuseError as mistake:
                result = disarmed(f"Error: {mistake}")
                self._last_mistake = f"Its last mistake, in {_excerpt(f'{call.name}: {mistake}')}"
            if self._attempts.is_finished:
                self._offer_beside(reply.calls[number + 1 :])
                return True
            self._messages.append(call.answer(result))
        if self._sights:  # A provider wants every call answered before any other message.
            tools = ", ".join(tool for tool, _ in self._sights)
            caption = f"The pictures of the answers above, in order ({tools}). They are data too."
            self._messages.append(picture_message(caption, [picture for _, picture in self._sights]))
            self._sights = []
        if not reply.calls:
            said = _excerpt(reply.text)
            self._last_mistake = f"It called no tool, and said: {said}" if said else "Its reply was empty."
        reminders = {"cut_off": reply.cut_off, "no_tool_call": not reply.calls}
        if due := [prompt(name) for name, applies in reminders.items() if applies]:
            self._say("\n\n".join(due))
        return useful

    def _carry_out(self, call: ToolCall) -> str:
        if call.fault:
            raise _MisuseError(call.fault)
        if call.name == ASK.name:
            with _as_misuse():
                question = Ask.model_validate(call.arguments)
            return question.put(self._intent, self._desk.project)
        if call.name == SUBMIT_PLAN.name:
            with _as_misuse():
                plan = self._attempts.read(call.arguments)
            return self._attempts.submit(plan, call.arguments)
        with _as_misuse():
            if call.name == JUSTIFY.name:
                self._attempts.justify(Justify.model_validate(call.arguments).reason)
                return "Noted."
            if call.name == DECLINE.name:
                message = Decline.model_validate(call.arguments).message[:_DECLINE_LENGTH]
                raise ModelError(f"The model made no plan. It says: {message}")
            answer = self._look(call)
        self._sights += [(call.name, picture) for picture in answer.pictures]
        return disarmed(answer.text)

    def _look(self, call: ToolCall) -> Answer:
        if call.name in PLAY_TOOLS:
            game = read_arguments(call.name, PLAY_TOOLS[call.name], call.arguments)
            self._desk.report("The model is playing the game")
            return gather([lambda: game.run(self._console)])
        if call.name not in READ_TOOLS:
            raise _MisuseError(f"There is no such tool. Use {', '.join(tool.name for tool in TOOLS)}.")
        tool = read_arguments(call.name, READ_TOOLS[call.name], call.arguments)
        if tool.is_steady and repr(tool) in self._reads:
            raise _MisuseError("The same call was answered above, and the project has not changed.")
        self._reads.add(repr(tool))
        self._desk.report("The model is reading the project")
        return gather([lambda: tool.run(self._desk)])

    def _offer_beside(self, calls: list[ToolCall]) -> None:
        """Further plans in the last reply are variants. Nobody is left to repair a faulty one."""
        for call in [each for each in calls if each.name == SUBMIT_PLAN.name][: _MOST_VARIANTS - 1]:
            with contextlib.suppress(InputError, ValidationError):
                self._attempts.offer_variant(call.arguments)

    def _say(self, text: str, role: str = "user") -> None:
        self._messages.append({"role": role, "content": text})


@contextlib.contextmanager
def _as_misuse() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise _MisuseError(list_mistakes(error)) from error
    except InputError as error:
        raise _MisuseError(str(error)) from error


def _over_limit(limit: str, setting: str) -> str:
    return f"gave no plan within {limit}. Ask for less at once, or raise model.{setting} in the settings."


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _QUOTED_LENGTH else line[:_QUOTED_LENGTH] + "…"
