"""The strings in a project's code, for finding the uses that the graph cannot be sure of."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from idpcs.adapters.godot.refactor.draft import Draft, Edit, Place
from idpcs.graph.model import Span

CODE = (".gd", ".cs")
TEXT_RESOURCES = (".tscn", ".tres")

_STRING = r'"(?P<text>(?:[^"\\\n]|\\.)*)"'
_PATTERNS = {
    ".gd": re.compile(rf"#.*|{_STRING}|'(?P<single>(?:[^'\\\n]|\\.)*)'"),
    ".cs": re.compile(rf"//.*|/\*[\s\S]*?\*/|'\\?.'|{_STRING}"),
}
# A string in a built-in script has its quotes escaped.
_IN_RESOURCE = re.compile(r'\\?"(?P<text>[^"\\\n]*)\\?"')
_BEFORE_ANIMATION = re.compile(
    r"""(?:\b(?:play\w*|travel|\w*_animation)\(|\b(?:\w*animation\w*|autoplay|resource_name)\s*[!=:]?=|^"name":)"""
    r"""\s*&?\\?["']$""",
    re.IGNORECASE,
)
_LIBRARY_KEY = re.compile(r'&?"[^"\n]+": (?:Sub|Ext)Resource\(')
_PLACEHOLDER = re.compile(r"%[-+.\d]*[sdfx]|\{[^{}]*\}|\*")


class Literal(NamedTuple):
    file: str
    span: Span
    """Without the quotes."""
    text: str
    before: str
    after: str
    """The rest of its line on each side, without the quotes."""

    def place(self, draft: Draft) -> Place:
        return draft.place(self.file, self.span[0])

    def replaced(self, text: str) -> Edit:
        return Edit(self.file, self.span, text)

    def is_template_of(self, whole: str) -> bool:
        """Whether filling its placeholders can give `whole`."""
        parts = _PLACEHOLDER.split(self.text)
        return len(parts) > 1 and any(parts) and bool(re.fullmatch(".*".join(map(re.escape, parts)), whole))

    def may_build(self, whole: str) -> bool:
        """Whether code can make `whole` of it, by filling it in or by joining it to something."""
        is_start = whole.startswith(self.text) and self.after.lstrip().startswith("+")
        is_end = whole.endswith(self.text) and self.before.rstrip(" &").endswith("+")
        return self.text not in ("", whole) and (is_start or is_end or self.is_template_of(whole))


def literals(draft: Draft, suffixes: tuple[str, ...], holding: str = "") -> Iterator[Literal]:
    for file in draft.files(suffixes):
        source = draft.text(file)
        if holding not in source:
            continue
        for found in _PATTERNS.get(file[-3:].lower(), _IN_RESOURCE).finditer(source):
            if found.lastgroup and holding in found[found.lastgroup]:
                line_end = source.find("\n", found.end())
                before = source[source.rfind("\n", 0, found.start()) + 1 : found.start()]
                after = source[found.end() : line_end if line_end >= 0 else None]
                yield Literal(file, found.span(found.lastgroup), found[found.lastgroup], before, after)


def names_an_animation(draft: Draft, file: str, span: Span) -> bool:
    """An animation is often named like the action or the method that starts it."""
    before = draft.line_before(file, span[0])
    return bool(
        _BEFORE_ANIMATION.search(before) or _LIBRARY_KEY.match(draft.text(file), span[0] - len(before))
    )


def escaped(text: str, source: str, start: int) -> str:
    """`text` as the string that opens just before `start` must spell it."""
    return text.replace("'", "\\'") if source[start - 1 : start] == "'" else text
