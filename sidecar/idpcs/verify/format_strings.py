"""Finds format strings whose placeholders do not match their values, on lines that no run may reach."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from idpcs.formats.gdscript_lexer import arguments_at, end_of_brackets
from idpcs.records.evidence import Finding
from idpcs.verify.script_text import ScriptText
from idpcs.verify.state import State

_PLACEHOLDER = re.compile(r"%(?:%|([-+\d.*]*)([scdoxXfv]))")
_OPERAND = re.compile(r"\s*+%\s*+(?:(\[)|([^\W\d][\w.]*+))")
_GOES_ON = re.compile(r"\s*+[.\[]")


class _Format(NamedTuple):
    line: int
    wanted: int
    given: int | str
    """The number of values, where they are listed, else the expression's first names."""


def misformatted(before: State, after: State, changed: set[str]) -> Iterator[Finding]:
    for path in sorted(path for path in changed & after.files if path.endswith(".gd")):
        old, new = before.script(path), after.script(path)
        earlier = {(each.wanted, each.given) for each in _formats(old)}
        for line, wanted, given in _formats(new):
            if (wanted, given) in earlier or wanted == given:
                continue
            # A value that used to fill other placeholders, and is made as it was, still does.
            was_other = isinstance(given, str) and any(operand == given for _, operand in earlier)
            if isinstance(given, int) or (was_other and _is_made_alike(given, old, new)):
                message = f"The format string needs {wanted} value(s), and is given another number."
                yield Finding(level="structure", message=message, file=path, line=line)


def _formats(script: ScriptText) -> Iterator[_Format]:
    for string in script.strings:
        if operand := _OPERAND.match(script.code, string.span[1]):
            found = _PLACEHOLDER.findall(string.value)
            wanted = sum(bool(letter) + flags.count("*") for flags, letter in found)
            if operand[2]:
                yield _Format(string.line, wanted, operand[2])
            elif not _GOES_ON.match(script.code, end_of_brackets(script.code, operand.start(1))):
                yield _Format(string.line, wanted, len(arguments_at(script.code, operand.start(1))))


def _is_made_alike(operand: str, old: ScriptText, new: ScriptText) -> bool:
    """Only for a plain name that the script itself sets."""

    def lines(script: ScriptText) -> list[str]:
        own = re.findall(rf"(?m)^.*(?<![\w.]){re.escape(operand)}\b.*$", script.code)
        return [line.strip() for line in own if not re.search(rf"%\s*{re.escape(operand)}\b", line)]

    is_declared = any(re.search(rf"\b(?:var|for) {re.escape(operand)}\b", line) for line in lines(new))
    return is_declared and lines(old) == lines(new)
