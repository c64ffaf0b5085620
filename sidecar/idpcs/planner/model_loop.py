"""The conversation in which a model reads the project, submits a plan and repairs it."""

import contextlib

from pydantic import ValidationError

from idpcs.gateway.client import ModelClient, estimate_tokens
from idpcs.gateway.messages import Message, Reply, ToolCall, picture_message
from idpcs.ledger.standing import Ledger
from idpcs.operations.plan import Plan
from idpcs.planner.asking import ASK, Ask
from idpcs.planner.briefing import write_briefing
from idpcs.planner.play_tools import PLAY_TOOLS
from idpcs.planner.prompts import prompt
from idpcs.planner.read_tools import READ_TOOLS
from idpcs.planner.submission import DECLINE, SUBMIT_PLAN, Decline, read_plan
from idpcs.planner.tool_schema import list_mistakes, tool_of
from idpcs.planner.visible_files import withhold_secrets
from idpcs.planner.workbench import Workbench
from idpcs.records.errors import InputError, ModelError
from idpcs.records.intent import Intent
from idpcs.system.settings import ModelSettings

MOST_WASTED_TURNS = 3
"""In a row."""

_MOST_CALLS_A_TURN = 16
_MOST_VARIANTS = 3
_SHOWN_FINDINGS = 20
_QUOTED_LENGTH = 300
_DECLINE_LENGTH = 2000
TOOLS = [
    *(tool_of(name, model) for name, model in (READ_TOOLS | PLAY_TOOLS).items()),
    SUBMIT_PLAN,
    ASK,
    DECLINE,
]


class _MisuseError(Exception):
    """A call that got the model no further."""


class ModelLoop:
    def __init__(self, intent: Intent, bench: Workbench, settings: ModelSettings) -> None:
        self._intent = intent
        self._bench = bench
        self._settings = settings
        self._messages: list[Message] = []
        self._reads: set[str] = set()
        self._sights: list[bytes] = []
        self._rehearsals = 0
        self._finished = False
        self._last_mistake = ""

    def run(self, previous: Plan | None) -> None:
        """If a limit is reached after a rehearsal, that plan goes to review with its findings."""
        self._bench.report("Reading the project")
        submissions = str(self._settings.max_repairs + 1)
        self._say(prompt("system").replace("{submissions}", submissions), role="system")
        briefing = withhold_secrets(write_briefing(self._intent, self._bench, previous))
        if pictures := [self._bench.picture(digest) for digest in self._intent.pictures]:
            self._messages.append(picture_message(briefing, pictures))
        else:
            self._say(briefing)
        with self._bench.console() as self._console:
            shortfall = self._converse()
        if not self._rehearsals:
            raise ModelError(f"The model {self._settings.name} {shortfall}\nThe project is untouched.")

    def _converse(self) -> str:
        """Returns what kept the model from finishing, if anything did."""
        settings = self._settings
        client = ModelClient(settings, self._bench.cancellation, self._bench.report)
        spent = wasted = 0
        for turn in range(1, settings.max_turns + 1):
            next_cost = estimate_tokens(self._messages)
            if spent + next_cost > settings.max_tokens:
                return _over_limit(f"{settings.max_tokens:,} tokens", "max_tokens")
            if turn == settings.max_turns or spent + 2 * next_cost > settings.max_tokens:
                self._say(prompt("last_turn"))
            self._bench.report("The model is repairing its plan" if self._rehearsals else "Asking the model")
            reply = client.ask(self._messages, TOOLS)
            self._bench.spend(reply.tokens, reply.dollars)
            spent += reply.tokens
            wasted = 0 if self._answer(reply) else wasted + 1
            if self._finished:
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
            self._bench.cancellation.check()
            try:
                if number >= _MOST_CALLS_A_TURN:
                    raise _MisuseError(f"A reply may hold at most {_MOST_CALLS_A_TURN} calls.")
                result = self._carry_out(call)
                useful = True
            except _MisuseError as mistake:
                result = f"Error: {mistake}"
                self._last_mistake = f"Its last mistake, in {_excerpt(f'{call.name}: {mistake}')}"
            if self._finished:
                self._offer_beside(reply.calls[number + 1 :])
                return True
            self._messages.append(call.answer(withhold_secrets(result)))
        if self._sights:  # A provider wants every call answered before any other message.
            self._messages.append(picture_message("The game now:", self._sights))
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
        try:
            if call.name == SUBMIT_PLAN.name:
                return self._submit(call)
            if call.name == ASK.name:
                return Ask.model_validate(call.arguments).put(self._intent, self._bench.project)
            if call.name == DECLINE.name:
                message = Decline.model_validate(call.arguments).message[:_DECLINE_LENGTH]
                raise ModelError(f"The model made no plan. It says: {message}")
            if call.name in READ_TOOLS:
                return self._read(call)
            if call.name in PLAY_TOOLS:
                return self._play(call)
        except ValidationError as error:
            raise _MisuseError(list_mistakes(error)) from error
        raise _MisuseError(f"There is no such tool. Use {', '.join(tool.name for tool in TOOLS)}.")

    def _read(self, call: ToolCall) -> str:
        tool = READ_TOOLS[call.name].model_validate(_given(call))
        if repr(tool) in self._reads:
            raise _MisuseError("The same call was answered above, and the project has not changed.")
        self._reads.add(repr(tool))
        try:
            return tool.run(self._bench)
        except InputError as error:
            return f"Error: {error}"

    def _play(self, call: ToolCall) -> str:
        self._bench.report("The model is playing the game")
        try:
            sight = PLAY_TOOLS[call.name].model_validate(_given(call)).run(self._console)
        except InputError as error:
            return f"Error: {error}"
        self._sights += [sight.picture] if sight.picture else []
        return sight.text

    def _plan(self, call: ToolCall) -> Plan:
        try:
            plan = read_plan(self._intent.statement, call.arguments)
        except InputError as error:
            raise _MisuseError(str(error)) from error
        in_force = Ledger.of(self._bench.project).in_force
        if strange := [each.intent for each in plan.relations if each.intent not in in_force]:
            raise _MisuseError(f"`contradicts`: no intent {strange[0]} is in force.")
        return plan

    def _offer_beside(self, calls: list[ToolCall]) -> None:
        """Further plans in the last reply are variants. Nobody is left to repair a faulty one."""
        for call in [each for each in calls if each.name == SUBMIT_PLAN.name][: _MOST_VARIANTS - 1]:
            with contextlib.suppress(_MisuseError, ValidationError):
                self._bench.rehearse_variant(self._plan(call))

    def _submit(self, call: ToolCall) -> str:
        trial = self._bench.rehearse(self._plan(call))
        self._rehearsals += 1
        left = self._settings.max_repairs + 1 - self._rehearsals
        self._finished = trial.verdict == "accept" or not left
        findings = [f"- [{finding.level}] {finding}" for finding in trial.findings[:_SHOWN_FINDINGS]]
        if len(trial.findings) > _SHOWN_FINDINGS:
            findings.append(f"- and {len(trial.findings) - _SHOWN_FINDINGS} more")
        return prompt("repair").format(verdict=trial.verdict, findings="\n".join(findings), left=left)

    def _say(self, text: str, role: str = "user") -> None:
        self._messages.append({"role": role, "content": text})


def _given(call: ToolCall) -> dict[str, object]:
    return {name: value for name, value in call.arguments.items() if value is not None}


def _over_limit(limit: str, setting: str) -> str:
    return f"gave no plan within {limit}. Ask for less at once, or raise model.{setting} in the settings."


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _QUOTED_LENGTH else line[:_QUOTED_LENGTH] + "…"
