"""What a script declares and mentions. The engine judges its validity: any text has an outline."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple

from idpcs.formats.gdscript_lexer import LexedScript, StringLiteral, arguments_at, code_of, end_of_block
from idpcs.formats.gdscript_naming import Naming, naming_in
from idpcs.records.columns import Columns
from idpcs.system.lines import line_at

NAME = r"[^\W\d]\w*+"
_KEYWORDS = "class_name|extends|signal|func|var|const|enum|class"
_BODY = re.compile(r"\n([ \t]*+)\S")
# Backwards, the search can go from one equals sign to the next.
_ASSIGNED_BACKWARDS = re.compile(r"=(?<!==)[ \t]*+(\w++)(?! rav\b| tsnoc\b)")
_DEEPEST_CLASS = 20
_WORD = re.compile(rf"[ \t;]*+(?:@(?P<annotation>\w++)|(?P<keyword>static|{_KEYWORDS})\b)[ \t]*+")
_DECLARED = re.compile(rf"(?:{NAME})?")
_BASE = re.compile(rf'"++(?P<inner>(?:\.{NAME})*+)|{NAME}(?:\.{NAME})*+')
TYPE = r"[\w.]++(?:\[[^\]\n]*+\])?"
_TYPE_AND_EQUALS = re.compile(
    rf"[ \t]*+(?::[ \t]*+(?![gs]et\b)(?P<type>{TYPE})?)?[ \t]*+(?P<equals>=[ \t]*+)?"
)
_RETURN_TYPE = re.compile(rf"\s*+->\s*+({TYPE})")
_COLON = re.compile(r"[ \t]*+:")
_OPENING = re.compile(r"[ \t]*+\(")
_PUNCTUATION = re.compile(rf"[()\[\]{{}}:;,]|\n(?P<declaration>(?=@|(?:static|{_KEYWORDS})\s))?")
_LAMBDA = re.compile(r"func\b")
_UNINDENTED = re.compile(r"\n(?=\S)|\Z")
_IDENTIFIER = re.compile(rf"\$[\w/%]*+|[.@]\w++|\d\w*+|({NAME})")
_INSPECTOR_HEADINGS = ("export_category", "export_group", "export_subgroup")


class Variable(NamedTuple):
    """A variable, a constant, an enum, or a value of an enum that has no name."""

    name: str
    line: int
    type: str | None
    """As declared. None where it is inferred or left out."""
    exported: bool
    static: bool
    initialiser: str | None
    span: tuple[int, int] | None
    """Where the initialiser is, in characters of the source."""
    on_ready: bool = False


class Function(NamedTuple):
    """A function or a signal."""

    name: str
    line: int
    parameters: tuple[str, ...]
    """The source text of each, with its type and default."""
    return_type: str | None = None
    static: bool = False

    @property
    def arity(self) -> tuple[int, int | None]:
        """The fewest and the most arguments. None is any number."""
        named = [each for each in self.parameters if not each.startswith("...")]
        most = len(named) if len(named) == len(self.parameters) else None
        return sum("=" not in each for each in named), most


class Statement(NamedTuple):
    """A declaration. It lasts until the next one of its class."""

    start: int
    keyword: str
    name: str
    name_at: int


@dataclass
class Outline:
    """A class's declarations. Only the script's own class has the text, which is all of it."""

    class_name: str | None = None
    line: int = 1
    extends: str | None = None
    """A class's name, or a script's path as written, without the quotes."""
    extends_inner: tuple[str, ...] = ()
    """The inner classes that are named after such a path."""
    signals: dict[str, Function] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    constants: dict[str, Variable] = field(default_factory=dict)
    classes: dict[str, "Outline"] = field(default_factory=dict)
    statements: Columns[Statement] = field(default_factory=Columns)
    end: int = 0
    source: str = ""
    strings: Columns[StringLiteral] = field(default_factory=Columns)

    @property
    def code(self) -> str:
        """The source with its comments blank and its strings all quote marks. It is not kept."""
        return code_of(self.source)

    @property
    def identifiers(self) -> list[str]:
        """The names that stand alone: not after a dot, and not in a $Path."""
        return self._identifiers.split()

    @functools.cached_property
    def _identifiers(self) -> str:
        return " ".join(dict.fromkeys(_IDENTIFIER.findall(self.code)))

    def line_of(self, identifier: str) -> int | None:
        """The first in which it stands alone."""
        if identifier not in self.identifiers:
            return None
        first = next(each for each in _IDENTIFIER.finditer(self.code) if each[1] == identifier)
        return line_at(self.source, first.start())

    @functools.cached_property
    def assignments(self) -> dict[str, tuple[int, ...]]:
        """Where each name is given another value, after its declaration."""
        found: dict[str, list[int]] = {}
        for each in _ASSIGNED_BACKWARDS.finditer(self.code[::-1]):
            found.setdefault(each[1][::-1], []).append(len(self.source) - each.end(1))
        return {intern(name): tuple(offsets) for name, offsets in found.items()}

    @functools.cached_property
    def naming(self) -> Naming:
        return naming_in(self.code, self.strings)

    def with_inner_classes(self, prefix: str = "") -> Iterator[tuple[str, "Outline"]]:
        """Each with what goes before its members' names, as in "Inner."."""
        yield prefix, self
        for name, inner in self.classes.items():
            yield from inner.with_inner_classes(f"{prefix}{name}.")


def outline(source: str) -> Outline:
    return outline_of(LexedScript(source))


def outline_of(script: LexedScript) -> Outline:
    top = Outline(source=script.source, strings=Columns(script.strings))
    return _Reader(script, top).read(0, len(script.source), "")


@functools.lru_cache(maxsize=32)
def _statements_at(indent: str) -> re.Pattern[str]:
    return re.compile(rf"\n{indent}(?=@|(?:static|{_KEYWORDS})\b)")


class _Reader:
    def __init__(self, script: LexedScript, result: Outline, depth: int = 0) -> None:
        self._script = script
        self._code = script.code
        self._outline = result
        self._depth = depth
        self._statements: list[Statement] = []
        self._modifiers: list[str] = []
        self._start = 0
        self._indent = ""

    def read(self, at: int, end: int, indent: str) -> Outline:
        self._indent, self._outline.end = indent, end
        statements, first = _statements_at(indent), at
        while True:
            start = at
            while word := _WORD.match(self._code, at, end):
                at = self._read_word(word)
            if self._depth and start == first and (colon := _COLON.match(self._code, at, end)):
                at = colon.end()  # A class can have its one member on the line of its name.
                continue
            statement = statements.search(self._code, max(at - 1, start), end)
            if not statement:
                self._outline.statements = Columns(self._statements)
                return self._outline
            at = statement.end()

    def _read_word(self, word: re.Match[str]) -> int:
        """Reads what the word starts, and returns where that ends."""
        keyword, at = word["keyword"], word.end()
        if not self._modifiers:
            self._start = word.start()
        if keyword in (None, "static"):
            self._modifiers.append(keyword or word["annotation"])
            return self._arguments(at)[1]
        modifiers, self._modifiers = self._modifiers, []
        if keyword == "extends":
            self._statements.append(Statement(self._start, "extends", "", at))
            return self._read_base(at)
        name = _DECLARED.match(self._code, at)
        assert name, "the pattern is optional"
        self._statements.append(Statement(self._start, intern(keyword), intern(name[0]), at))
        if not name[0]:
            return self._read_enum_values(at) if keyword == "enum" else at
        if keyword == "class_name":
            self._outline.class_name, self._outline.line = name[0], self._script.line_at(at)
            return name.end()
        if keyword == "class":
            return self._read_inner_class(name)
        if keyword in ("func", "signal"):
            functions = self._outline.functions if keyword == "func" else self._outline.signals
            function, end = self._function(name, modifiers)
            functions[function.name] = function
        else:
            variables = self._outline.variables if keyword == "var" else self._outline.constants
            variable, end = self._variable(name, modifiers)
            variables[variable.name] = variable
        return end

    def _read_enum_values(self, at: int) -> int:
        for start, _ in arguments_at(self._code, at) if self._code.startswith("{", at) else ():
            if (name := _DECLARED.match(self._code, start)) and name[0]:
                self._outline.constants[name[0]] = self._variable(name, [])[0]._replace(
                    initialiser=None, span=None
                )
        return at

    def _read_inner_class(self, name: re.Match[str]) -> int:
        body = _BODY.search(self._code, name.end())
        has_body = body and len(body[1]) > len(self._indent) and self._depth < _DEEPEST_CLASS
        end = end_of_block(self._code, name.end(), len(self._indent))
        inner = Outline(name[0], self._script.line_at(name.start()))
        reader = _Reader(self._script, inner, self._depth + 1)
        self._outline.classes[name[0]] = reader.read(name.end(), end, body[1] if body and has_body else "\0")
        return end

    def _read_base(self, at: int) -> int:
        base = _BASE.match(self._code, at)
        if not base:
            return at
        paths = (string.value for string in self._script.strings if string.start == at)
        self._outline.extends = next(paths, base[0])
        self._outline.extends_inner = tuple((base["inner"] or "").split(".")[1:])
        return base.end()

    def _function(self, name: re.Match[str], modifiers: list[str]) -> tuple[Function, int]:
        parameters, end = self._arguments(name.end())
        returns = _RETURN_TYPE.match(self._code, end)
        line = self._script.line_at(name.start())
        return_type = intern(returns[1]) if returns else None
        return Function(intern(name[0]), line, parameters, return_type, "static" in modifiers), end

    def _variable(self, name: re.Match[str], modifiers: list[str]) -> tuple[Variable, int]:
        head = _TYPE_AND_EQUALS.match(self._code, name.end())
        assert head, "every part of the pattern is optional"
        span = self._trim(head.end(), self._end_of_initialiser(head.end())) if head["equals"] else None
        variable = Variable(
            name=intern(name[0]),
            line=self._script.line_at(name.start()),
            type=head["type"] and intern(head["type"]),
            exported=any(each.startswith("export") and each not in _INSPECTOR_HEADINGS for each in modifiers),
            static="static" in modifiers,
            initialiser=self._script.source[span[0] : span[1]] if span else None,
            span=span,
            on_ready="onready" in modifiers,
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
                arguments.append(intern(self._script.source[span[0] : span[1]]))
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
