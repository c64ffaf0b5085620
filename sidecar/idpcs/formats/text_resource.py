"""Lossless reading and writing of .tscn, .tres, .import and project.godot.

Every character belongs to one field of a Document, so joining the fields gives the file back.
Values stay raw Variant text.
"""

import re
from dataclasses import dataclass, field

from idpcs.formats.variant_text import STRING, unquote
from idpcs.records.errors import InputError
from idpcs.system.lines import LineCounter, line_at

_GAP = r"(?:\s++|;[^\n]*+)*+"
_LEAD = re.compile(_GAP)
_TAIL = re.compile(r"[ \t]*+(?:;[^\n]*+)?\r?\n?")
_PLAIN_TAG = re.compile(r'\[((?:[^\]\\\n="]|\\.)++)(?=\])')
_TAG = re.compile(r"\[\s*+(\w++)")
_HEADER_END = re.compile(r"\s*+\]" + _TAIL.pattern)
_FLAT_VALUE = (
    rf"[&^@]?{STRING}|-?\d[\d.]*+(?:[eE][-+]?\d*+)?|(?:true|false|null|nil|nan|inf_neg|-?inf)\b|#[0-9a-fA-F]++"
    rf'|\w++\((?:[^()\[\]{{}}";=<]++|{STRING})*+\)'
)
# Most values are flat, and are taken in the same match as their name.
_ATTRIBUTE = re.compile(rf"(\s*+)((\w++)\s*+=\s*+)({_FLAT_VALUE})?")
_PROPERTY = re.compile(rf'(({STRING}|[^=\n";]++)[ \t]*+={_GAP})({_FLAT_VALUE})?')
_NESTED_VALUE = re.compile(r"(?:Array|Dictionary)\[[^\]\n]*+\]\s*+\(|[A-Za-z]\w*+\s*+\(|[\[{]")
_UP_TO_BRACKET = re.compile(rf'(?:[^()\[\]{{}}";=<]++|{STRING}|;[^\n]*+)*+')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)
_BLANK_LINES = re.compile(r"(?:[ \t]*\r?\n)*")


@dataclass(slots=True, eq=False)
class Entry:
    """An attribute of a header, or a property."""

    name: str
    value: str
    key: str
    """The name as written, with the equals sign and the space around it."""
    lead: str = ""
    tail: str = ""
    line: int = 0
    start: int = 0
    """Where the value was in the text that was read."""

    def text(self) -> str:
        return f"{self.lead}{self.key}{self.value}{self.tail}"


@dataclass(slots=True, eq=False)
class Section:
    tag: str
    opening: str = ""
    closing: str = ""
    lead: str = ""
    """The blank lines and comments above the header."""
    line: int = 0
    header: list[Entry] = field(default_factory=list)
    body: list[Entry] = field(default_factory=list)

    @property
    def attributes(self) -> dict[str, str]:
        """A copy of the header's raw values. To change one, edit `header`."""
        return {entry.name: entry.value for entry in self.header}

    @property
    def properties(self) -> dict[str, str]:
        """A copy of the raw values. To change one, edit `body`. The last of a repeated name counts."""
        return {entry.name: entry.value for entry in self.body}

    def attribute(self, name: str) -> str | None:
        """An attribute's value without its quotes."""
        for entry in self.header:
            if entry.name == name:
                return unquote(entry.value)
        return None

    def entry(self, name: str) -> Entry | None:
        return next((entry for entry in reversed(self.body) if entry.name == name), None)

    def insert(self, index: int, entry: Entry) -> None:
        if index == 0 and self.body:
            entry.lead, self.body[0].lead = split_lead(self.body[0].lead)
        self.body.insert(index, entry)

    def remove(self, name: str) -> None:
        """Removes a property's lines. The comments above it stay."""
        while entry := self.entry(name):
            index = self.body.index(entry)
            del self.body[index]
            lines = entry.lead.rstrip(" \t")
            if index < len(self.body):
                self.body[index].lead = lines + self.body[index].lead
            elif lines.strip() and self.body:
                self.body[-1].tail += lines
            elif lines.strip():
                self.closing += lines

    def text(self) -> str:
        header = "".join(entry.text() for entry in self.header)
        body = "".join(entry.text() for entry in self.body)
        return f"{self.lead}{self.opening}{header}{self.closing}{body}"


@dataclass(slots=True, eq=False)
class Document:
    name: str
    preamble: Section
    """The properties above the first header, such as config_version. Its tag is empty."""
    sections: list[Section]
    ending: str
    """The blank lines and comments at the end."""
    newline: str
    lacks_final_newline: bool

    @classmethod
    def parse(cls, data: bytes, name: str) -> "Document":
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError as error:
            raise _broken(name, line_at(data, error.start), "this is not UTF-8 text") from None
        newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
        # With every line complete, edits need no special case for the last one.
        lacks_final_newline = text.removeprefix("\ufeff") != "" and not text.endswith("\n")
        reader = _Reader(text + newline if lacks_final_newline else text, name)
        (preamble, *sections), ending = reader.read()
        return cls(name, preamble, sections, ending, newline, lacks_final_newline)

    def tagged(self, tag: str) -> list[Section]:
        return [section for section in self.sections if section.tag == tag]

    def to_bytes(self) -> bytes:
        text = "".join(section.text() for section in (self.preamble, *self.sections)) + self.ending
        return (text.removesuffix(self.newline) if self.lacks_final_newline else text).encode("utf-8")


def is_value(raw: str) -> bool:
    try:
        return Document.parse(f"name={raw}".encode(), "").preamble.properties == {"name": raw}
    except InputError:
        return False


def split_lead(lead: str) -> tuple[str, str]:
    """The blank lines that a lead starts with, and the rest."""
    rest = _BLANK_LINES.sub("", lead, count=1)
    return lead[: len(lead) - len(rest)], rest


def _broken(name: str, line: int, cause: str) -> InputError:
    return InputError(f"{name}:{line}: {cause}.", file=name, line=line)


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name
        self._at = 0
        self._lines = LineCounter(text)

    def read(self) -> tuple[list[Section], str]:
        sections = [Section("", lead="\ufeff" if self._text.startswith("\ufeff") else "", line=1)]
        self._at = len(sections[0].lead)
        while True:
            lead = self._take(_LEAD, "")[0]
            if self._at == len(self._text):
                return sections, lead
            if self._text[self._at] == "[":
                sections.append(self._section(lead))
            else:
                sections[-1].body.append(self._property(lead))

    def _section(self, lead: str) -> Section:
        line = self._lines.at(self._at)
        tag = _PLAIN_TAG.match(self._text, self._at) or self._take(_TAG, "a header has no name")
        self._at = tag.end()
        section = Section(tag[1].strip(), tag[0], lead=lead, line=line)
        while attribute := _ATTRIBUTE.match(self._text, self._at):
            lead, key, name, flat = attribute.groups()
            if "\n" in lead and " " in key:
                break  # A property, so the header above it was left open.
            self._at = attribute.end()
            section.header.append(Entry(name, flat or self._nested(), key, lead, "", line, attribute.end(2)))
        section.closing = self._take(_HEADER_END, f"the {section.tag} header lacks its closing ]")[0]
        return section

    def _property(self, lead: str) -> Entry:
        line = self._lines.at(self._at)
        found = self._take(_PROPERTY, "expected a [header] or name = value")
        key, name, flat = found.groups()
        value = flat or self._nested()
        return Entry(unquote(name.rstrip()), value, key, lead, self._take(_TAIL, "")[0], line, found.end(1))

    def _nested(self) -> str:
        start = self._at
        if self._text.startswith(('"', '&"'), start):
            raise self._error("a string is never closed")
        expected = [_CLOSERS[self._take(_NESTED_VALUE, "expected a value")[0][-1]]]
        while expected:
            self._take(_UP_TO_BRACKET, "")
            found = self._text[self._at : self._at + 1]
            if found in _CLOSERS:
                expected.append(_CLOSERS[found])
            elif found == expected[-1]:
                expected.pop()
            else:
                self._at = start
                lacking = 'a closing "' if found == '"' else f"a closing {expected[-1]}"
                raise self._error(f"the value that starts here lacks {lacking}")
            self._at += 1
        return self._text[start : self._at]

    def _take(self, pattern: re.Pattern[str], cause: str) -> re.Match[str]:
        found = pattern.match(self._text, self._at)
        if not found:
            raise self._error(cause)
        self._at = found.end()
        return found

    def _error(self, cause: str) -> InputError:
        at = min(self._at, len(self._text) - 1)
        if marker := _CONFLICT.search(self._text):
            at, cause = marker.start(), "a merge conflict is unresolved. Resolve it first"
        return _broken(self._name, line_at(self._text, at), cause)
