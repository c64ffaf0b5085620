import json
from typing import get_args

import pytest

from idpcs.gateway.client import WITHHELD, ModelClient
from idpcs.operations.catalogue import AnyOperation
from idpcs.planner.model_loop import TOOLS
from idpcs.planner.submission import SUBMIT_PLAN, read_plan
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


@pytest.mark.parametrize("model", get_args(AnyOperation))
def test_every_operation_and_field_is_offered(model):
    assert model.model_fields["op"].default in OPERATION["properties"]["op"]["enum"]
    for name, field in model.model_json_schema()["properties"].items():
        assert OPERATION["properties"][name]["type"] in (field.get("type"), "string", "integer")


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
        ("text", "`op` must be one of"),
        ({"op": ["node.rename"]}, "`op` must be one of"),
        ({"op": "node.remove", "scene": "a.tscn"}, r"node: Field required.*node.remove\(scene, node\)"),
        ({"op": "node.add", "scene": "a.tscn", "type": "Label", "text": "Hi"}, "text: Extra"),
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
GEMINI_PART = {"functionCall": {"name": "submit_plan", "args": ARGUMENTS}, "thoughtSignature": "c2lnbmVk"}
GEMINI = {
    "candidates": [{"content": {"role": "model", "parts": [GEMINI_PART]}, "finishReason": "STOP"}],
    "usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 2, "totalTokenCount": 7},
}


@pytest.mark.parametrize(
    ("name", "body"), [("anthropic/claude-sonnet-4-5", ANTHROPIC), ("gemini/gemini-2.5-flash", GEMINI)]
)
def test_two_turns_in_other_providers_formats_keep_tools_and_signed_reasoning(name, body):
    with Provider(Answer(body), Answer(body)) as provider:
        client = ModelClient(provider.settings(name=name), Cancellation(), print)
        messages = [{"role": "system", "content": "Plan."}, {"role": "user", "content": "Go."}]
        reply = client.ask(messages, TOOLS)
        client.ask([*messages, reply.message, reply.calls[0].answer("Findings.")], TOOLS)
    assert (reply.calls[0].arguments, reply.tokens) == (ARGUMENTS, 7)
    sent = json.dumps(provider.requests[1])
    assert all(part in sent for part in ("signal.disconnect", "c2lnbmVk", "Findings."))
    assert ("cache_control" in sent) == (body is ANTHROPIC)
