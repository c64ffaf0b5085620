"""A fault that was there before a rename or a move is the same fault afterwards."""

import difflib
import re

from idpcs.formats.moves import find_moves
from idpcs.records.evidence import Finding
from idpcs.system.files import Contents
from idpcs.system.project import RES

_TOKEN = re.compile(r"\w+|\W")
_RENAMED_IN = (".gd", ".tscn", ".tres", ".godot")
_LONGEST_LINE = 500


def under_new_names(
    earlier: list[Finding], found: list[Finding], before: Contents, after: Contents
) -> list[Finding]:
    """The earlier findings, with the paths and names that the change gives to what they speak of."""
    moves = find_moves(before, after)
    paths = {old.removeprefix(RES): new.removeprefix(RES) for old, new in moves.items()}
    words = _replaced_words(before, after, moves) if found else {}
    messages = {finding.message for finding in found}
    followed = []
    for finding in earlier:
        wordings = (_with(each, finding.message) for each in ({}, paths, words, words | paths))
        message = next((each for each in wordings if each in messages), _with(paths, finding.message))
        file = moves.get(finding.file or "", finding.file)
        followed.append(finding.model_copy(update={"file": file, "message": message}))
    return followed


def _with(replacements: dict[str, str], text: str) -> str:
    olds = sorted((old for old in replacements if old in text), key=len, reverse=True)
    pattern = "|".join(map(re.escape, olds))
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda old: replacements[old[0]], text) if olds else text


def _replaced_words(before: Contents, after: Contents, moves: dict[str, str]) -> dict[str, str]:
    """A rename keeps every line in its place."""
    words = {}
    for path, data in before.items():
        sides = (data, after.get(moves.get(path, path))) if path.endswith(_RENAMED_IN) else (None, None)
        olds, news = ((side or b"").decode(errors="replace").split("\n") for side in sides)
        for old, new in zip(olds, news, strict=True) if len(olds) == len(news) else ():
            if old != new and len(old) < _LONGEST_LINE:
                left, right = _TOKEN.findall(old), _TOKEN.findall(new)
                for kind, a, b, c, d in difflib.SequenceMatcher(None, left, right).get_opcodes():
                    if kind == "replace":
                        words["".join(left[a:b])] = "".join(right[c:d])
    return words
