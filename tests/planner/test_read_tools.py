import json

import pytest

from idpcs.planner.read_tools import READ_TOOLS
from idpcs.planner.tool_schema import tool_of
from idpcs.records.errors import InputError
from tests.support.provider import Provider, calls


def test_the_tools_are_few_small_and_flat():
    tools = [tool_of(name, model) for name, model in READ_TOOLS.items()]
    schema = json.dumps([[tool.name, tool.description, tool.parameters] for tool in tools])
    assert len(tools) <= 7 and len(schema) <= 7000 and "$ref" not in schema


def test_a_model_reads_several_things_in_one_turn(dock):
    turn = calls(
        ("read_files", {"paths": ["main.gd", "res://playr.gd"]}),
        ("read_scene", {"scenes": ["main.tscn"], "nodes": ["Player"], "matching": "speed", "name": None}),
    )
    with Provider(turn, calls(("decline", {"message": "Seen."}))) as provider:
        dock.use(provider)
        assert "Seen." in dock.do("look around")["message"]
    texts, node = provider.told(1)
    assert dock.user.read("main.gd") in texts and "Did you mean res://player.gd" in texts
    assert "speed: float = 400.0" in node


def test_a_wrong_tool_or_argument_is_named(dock):
    with pytest.raises(InputError, match="Did you mean read_scene"):
        dock.call("reading.read", tool="read_scenes")
    with pytest.raises(InputError, match=r"Did you mean paths\? There are: paths, first_line"):
        dock.call("reading.read", tool="read_files", arguments={"path": "main.gd"})
