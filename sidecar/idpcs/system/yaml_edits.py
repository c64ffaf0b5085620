"""Replaces values in YAML or JSON, leaving comments and layout as they are written."""

import itertools
import json
from collections.abc import Callable, Iterator, Mapping

import yaml


def with_texts_replaced(data: bytes, replacements: Mapping[str, str]) -> Iterator[bytes]:
    """First with each value in its own style, then in quotes. Take the first that reads as it should."""
    try:
        text = data.decode()
        tokens = list(yaml.scan(text, yaml.SafeLoader))
    except (UnicodeError, yaml.YAMLError):
        return
    values = [
        token
        for earlier, token in itertools.pairwise(tokens)
        if isinstance(token, yaml.ScalarToken)
        and not isinstance(earlier, yaml.KeyToken)
        and replacements.get(token.value, token.value) != token.value
    ]
    styles: list[Callable[[str, str, str], str]] = [_in_place, _quoted]
    for write in styles:
        pieces, at = [], 0
        for token in values:
            assert token.start_mark and token.end_mark
            start, end = token.start_mark.index, token.end_mark.index
            pieces += [text[at:start], write(text[start:end], token.value, replacements[token.value])]
            at = end
        yield ("".join(pieces) + text[at:]).encode()


def _in_place(written: str, old: str, new: str) -> str:
    pieces = []
    for old_line, new_line in zip(old.splitlines(), new.splitlines(), strict=False):
        head, found, written = written.partition(old_line) if old_line else ("", "", written)
        pieces += [head, found and new_line]
    return "".join(pieces) + written


def _quoted(written: str, _: str, new: str) -> str:
    return json.dumps(new, ensure_ascii=False) + written[len(written.rstrip()) :]
