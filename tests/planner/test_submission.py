import json

import pytest

from idpcs.gateway.client import ModelClient
from idpcs.gateway.messages import WITHHELD
from idpcs.operations.reference import OPERATIONS, examples
from idpcs.planner.instructions import guide, hinted_operations
from idpcs.planner.model_loop import TOOLS
from idpcs.planner.plan_schema import SUBMIT_PLAN
from idpcs.planner.submission import read_plan
from idpcs.records.errors import InputError
from idpcs.system.cancel import Cancellation
from tests.support.provider import Answer, Provider

OPERATION = SUBMIT_PLAN.parameters["properties"]["operations"]["items"]
ARGUMENTS = {"summary": "Go.", "operations": [{"op": "file.delete", "path": "res://a.gd"}]}


def read(operation):
    return read_plan("intent", {"operations": [operation]}).steps[0]


def assert_portable(schema):
    assert set(schema) <= {"type", "description", "enum", "items", "properties", "required"}
    assert schema["type"] in ("object", "array", "string", "integer", "number", "boolean")
    if schema["type"] == "array":
        assert_portable(schema["items"])
    if schema["type"] == "object":
        assert schema["properties"]
        assert set(schema["required"]) <= set(schema["properties"])
        for field in schema["properties"].values():
            assert_portable(field)


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_every_schema_is_in_the_portable_subset(tool):
    assert_portable(tool.parameters)


@pytest.mark.parametrize("op", OPERATIONS)
def test_every_operation_is_in_the_guide_and_can_be_said_within_the_schema(op):
    assert op in guide(blender=op.startswith("blender."))
    for example in examples().get(op, []):
        fits = {
            name: value
            for name, value in example.items()
            if name in OPERATION["properties"]
            and {str: "string", bool: "boolean", int: "integer"}.get(type(value))
            == OPERATION["properties"][name]["type"]
        }
        more = json.dumps({name: value for name, value in example.items() if name not in fits})
        assert read(fits | {"more": more}) == read(example) == OPERATIONS[op].model_validate(example)


def test_the_operations_that_a_request_names_are_spelled_out():
    assert "input.set: " in hinted_operations("Give the dash an input", blender=False)
    assert not hinted_operations("Add a node to the scene", blender=False)
    assert not hinted_operations("Paint the sprite's mesh with a shader", blender=False)
    assert "visual_shader.set: " in hinted_operations("Build a VisualShader", blender=False)
    assert "sprite_frames.set: " in hinted_operations("Fill the AnimatedSprite2D", blender=False)


def test_operations_and_checks_are_sorted_into_their_tasks():
    def write(name, **fields):
        return {"op": "file.write", "path": name, "text": "", **fields}

    arguments = {
        "tasks": [{"name": "use", "needs": ["make"]}, {"name": "make", "needs": []}],
        "operations": [write("a", task="use"), write("b", task="make"), write("c")],
        "checks": [{"kind": "files", "name": "Kept", "path": "d", "task": "make"}],
    }
    plan = read_plan("x", arguments)
    assert [step.target for step in plan.steps] == ["res://b", "res://c", "res://a"]
    assert [len(task.checks) for task in plan.tasks] == [0, len(plan.checks)] == [0, 1]
    with pytest.raises(InputError, match="task make has no operation"):
        read_plan("x", arguments | {"operations": [write("a")]})


@pytest.mark.parametrize("properties", [{"text": "1", "at": [1, 2]}, '{"text": "1", "at": [1, 2]}'])
def test_values_come_as_json_text_or_as_they_are(properties):
    operation = read({"op": "node.set", "scene": "a.tscn", "node": ".", "properties": properties})
    assert operation.properties == {"text": "1", "at": [1, 2]}


@pytest.mark.parametrize(("text", "value"), [("800", 800), ('"800"', "800"), ("null", None), ("Hi", "Hi")])
def test_a_settings_value(text, value):
    assert read({"op": "setting.set", "name": "a/b", "value": text}).value == value


def test_blank_fields_of_other_operations_are_dropped_and_empty_text_is_kept():
    blanks = {"string": "", "boolean": False, "integer": 0, "number": 0, "array": []}
    filled = {name: blanks[field["type"]] for name, field in OPERATION["properties"].items()}
    operation = read(filled | {"op": "file.edit", "path": "a.gd", "old": "[]"})
    assert (operation.old, operation.new) == ("[]", "")


@pytest.mark.parametrize(
    ("operation", "words"),
    [
        ("text", "must be an object"),
        ({"op": ["node.rename"]}, "`op` must be one of"),
        ({"op": "node.remove", "scene": "a.tscn"}, r"node: is missing\nnode.remove: Remove"),
        ({"op": "node.add", "scene": "a.tscn", "type": "Label", "text": "Hi"}, "text: no such key"),
        ({"op": "node.set", "scene": "a.tscn", "node": ".", "properties": "{a: 1"}, "properties.*JSON"),
        ({"op": "node.set", "scene": "a.tscn", "node": ".", "properties": '{"a": NaN}'}, "properties.*JSON"),
        ({"op": "file.delete", "path": "../a.gd"}, "inside the project"),
        ({"op": "file.write", "path": "a.gd", "text": f'const KEY = "{WITHHELD}"'}, "Edit around it"),
    ],
)
def test_mistakes_are_named(operation, words):
    with pytest.raises(InputError, match=f"Operation 1: .*{words}"):
        read(operation)


ANTHROPIC = {
    "id": "1",
    "type": "message",
    "role": "assistant",
    "stop_reason": "tool_use",
    "usage": {"input_tokens": 5, "output_tokens": 2},
    "content": [
        {"type": "thinking", "thinking": "Hm.", "signature": "c2lnbmVk"},
        {"type": "tool_use", "id": "use_1", "name": "submit_plan", "input": ARGUMENTS},
    ],
}
ANTHROPIC_EVENTS = [
    {"type": "message_start", "message": ANTHROPIC | {"content": [], "stop_reason": None}},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "Hm."}},
    {
        "type": "content_block_delta",
        "index": 0,
        "delta": {"type": "signature_delta", "signature": "c2lnbmVk"},
    },
    {"type": "content_block_stop", "index": 0},
    {"type": "content_block_start", "index": 1, "content_block": ANTHROPIC["content"][1] | {"input": {}}},
    {
        "type": "content_block_delta",
        "index": 1,
        "delta": {"type": "input_json_delta", "partial_json": json.dumps(ARGUMENTS)},
    },
    {"type": "content_block_stop", "index": 1},
    {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 2}},
    {"type": "message_stop"},
]
GEMINI_PART = {"functionCall": {"name": "submit_plan", "args": ARGUMENTS}, "thoughtSignature": "c2lnbmVk"}
GEMINI = {
    "candidates": [{"content": {"role": "model", "parts": [GEMINI_PART]}, "finishReason": "STOP"}],
    "usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 2, "totalTokenCount": 7},
}


@pytest.mark.parametrize(
    ("name", "body", "events"),
    [
        ("anthropic/claude-sonnet-4-5", ANTHROPIC, ANTHROPIC_EVENTS),
        ("gemini/gemini-2.5-flash", GEMINI, [GEMINI]),
    ],
)
@pytest.mark.parametrize("stream", [True, False])
def test_two_turns_in_other_providers_formats_keep_tools_and_signed_reasoning(name, body, events, stream):
    with Provider(*[Answer(body, events=events)] * 2) as provider:
        client = ModelClient(provider.settings(name=name, stream=stream), Cancellation(), print)
        messages = [{"role": "system", "content": "Plan."}, {"role": "user", "content": "Go."}]
        reply = client.ask(messages, TOOLS)
        client.ask([*messages, reply.message, reply.calls[0].answer("Findings.")], TOOLS)
    assert (reply.calls[0].arguments, reply.tokens) == (ARGUMENTS, 7)
    sent = json.dumps(provider.requests[1])
    assert all(part in sent for part in ("why_wider", "c2lnbmVk", "Findings."))
    assert sent.count("cache_control") == 2 * (body is ANTHROPIC)
