"""Edits a member of JSON that may hold comments and trailing commas, leaving all else as it is written."""

import json
import re
from collections.abc import Sequence
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/|\A\ufeff", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_GAP = re.compile(r"[\s,:]*")
_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)


def read_jsonc(text: str) -> Any:
    """Raises ValueError. A text with nothing but comments is an empty object."""
    plain = _plain(text)
    return json.loads(plain) if plain.strip() else {}


def set_member(text: str, path: Sequence[str], value: object) -> str:
    """Raises ValueError if the text is not JSON, or something on the path is not an object."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not _plain(text).strip():
        text += newline * bool(text.strip("\ufeff") and not text.endswith("\n")) + "{}" + newline
    plain = _plain(text)
    json.loads(plain)
    step = found[1] if (found := _INDENT.search(plain)) else "  "
    start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())

    def written(part: object, depth: int) -> str:
        return json.dumps(part, indent=step, ensure_ascii=False).replace("\n", newline + step * depth)

    for depth, name in enumerate(path):
        if plain[start] != "{":
            raise ValueError(f"{path[depth - 1] if depth else 'the whole'} is not an object")
        members = _members(plain, start)
        if name in members:
            _, start, end = members[name]
            continue
        for inner in reversed(path[depth + 1 :]):
            value = {inner: value}
        member = f"{newline}{step * (depth + 1)}{json.dumps(name)}: {written(value, depth + 1)}"
        # It goes after any comment on the last member, and the comma before that comment.
        last, tail = len(plain[: end - 1].rstrip()), len(text[: end - 1].rstrip())
        comma = "," if members and "," not in _blanked(_COMMENT, text[last:tail]) else ""
        closing = text[tail : end - 1] if "\n" in text[tail : end - 1] else newline + step * depth
        return text[:last] + comma + text[last:tail] + member + closing + text[end - 1 :]
    return text[:start] + written(value, len(path)) + text[end:]


def remove_member(text: str, path: Sequence[str]) -> str:
    """The member must be there. Comments outside it stay."""
    plain, bare = _plain(text), _blanked(_COMMENT, text)
    start = len(plain) - len(plain.lstrip())
    for name in path:
        key, start, end = _members(plain, start)[name]
    before, after = len(bare[:key].rstrip()) - 1, len(bare) - len(bare[end:].lstrip())
    head, tail = text[:key], text[end:]
    if bare[after] == ",":
        tail = text[end:after] + text[after + 1 :]
    elif bare[before] == ",":
        head = text[:before] + text[before + 1 : key]
    if tail.lstrip(" \t").startswith(("\r", "\n")):
        return re.sub(r"(?:\r?\n)?[ \t]*\Z", "", head) + tail.lstrip(" \t")
    return head + tail.lstrip(" ")


def _plain(text: str) -> str:
    """Strict JSON in which everything is where it was."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _members(plain: str, start: int) -> dict[str, tuple[int, int, int]]:
    """Where each member starts, and where its value lies, for the object that opens at `start`."""

    def past_gap(at: int) -> int:
        gap = _GAP.match(plain, at)
        return gap.end() if gap else at

    decoder, members, at = json.JSONDecoder(), {}, past_gap(start + 1)
    while plain[at] != "}":
        name, name_end = decoder.raw_decode(plain, at)
        value = past_gap(name_end)
        members[name] = at, value, decoder.raw_decode(plain, value)[1]
        at = past_gap(members[name][2])
    return members
