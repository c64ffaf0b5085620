"""What is wrong with a record, in words for whoever wrote it."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

Location = tuple[int | str, ...]

_MOST_LISTED = 16
# Pydantic ends a location with the type that it tried, where a value may have one of several.
_TRIED_TYPE = re.compile(r"constrained-\w+|str|int|float|bool|[\w-]+\[.*\]")
_WRONG_TYPE = re.compile(r"(\w+?)_(?:type|parsing|from_float)")
_KINDS = {
    **dict.fromkeys(("str", "string"), "text"),
    **dict.fromkeys(("list", "tuple", "set", "array"), "a list"),
    **dict.fromkeys(("dict", "model", "model_attributes", "object"), "an object"),
    **dict.fromkeys(("int", "integer"), "a whole number"),
    **dict.fromkeys(("float", "number"), "a number"),
    **dict.fromkeys(("bool", "boolean"), "true or false"),
}


def kind_in_words(name: str) -> str:
    """A type as Python, pydantic or JSON Schema names it."""
    return _KINDS.get(name, "")


def mistakes_of(model: type[BaseModel] | None, error: ValidationError) -> dict[Location, str]:
    """One cause for each place. With the `model`, an unknown key gets the known ones."""
    causes: dict[Location, list[str]] = {}
    for mistake in error.errors():
        location = mistake["loc"]
        if location and mistake["type"] != "extra_forbidden" and _TRIED_TYPE.fullmatch(str(location[-1])):
            location = location[:-1]
        causes.setdefault(location, []).append(_cause(model, mistake))
    return {location: "; or: ".join(dict.fromkeys(each)) for location, each in causes.items()}


def _cause(model: type[BaseModel] | None, mistake: ErrorDetails) -> str:
    context = mistake.get("ctx", {})
    match mistake["type"]:
        case "missing" | "missing_argument":
            return "is missing"
        case "extra_forbidden" | "unexpected_keyword_argument":
            known = _keys_at(model, mistake["loc"][:-1]) if model else []
            return "no such key." + _advice(str(mistake["loc"][-1]), known)
        case "union_tag_not_found":
            return f"needs the key {context['discriminator']}"
        case "union_tag_invalid":
            key, known = context["discriminator"].strip("'"), re.findall("'(.*?)'", context["expected_tags"])
            return f"there is no {key} `{context['tag']}`." + _advice(context["tag"], known)
    if (found := _WRONG_TYPE.fullmatch(mistake["type"])) and (wanted := kind_in_words(found[1])):
        given = mistake["input"]
        is_fraction = isinstance(given, float) and not given.is_integer()
        kind = "a fraction" if is_fraction else kind_in_words(type(given).__name__)
        return f"must be {wanted}" + (f", not {kind}" if kind and kind != wanted else "")
    cause = re.sub(r"^(?:Input|String|List|Tuple|Dictionary) should ", "must ", mistake["msg"])
    return cause.removeprefix("Value error, ").replace(" after validation", "")


def _advice(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known)
    guess = f" Did you mean {' or '.join(close)}?" if close else ""
    is_listed = known and (len(known) <= _MOST_LISTED or not close)
    return guess + (f" There are: {', '.join(known)}." if is_listed else "")


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    records = [model]
    for step in location:
        named = [record for record in records if step in _tags(record)] if len(records) > 1 else []
        held = [_keys(record)[step] for record in records if step in _keys(record)]
        # Any other step is an index, or a key of a mapping.
        records = named or list(_records_in(held)) or records
    return list(dict.fromkeys(key for record in records for key in _keys(record)))


def _keys(record: type[BaseModel]) -> dict[Any, Any]:
    return {field.alias or name: field.annotation for name, field in record.model_fields.items()}


def _tags(record: type[BaseModel]) -> list[object]:
    """What a location may call this member of a union."""
    literals = [get_args(kind) for kind in _keys(record).values() if get_origin(kind) is Literal]
    return [record.__name__, *(values[0] for values in literals if len(values) == 1)]


def _records_in(annotations: Iterable[Any]) -> Iterator[type[BaseModel]]:
    for annotation in annotations:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            yield annotation
        else:
            yield from _records_in(get_args(annotation))
