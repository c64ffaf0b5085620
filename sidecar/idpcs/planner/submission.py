"""The tools with which a model ends its work: a plan, or a reason for giving none."""

import json
from collections.abc import Callable
from typing import Any, get_args

from pydantic import Field, TypeAdapter, ValidationError

from idpcs.gateway.client import WITHHELD
from idpcs.gateway.messages import Tool, read_json
from idpcs.operations.catalogue import AnyOperation
from idpcs.operations.checks import AnyCheck, Check
from idpcs.operations.plan import Plan
from idpcs.planner.tool_schema import Schema, holds_json, list_mistakes, portable, tool_of
from idpcs.records.base import Record
from idpcs.records.errors import InputError
from idpcs.records.intent import ONE_OFF, IntentType, Relation

_OPERATIONS = {model.model_fields["op"].default: model for model in get_args(AnyOperation)}
_SCHEMAS = {op: model.model_json_schema() for op, model in _OPERATIONS.items()}


class Decline(Record):
    """End without a plan, and say why no change should be made."""

    message: str = Field(min_length=1)
    """Shown to the user as written."""


def _text(description: str = "") -> Schema:
    return {"type": "string"} | ({"description": description} if description else {})


_CONTRADICTION = {
    "type": "object",
    "properties": {"intent": _text("The id of an intent in force."), "why": _text()},
    "required": ["intent", "why"],
}
# Numbers come as text, so that a blank can be told from a zero.
_CHECK_VALUES = ("equals", "min", "max", "scenario")
_CHECK_FIELDS = ("name", "scene", "node", "script", "property", "path", "file")
_CHECK = {
    "type": "object",
    "properties": {"kind": {"type": "string", "enum": ["property", "files", "node", "scenario", "score"]}}
    | {name: _text() for name in _CHECK_FIELDS}
    | {name: _text("JSON, as text.") for name in _CHECK_VALUES},
    "required": ["kind", "name"],
}
_CHECKS: TypeAdapter[AnyCheck] = TypeAdapter(Check)
_BLANKS: tuple[object, ...] = (None, "", "{}", "[]", "null", [], {})


def _fields(schema: Schema) -> dict[str, Schema]:
    return {name: field for name, field in schema["properties"].items() if name != "op"}


def _reference(op: str, schema: Schema) -> str:
    fields = _fields(schema)
    names = ", ".join(name if name in schema["required"] else f"{name}?" for name in fields)
    notes = [f"`{name}`: {field['description']}" for name, field in fields.items() if "description" in field]
    return " ".join([f"{op}({names}): {schema['description']}", *notes])


def _submit_tool() -> Tool:
    """All operations share one flat object, as providers disagree on unions."""
    fields: dict[str, Schema] = {"op": {"type": "string", "enum": list(_SCHEMAS)}}
    for schema in _SCHEMAS.values():
        for name, field in _fields(schema).items():
            fields[name] = portable(field)
            fields[name].pop("description", None)
            if holds_json(field):
                fields[name]["description"] = "JSON, as text."
    operation = {
        "type": "object",
        "description": "Give `op` and only that operation's fields; ? marks an optional one.\n"
        + "\n".join(_reference(op, schema) for op, schema in _SCHEMAS.items()),
        "properties": fields,
        "required": ["op"],
    }
    return Tool(
        "submit_plan",
        "Rehearse a whole plan on a fresh copy of the project. If it passes, it goes to the user for review "
        "and your work is done. If not, you get the findings.",
        {
            "type": "object",
            "properties": {
                "summary": portable(Plan.model_json_schema()["properties"]["summary"]),
                "type": {"type": "string", "enum": list(get_args(IntentType))},
                "target_state": _text("What will be true, in a sentence."),
                "invariants": {"type": "array", "items": _text("What must stay as it is.")},
                "alternatives": {"type": "array", "items": _text("Another way that you considered.")},
                "contradicts": {"type": "array", "items": _CONTRADICTION},
                "checks": {"type": "array", "items": _CHECK},
                "operations": {"type": "array", "items": operation},
            },
            "required": ["summary", "operations"],
        },
    )


SUBMIT_PLAN = _submit_tool()
DECLINE = tool_of("decline", Decline)


def read_plan(statement: str, arguments: dict[str, Any]) -> Plan:
    """Raises InputError with the mistakes, for the model to correct."""
    kind = arguments.get("type") or "design_change"
    operations = _read_each(arguments, "operations", "Operation", _read_operation)
    if not operations and kind in ONE_OFF:
        raise InputError("`operations` must be a list of at least one operation.")
    notes = {name: _decoded(name, arguments.get(name)) or [] for name in ("invariants", "alternatives")}
    fields = {
        "intent": statement,
        "type": kind,
        "summary": str(arguments.get("summary") or ""),
        "spec": {"target_state": target, **notes} if (target := arguments.get("target_state")) else None,
        "relations": _read_each(arguments, "contradicts", "Contradiction", _read_contradiction),
        "operations": operations,
        "checks": _read_each(arguments, "checks", "Check", _read_check),
    }
    return Plan.model_validate(fields)


def _read_each(
    arguments: dict[str, Any], name: str, noun: str, read: Callable[[Any], object]
) -> list[object]:
    given = _decoded(name, arguments.get(name)) or []
    if not isinstance(given, list):
        raise InputError(f"`{name}` must be a list.")
    items, mistakes = [], []
    for number, fields in enumerate(given, 1):
        try:
            items.append(read(fields))
        except ValidationError as error:
            mistakes.append(f"{noun} {number}: {list_mistakes(error)}")
        except InputError as error:
            mistakes.append(f"{noun} {number}: {error}")
    if mistakes:
        raise InputError("\n".join(mistakes))
    return items


def _read_contradiction(given: object) -> Relation:
    """A model can point a contradiction out. Only the user can lift an intent."""
    return Relation.model_validate(given | {"relation": "contradicts"} if isinstance(given, dict) else given)


def _read_check(given: object) -> AnyCheck:
    if isinstance(given, dict):
        filled = {name: value for name, value in given.items() if value not in _BLANKS}
        given = filled | {name: _decoded(name, filled[name]) for name in _CHECK_VALUES if name in filled}
    return _CHECKS.validate_python(given)


def _read_operation(given: object) -> AnyOperation:
    if not isinstance(given, dict) or str(given.get("op")) not in _SCHEMAS:
        raise InputError(f"`op` must be one of {', '.join(_SCHEMAS)}.")
    if WITHHELD in json.dumps(given):
        raise InputError(f"{WITHHELD} stands for text that you were not shown. Edit around it.")
    schema = _SCHEMAS[given["op"]]
    fields = {}
    for name, value in given.items():
        declared = schema["properties"].get(name)
        # Some models fill in every field of the flat object, with blanks where they have nothing to say.
        is_blank = value in _BLANKS or (declared is None and value == 0)
        if name in schema["required"] or not is_blank:
            fields[name] = _decoded(name, value) if declared and holds_json(declared) else value
    try:
        operation: AnyOperation = _OPERATIONS[given["op"]].model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{list_mistakes(error)}. Usage: {_reference(given['op'], schema)}") from error
    return operation


def _decoded(name: str, value: object) -> object:
    """Text that is not JSON stands for itself, unless it was clearly meant to be."""
    if not isinstance(value, str):
        return value
    try:
        return read_json(value)
    except ValueError as error:
        if value.lstrip().startswith(("{", "[")):
            raise InputError(f"`{name}` is not valid JSON: {error}.") from error
        return value
