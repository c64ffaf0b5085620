"""Records as YAML, with mistakes named by line."""

import contextlib
import functools
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from idpcs.records.errors import InputError
from idpcs.system.lines import line_at
from idpcs.system.mistakes import mistakes_of

LARGEST_BYTES = 4_000_000
_DEEPEST = 64
_BYTES_OF_A_VALUE = 40
"""What a repeated value counts for beyond its text, since checking many small ones is slow."""
_SHOWN_MISTAKES = 5
# JSON writes an emoji as a pair of escapes, which is the one part of it that YAML refuses.
_JSON_ESCAPE = re.compile(rb"(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\.", re.IGNORECASE)
_NO_COLLECTION = ("list_type", "dict_type", "model_type")
# As pasted from a web page, or typed with a Chinese or Japanese keyboard.
_FALSE_COLON = re.compile(r"^[ -]*[a-z_]+(:[\xa0\u3000]|\uff1a)", re.MULTILINE)
_BARE_COLOUR = re.compile(rb":[ \t]+#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})[ \t]*([,}\]#]|$)", re.IGNORECASE)
_QUOTE_THE_COLOUR = "a # starts a comment, so put the colour in quotes"
_TAG = "tag:yaml.org,2002:"

Model = TypeVar("Model", bound=BaseModel)


class _Loader(yaml.CSafeLoader):
    """Reads scalars as YAML 1.2 does, so that `No`, `12:30` and `007` stay text and `1e3` is a number."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def __init__(self, stream: bytes) -> None:
        super().__init__(stream)
        self._checked: set[yaml.Node] = set()

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Checks the keys as they were written, before a `<<` adds those that they override."""
        seen = set()
        for key, _ in () if node in self._checked else node.value:
            if not isinstance(key, yaml.ScalarNode):
                problem = "a key must be text; quote a value that starts with { or ["
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"`{key.value}` is given twice", problem_mark=key.start_mark
                )
            seen.add(key.value)
        self._checked.add(node)
        super().flatten_mapping(node)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Only double quotes keep YAML's own other line breaks.
        style = '"' if re.search("[\x85\u2028\u2029]", text) else "|" if "\n" in text else None
        return self.represent_scalar(f"{_TAG}str", text, style=style)


_Loader.add_constructor(f"{_TAG}merge", lambda _, node: str(node.value))  # Where `<<` is no key.
_Dumper.add_representer(str, _Dumper.represent_text)
for _name, _pattern in {
    "merge": "<<",
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,99})",
    "float": r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?",
}.items():
    for _reader in (_Loader, _Dumper):
        _reader.add_implicit_resolver(_TAG + _name, re.compile(f"^(?:{_pattern})$"), None)


def dump_record(record: BaseModel) -> bytes:
    data = record.model_dump(mode="json", by_alias=True)
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110).encode()


def load_record(model: type[Model], data: bytes, name: str) -> Model:
    """Reads YAML or JSON. `name` is the file's, for messages."""
    if len(data) > LARGEST_BYTES:
        raise InputError(f"{name} is larger than {LARGEST_BYTES // 1_000_000} MB.", file=name)
    if not data.strip():
        raise InputError(f"{name} is empty.", file=name, line=1)
    if name.lower().endswith(".json"):
        data = _JSON_ESCAPE.sub(
            lambda found: json.loads(b'"%s"' % found[0]).encode() if found[1] else found[0], data
        )
    try:
        _refuse_traps(data)
        fields = yaml.load(data, _Loader)
        return _validated(model, {} if fields is None else fields)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = " ".join(filter(None, [error.problem, error.context]))
        if "cannot start any token" in cause:
            cause = "a tab, ` or @ cannot stand here; indent with spaces, and quote such text"
        elif "flow" in cause and (colours := [at for at in _lines_with_colours(data) if at <= line]):
            line, cause = colours[-1], _QUOTE_THE_COLOUR
        if found := _FALSE_COLON.search(data.decode(errors="replace")):
            at = line_at(found.string, found.start())
            cause += f". Line {at} needs a plain colon and a plain space after its key"
        raise InputError(f"{name}:{line}: {cause}.", file=name, line=line) from error
    except yaml.reader.ReaderError as error:
        line = line_at(data, error.position)
        cause = "this is not UTF-8 text, or holds a control character. Save the file as UTF-8"
        raise InputError(f"{name}:{line}: {cause}.", file=name, line=line) from error
    except ValidationError as error:
        root = yaml.compose(data, _Loader)
        mistakes = [
            (_line_of(root, location), ".".join(map(str, location)) or "the file", cause)
            for location, cause in list(mistakes_of(model, error).items())[:_SHOWN_MISTAKES]
        ]
        message = "\n".join(f"{name}:{line}: {where}: {cause}" for line, where, cause in mistakes)
        raise InputError(message, file=name, line=mistakes[0][0]) from error


def line_finder(data: bytes) -> Callable[[tuple[int | str, ...]], int]:
    """For a file that `load_record` has read: the line of a value, by its keys and indices."""
    return functools.partial(_line_of, yaml.compose(data, _Loader))


def _validated(model: type[Model], fields: Any) -> Model:
    """A list or mapping whose entries are all commented out counts as left out."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        for mistake in error.errors():
            if mistake["input"] is None and mistake["type"] in _NO_COLLECTION:
                _leave_out(fields, mistake["loc"])
    return model.model_validate(fields)


def _leave_out(holder: Any, location: tuple[int | str, ...]) -> None:
    for step in location[:-1]:
        with contextlib.suppress(LookupError, TypeError):  # The step names a member of a union.
            holder = holder[step]
    if isinstance(holder, dict) and holder.get(location[-1], holder) is None:
        del holder[location[-1]]


@dataclass
class _Extent:
    """Of a value with its aliases written out."""

    anchor: str | None = None
    size: int = _BYTES_OF_A_VALUE
    depth: int = 0


def _refuse_traps(data: bytes) -> None:
    """Deep nesting overflows the parser's stack, aliases multiply a small file, and `! dead` is `dead`."""
    unfinished, anchored, repeated = [_Extent()], dict[str | None, _Extent](), 0
    colours = functools.cache(lambda: set(_lines_with_colours(data)))
    for event in yaml.parse(data, _Loader):
        problem, ended = "", None
        if isinstance(event, yaml.CollectionStartEvent):
            unfinished.append(_Extent(event.anchor, depth=1))
        elif isinstance(event, yaml.CollectionEndEvent):
            ended = unfinished.pop()
        elif isinstance(event, yaml.ScalarEvent):
            ended = _Extent(event.anchor, _BYTES_OF_A_VALUE + len(event.value))
            is_empty = not (event.value or event.style)
            if is_empty and event.start_mark and event.start_mark.line + 1 in colours():
                problem = _QUOTE_THE_COLOUR  # It would be null, which clears a theme's colour.
        elif isinstance(event, yaml.AliasEvent):
            if not (ended := anchored.get(event.anchor)):
                problem = f"*{event.anchor} names no finished value above; quote text that starts with *"
            elif (repeated := repeated + ended.size) > LARGEST_BYTES:
                problem = f"its aliases make it larger than {LARGEST_BYTES // 1_000_000} MB"
        if ended:
            anchored[ended.anchor] = ended
            unfinished[-1].size += ended.size
            unfinished[-1].depth = max(unfinished[-1].depth, ended.depth + 1)
        if len(unfinished) - 1 + (ended.depth if ended else 0) > _DEEPEST:
            problem = f"nested more than {_DEEPEST} levels deep"
        elif getattr(event, "tag", None) not in (None, f"{_TAG}str"):
            problem = "YAML drops a leading !; quote the text, or write `not`"
        if problem:
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]


def _lines_with_colours(data: bytes) -> list[int]:
    lines = data.replace(b"\0", b"").splitlines()  # UTF-16 has a zero beside each ASCII letter.
    return [number for number, line in enumerate(lines, 1) if _BARE_COLOUR.search(line)]


def _line_of(node: yaml.Node | None, location: tuple[int | str, ...]) -> int:
    """Of the last key or item on the way that the file has."""
    place = node
    for step in location:
        if isinstance(node, yaml.MappingNode):
            place, node = next((pair for pair in node.value if pair[0].value == str(step)), (place, node))
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            place = node = node.value[step]
    return place.start_mark.line + 1 if place else 1
