"""Separates a script's code from its strings and comments, so that plain patterns can read the code."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from idpcs.formats.variant_text import unescape

# A plain string may span lines. One that would run into the next declaration was left open instead.
_STRING_OR_COMMENT = re.compile(
    r"""\#[^\r\n]*+
    |(?P<triple>\"{3}|'{3})(?P<long>(?:[^\\]|\\[\s\S])*?)(?P=triple)
    |"(?P<double>(?:[^"\\\n]++|\\[\s\S]|\n(?!(?:func|var|const|signal)\ ))*+)"
    |'(?P<single>(?:[^'\\\n]++|\\[\s\S]|\n(?!(?:func|var|const|signal)\ ))*+)'
    |["'](?P<open>[^\r\n]*+)""",
    re.VERBOSE,
)
_RAW_PREFIX = re.compile(r"""(?<!\w)r["']""")
_LOADER = re.compile(r"(?:\b(preload|load)\s*\(|\b(extends))[\s&r]*$")
_LOADER_REACH = 60
_CONTINUATION = re.compile(r"\\\r?\n")


@dataclass(frozen=True, slots=True)
class StringLiteral:
    value: str
    line: int
    span: tuple[int, int]
    loader: str | None
    """The word that takes it as a path: preload, load or extends."""


class LexedScript:
    """`code` has the offsets of `source`. Its comments are blank, and its strings are all quote marks."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.strings: list[StringLiteral] = []
        self._line_starts = [0, *(newline.end() for newline in re.finditer("\n", source))]
        code = _STRING_OR_COMMENT.sub(self._mask, source).replace("\ufeff", "\n")
        self.code = _CONTINUATION.sub(lambda found: " " * len(found[0]), code)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def _mask(self, found: re.Match[str]) -> str:
        if found.lastgroup is None:
            return " " * len(found[0])
        start = found.start()
        text = found[found.lastgroup]
        is_raw = start > 0 and _RAW_PREFIX.match(self.source, start - 1)
        loader = _LOADER.search(self.source, max(0, start - _LOADER_REACH), start)
        value = text if is_raw else unescape(_CONTINUATION.sub("", text))
        word = (loader[1] or loader[2]) if loader else None
        self.strings.append(StringLiteral(value, self.line_at(start), found.span(), word))
        return '"' * len(found[0])
