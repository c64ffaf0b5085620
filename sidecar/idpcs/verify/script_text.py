"""The text of each of a script's members, in a form in which two versions can be compared."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from idpcs.formats.gdscript import Outline, outline_of
from idpcs.formats.gdscript_lexer import LexedScript, end_of_brackets

_ANNOTATION = re.compile(r"^(?:@|class_name|extends).*", re.MULTILINE)
_INDENT_OR_WORD = re.compile(r"^[ \t]++(?=\S)|\S+", re.MULTILINE)


@dataclass(frozen=True)
class Declaration:
    keyword: str
    name: str
    start: int
    end: int
    owner: str
    """Such as "Inner." for a member of an inner class, else empty."""


class ScriptText(LexedScript):
    @cached_property
    def classes(self) -> dict[str, Outline]:
        """By what goes before their members' names."""
        return dict(outline_of(self).with_inner_classes())

    @cached_property
    def declarations(self) -> list[Declaration]:
        """Of the classes, not the local ones. Each reaches from the line of its name up to the next."""
        heads = sorted(
            (each, owner)
            for owner, declaring in self.classes.items()
            for each in declaring.statements
            if each.name and each.keyword != "class_name"
        )
        starts: list[int] = []
        for head, _ in heads:
            line_start = self.code.rfind("\n", 0, head.name_at) + 1
            shares_its_line = starts and starts[-1] >= line_start
            starts.append(head.start if shares_its_line else line_start)
        return [
            Declaration(head.keyword, head.name, start, end, owner)
            for (head, owner), start, end in zip(heads, starts, [*starts[1:], len(self.code)], strict=False)
        ]

    @cached_property
    def members(self) -> set[str]:
        return {each.name for each in self.declarations}

    @cached_property
    def functions(self) -> dict[str, str]:
        """The text of each function of the script's own class, without comments and spacing."""
        return {
            each.name: self.plain(each.start, each.end)
            for each in self.declarations
            if each.keyword == "func" and not each.owner
        }

    @cached_property
    def interface(self) -> list[str]:
        """All but the bodies of functions. One that awaits is called differently, so that is noted."""
        parts = [self.plain(0, self.declarations[0].start if self.declarations else len(self.code))]
        for each in self.declarations:
            end = each.end
            if each.keyword == "func" and (opening := self.code.find("(", each.start, end)) >= 0:
                colon = self.code.find(":", end_of_brackets(self.code, opening), end)
                # Annotations on lines of their own belong to the next member.
                parts += _ANNOTATION.findall(self.code, each.start, end)
                parts += re.findall(r"\bawait\b", self.code[each.start : end])[:1]
                end = colon if colon >= 0 else end
            parts.append(self.plain(each.start, end))
        return parts

    def words_in(self, function: str) -> list[str]:
        """The strings of a function that could be names."""
        spans = [range(each.start, each.end) for each in self.declarations if each.name == function]
        inside = (each.value for each in self.strings if any(each.span[0] in span for span in spans))
        return sorted(set(filter(str.isidentifier, inside)))

    def plain(self, start: int, end: int) -> str:
        """Without comments and spacing, but for the indentation, which decides what runs."""
        words = _INDENT_OR_WORD.finditer(self.code, start, end)
        return "".join(self.source[word.start() : word.end()] for word in words)

    def around(self, line: int) -> Declaration | None:
        return next((each for each in reversed(self.declarations) if self.line_at(each.start) <= line), None)

    def line_at(self, offset: int) -> int:
        """Unlike the lexer's own, for any order and any thread."""
        return bisect_right(self._line_starts, offset)

    def line_span(self, line: int) -> tuple[int, int]:
        starts = [*self._line_starts, len(self.source)]
        return starts[min(line, len(starts)) - 1], starts[min(line, len(starts) - 1)]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.source))]
