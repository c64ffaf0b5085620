"""Tool schemas in the subset of JSON Schema that every provider takes.

That subset has no references, unions, untyped values or objects with free keys. A field that would need
one is declared as a string that holds JSON.
"""

import json
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from idpcs.gateway.messages import Tool
from idpcs.records.errors import InputError
from idpcs.system.mistakes import Location, kind_in_words, mistakes_of

Schema = dict[str, Any]
Arguments = TypeVar("Arguments", bound=BaseModel)

_SHOWN_MISTAKES = 8


def _as_text(given: object) -> object:
    return json.dumps(given, ensure_ascii=False) if isinstance(given, list | dict) else given


JsonText = Annotated[str, BeforeValidator(_as_text)]
"""Declared as text. The list or object that the text would hold is taken too."""


def tool_of(name: str, model: type[BaseModel]) -> Tool:
    """The model's docstring describes the tool, and its fields are the parameters."""
    schema = model.model_json_schema()
    fields = {field: portable(spec) for field, spec in schema["properties"].items()}
    parameters = {"type": "object", "properties": fields, "required": schema.get("required", [])}
    return Tool(name, " ".join(schema["description"].split()), parameters)


def portable(field: Schema) -> Schema:
    described = {"description": " ".join(field["description"].split())} if field.get("description") else {}
    return (_plain_type(field) or {"type": "string"}) | described


def holds_json(field: Schema) -> bool:
    return _plain_type(field) is None


def takes_text(field: Schema) -> bool:
    return (_plain_type(field) or {}).get("type") == "string"


def _plain_type(field: Schema) -> Schema | None:
    options = [option for option in field.get("anyOf", [field]) if option.get("type") != "null"]
    kind = options[0].get("type") if len(options) == 1 else None
    if kind == "array":
        items = _plain_type(options[0].get("items", {}))
        return items and {"type": kind, "items": items}
    if kind == "string" and "enum" in options[0] and all(options[0]["enum"]):
        return {"type": kind, "enum": options[0]["enum"]}
    return None if kind in (None, "object") else {"type": kind}


def read_arguments(tool: str, model: type[Arguments], given: dict[str, Any]) -> Arguments:
    """A null counts as left out. Raises InputError with each argument that does not fit."""
    try:
        return model.model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        causes, declared = mistakes_of(model, error), tool_of(tool, model).parameters["properties"]
        for mistake in error.errors():
            if mistake["type"] == "missing" and len(place := mistake["loc"]) == 1:
                field = declared[place[0]]
                choices = " or ".join(map(repr, field.get("enum", [])))
                causes[place] += f", and must be {choices or kind_in_words(field['type'])}"
        raise InputError(f"{tool}: {_in_a_line(causes)}") from error


def list_mistakes(error: ValidationError, model: type[BaseModel] | None = None) -> str:
    return _in_a_line(mistakes_of(model, error))


def _in_a_line(causes: dict[Location, str]) -> str:
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, place)), cause]))
        for place, cause in list(causes.items())[:_SHOWN_MISTAKES]
    ).replace(".; ", "; ")
