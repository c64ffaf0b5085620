"""Every tool that an agent gets. A class's docstring and fields are what its model sees."""

import functools
from typing import Any, Literal

from pydantic import BaseModel

from idpcs.interfaces.methods.agent_tools.proposing import AgentTool, Changes, Propose, Withdraw
from idpcs.interfaces.methods.agent_tools.wording import finding_line, listing
from idpcs.interfaces.methods.table import Caller
from idpcs.planner.briefing import write_briefing
from idpcs.planner.instructions import guide
from idpcs.planner.nearest import did_you_mean
from idpcs.planner.play_tools import PLAY_TOOLS
from idpcs.planner.read_tools import READ_TOOLS
from idpcs.planner.reading.answer import Answer
from idpcs.planner.tool_schema import read_arguments, tool_of
from idpcs.planner.visible_files import withhold_secrets
from idpcs.records.errors import InputError
from idpcs.system.settings import load_settings
from idpcs.workflow.proposals import new_intent
from idpcs.workflow.review import View


class Brief(AgentTool):
    """Call this first. Gives the project's settings and files, the contents of those that matter most to
    the task, the rules in force, and the guide to writing operations for `propose`."""

    task: str = ""
    """The user's request, whole and in their words."""
    guide: bool = True
    """False if you have it already."""

    def run(self, caller: Caller) -> Answer:
        sidecar = caller.sidecar
        if not caller.is_read_only:
            sidecar.warm_up()  # The stage starts while the model reads this.
        sidecar.parts.rehearsals.look()
        intent = new_intent(self.task.strip() or "An overview")
        briefing = write_briefing(intent, sidecar.proposals.bench(None), None, load_settings().model)
        wants_guide = self.guide and not caller.is_read_only
        guides = [guide(blender=briefing.concerns_blender)] if wants_guide else []
        return Answer(withhold_secrets("\n\n".join([*guides, briefing.text])), briefing.pictures)


class Check(AgentTool):
    """Check the project as it is. health: broken references and unused parts, at once. project: compile and
    run everything, with its tests. asset: a .blend or .glb against its contract, with fixes."""

    what: Literal["health", "project", "asset"]
    path: str = ""
    """The asset."""
    contract: str = ""

    def run(self, caller: Caller) -> str:
        if self.what == "asset":
            found = caller.perform("asset.check", {"path": self.path, "contract": self.contract})
        else:
            found = caller.perform("graph.health" if self.what == "health" else "project.check", {})
        steps = [*found.get("stages", []), *found.get("levels", [])]
        done = [f"{each.get('stage') or each['level']} {each['status']}: {each['detail']}" for each in steps]
        lines = [finding_line(finding) for finding in found["findings"]]
        return "\n".join([listing("Findings", lines) if lines else "No findings.", *done])


_OWN: dict[str, type[AgentTool]] = {
    "brief": Brief,
    "check": Check,
    "propose": Propose,
    "changes": Changes,
    "withdraw": Withdraw,
}
_TOOLS: dict[str, type[BaseModel]] = {"brief": Brief, **READ_TOOLS, **PLAY_TOOLS, **_OWN}
_WRITING = ("propose", "withdraw")


@functools.cache
def declarations(*, read_only: bool) -> list[View]:
    """As MCP lists tools."""
    tools = [tool_of(name, model) for name, model in _TOOLS.items() if not (read_only and name in _WRITING)]
    return [
        {
            "name": tool.name,
            "description": tool.description,
            "inputSchema": tool.parameters,
            "annotations": {"readOnlyHint": tool.name not in _WRITING, "openWorldHint": False}
            | ({"destructiveHint": False} if tool.name in _WRITING else {}),
        }
        for tool in tools
    ]


def call_tool(caller: Caller, name: str, arguments: dict[str, Any]) -> View:
    if name not in _TOOLS:
        raise InputError(f"There is no tool {name}.{did_you_mean(name, list(_TOOLS))}")
    if name not in _OWN:
        return caller.perform("reading.read", {"tool": name, "arguments": arguments})
    answer = Answer.of(read_arguments(name, _OWN[name], arguments).run(caller))
    return {"text": answer.text, "pictures": answer.encoded_pictures}
