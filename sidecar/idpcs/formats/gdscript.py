"""What a script declares and mentions. The engine judges its validity: any text has an outline."""

import re
from dataclasses import dataclass, field

from idpcs.formats.gdscript_lexer import LexedScript, StringLiteral

_NAME = r"[^\W\d]\w*+"
_KEYWORDS = "class_name|extends|signal|func|var|const|enum|class"
_STATEMENT = re.compile(rf"^(?=@|(?:static|{_KEYWORDS})\b)", re.MULTILINE)
_WORD = re.compile(rf"[ \t;]*+(?:@(?P<annotation>\w++)|(?P<keyword>static|{_KEYWORDS})\b)[ \t]*+")
_DECLARED = re.compile(rf"(?:{_NAME})?")
_BASE = re.compile(rf'"++|{_NAME}(?:\.{_NAME})*+')
_TYPE = r"[\w.]++(?:\[[^\]\n]*+\])?"
_TYPE_AND_EQUALS = re.compile(
    rf"[ \t]*+(?::[ \t]*+(?![gs]et\b)(?P<type>{_TYPE})?)?[ \t]*+(?P<equals>=[ \t]*+)?"
)
_RETURN_TYPE = re.compile(rf"\s*+->\s*+({_TYPE})")
_OPENING = re.compile(r"[ \t]*+\(")
_PUNCTUATION = re.compile(rf"[()\[\]{{}}:;,]|\n(?P<declaration>(?=@|(?:static|{_KEYWORDS})\s))?")
_LAMBDA = re.compile(r"func\b")
_UNINDENTED = re.compile(r"\n(?=\S)|\Z")
_IDENTIFIER = re.compile(rf"\$[\w/%]*+|[.@]\w++|\d\w*+|({_NAME})")
_INSPECTOR_HEADINGS = ("export_category", "export_group", "export_subgroup")


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    line: int
    type: str | None
    """As declared. None where it is inferred or left out."""
    exported: bool
    static: bool
    initialiser: str | None
    span: tuple[int, int] | None
    """Where the initialiser is, in characters of the source."""


@dataclass(frozen=True, slots=True)
class Function:
    """A function or a signal."""

    name: str
    line: int
    parameters: tuple[str, ...]
    """The source text of each, with its type and default."""
    return_type: str | None = None
    static: bool = False


@dataclass(slots=True)
class Outline:
    """The declarations of the script's own class. Strings and identifiers come from all of its text."""

    class_name: str | None = None
    extends: str | None = None
    """A class's name, or a script's path as written, without the quotes."""
    signals: dict[str, Function] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    constants: dict[str, Variable] = field(default_factory=dict)
    strings: list[StringLiteral] = field(default_factory=list)
    identifiers: dict[str, int] = field(default_factory=dict)
    """The first line of each name that stands alone: not after a dot, and not in a $Path."""


def outline(source: str) -> Outline:
    return _Reader(LexedScript(source)).read()


class _Reader:
    def __init__(self, script: LexedScript) -> None:
        self._script = script
        self._code = script.code
        self._outline = Outline(strings=script.strings)
        self._modifiers: list[str] = []

    def read(self) -> Outline:
        at = 0
        while statement := _STATEMENT.search(self._code, at):
            at = statement.start()
            while word := _WORD.match(self._code, at):
                at = self._read_word(word)
            at = max(at, statement.start() + 1)
        identifiers = self._outline.identifiers
        for found in _IDENTIFIER.finditer(self._code):
            if (name := found[1]) and name not in identifiers:
                identifiers[name] = self._script.line_at(found.start())
        return self._outline

    def _read_word(self, word: re.Match[str]) -> int:
        """Reads what the word starts, and returns where that ends."""
        keyword, at = word["keyword"], word.end()
        if keyword in (None, "static"):
            self._modifiers.append(keyword or word["annotation"])
            return self._arguments(at)[1]
        modifiers, self._modifiers = self._modifiers, []
        if keyword == "extends":
            return self._read_base(at)
        name = _DECLARED.match(self._code, at)
        if not name or not name[0] or keyword in ("class", "enum"):
            return at
        if keyword == "class_name":
            self._outline.class_name = name[0]
            return name.end()
        if keyword in ("func", "signal"):
            functions = self._outline.functions if keyword == "func" else self._outline.signals
            functions[name[0]], end = self._function(name, modifiers)
        else:
            variables = self._outline.variables if keyword == "var" else self._outline.constants
            variables[name[0]], end = self._variable(name, modifiers)
        return end

    def _read_base(self, at: int) -> int:
        base = _BASE.match(self._code, at)
        if not base:
            return at
        paths = (string.value for string in self._script.strings if string.span[0] == at)
        self._outline.extends = next(paths, base[0])
        return base.end()

    def _function(self, name: re.Match[str], modifiers: list[str]) -> tuple[Function, int]:
        parameters, end = self._arguments(name.end())
        returns = _RETURN_TYPE.match(self._code, end)
        line = self._script.line_at(name.start())
        return Function(
            name[0], line, parameters, returns[1] if returns else None, "static" in modifiers
        ), end

    def _variable(self, name: re.Match[str], modifiers: list[str]) -> tuple[Variable, int]:
        head = _TYPE_AND_EQUALS.match(self._code, name.end())
        assert head, "every part of the pattern is optional"
        span = self._trim(head.end(), self._end_of_initialiser(head.end())) if head["equals"] else None
        variable = Variable(
            name=name[0],
            line=self._script.line_at(name.start()),
            type=head["type"],
            exported=any(each.startswith("export") and each not in _INSPECTOR_HEADINGS for each in modifiers),
            static="static" in modifiers,
            initialiser=self._script.source[span[0] : span[1]] if span else None,
            span=span,
        )
        return variable, span[1] if span else head.end()

    def _arguments(self, at: int) -> tuple[tuple[str, ...], int]:
        """The items in the parentheses at this place, if there are any, and where they end."""
        opening = _OPENING.match(self._code, at)
        if not opening:
            return (), at
        arguments = []
        start = opening.end()
        while True:
            end = self._end_of_expression(start, ",")
            if span := self._trim(start, end):
                arguments.append(self._script.source[span[0] : span[1]])
            start = end + 1
            if not self._code.startswith(",", end):
                return tuple(arguments), start if self._code.startswith(")", end) else end

    def _end_of_initialiser(self, start: int) -> int:
        if _LAMBDA.match(self._code, start):
            first_line_end = self._end_of_expression(start, "\n")
            return next(_UNINDENTED.finditer(self._code, first_line_end)).start()
        return self._end_of_expression(start, "\n;:")

    def _end_of_expression(self, start: int, stops: str) -> int:
        """The first stop outside brackets. A bracket left open ends at the next declaration."""
        depth = 0
        for mark in _PUNCTUATION.finditer(self._code, start):
            if mark[0] in "([{":
                depth += 1
            elif mark[0] in ")]}":
                depth -= 1
            if depth < 0 or (depth == 0 and mark[0] in stops) or mark["declaration"] is not None:
                return mark.start()
        return len(self._code)

    def _trim(self, start: int, end: int) -> tuple[int, int] | None:
        code = self._code[start:end]
        start, end = end - len(code.lstrip()), start + len(code.rstrip())
        return (start, end) if start < end else None
