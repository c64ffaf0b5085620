"""The tools of models, for any client."""

from typing import Any

from idpcs.interfaces.methods.table import EVERYONE, Caller, method
from idpcs.planner.nearest import did_you_mean
from idpcs.planner.play_tools import PLAY_TOOLS, PlayTool
from idpcs.planner.read_tools import READ_TOOLS
from idpcs.planner.reading.answer import Answer
from idpcs.planner.reading.tool import ReadTool
from idpcs.planner.tool_schema import read_arguments
from idpcs.planner.visible_files import withhold_secrets
from idpcs.records.errors import InputError
from idpcs.workflow.review import View


@method("reading.read", audited=False, roles=EVERYONE)
def read(caller: Caller, tool: str, arguments: dict[str, Any] | None = None) -> View:
    call, sidecar = _call_of(tool, arguments or {}), caller.sidecar
    if isinstance(call, PlayTool):
        answer = call.run(sidecar.playing.console_of(caller))
    else:
        answer = Answer.of(call.run(sidecar.reading.reader(sidecar.knowledge.current_graph)))
    return {"text": withhold_secrets(answer.text), "pictures": answer.encoded_pictures}


def _call_of(tool: str, arguments: dict[str, Any]) -> ReadTool | PlayTool:
    model = READ_TOOLS.get(tool) or PLAY_TOOLS.get(tool)
    if not model:
        names = [*READ_TOOLS, *PLAY_TOOLS]
        raise InputError(f"There is no tool {tool}.{did_you_mean(tool, names)} Use {', '.join(names)}.")
    return read_arguments(tool, model, arguments)
