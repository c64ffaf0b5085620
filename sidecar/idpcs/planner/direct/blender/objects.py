"""Finds the objects that a command's words name."""

import re
from collections.abc import Callable, Iterable

from idpcs.planner.direct.blender.grammar import quote_name
from idpcs.planner.direct.errors import MOST_CANDIDATES, MayBeProseError
from idpcs.planner.direct.grammar import unquote
from idpcs.planner.direct.names import is_selection
from idpcs.planner.nearest import did_you_mean, nearest
from idpcs.records.blend import BlendContents, BlendObject
from idpcs.records.errors import InputError

Reword = Callable[[str], str]
"""Gives the whole line with another word in place of the one being looked up."""

_PATH_START = re.compile(r"\.(?=[A-Za-z_]|$)|(?=\[)")
_QUOTED_OWNER = re.compile(r"""(["“„'‘].*?["“”'’])\.?(.*)""", re.DOTALL)


def not_found(message: str, word: str, known: Iterable[str], reword: Reword) -> InputError:
    """A bare lower-case word that resembles no name may be ordinary language."""
    close = nearest(name := unquote(word), known)
    error = MayBeProseError if word.isalpha() and word.islower() and not close else InputError
    return error(message + did_you_mean(name, close), candidates=[reword(quote_name(each)) for each in close])


class Objects:
    def __init__(self, contents: BlendContents, selected: list[str]) -> None:
        self.by_name = {each.name: each for each in contents.objects}
        self._selected = selected

    def lacks(self, word: str) -> bool:
        return not is_selection(word) and unquote(word) not in self.by_name

    def named(self, word: str, reword: Reword) -> list[BlendObject]:
        """One object, or the whole selection."""
        if self.lacks(word):
            raise not_found(f"The file has no object named {unquote(word)}.", word, self.by_name, reword)
        if not is_selection(word):
            return [self.by_name[unquote(word)]]
        if not self._selected:
            raise InputError("No object is selected. Select one in Blender, or name it.")
        if gone := [name for name in self._selected if name not in self.by_name]:
            raise InputError(f"{gone[0]} was selected, but is no longer in the file.")
        return [self.by_name[name] for name in dict.fromkeys(self._selected)]

    def ancestors(self, child: BlendObject) -> list[BlendObject]:
        parent = self.by_name.get(child.parent or "")
        return [parent, *self.ancestors(parent)] if parent else []

    def split(self, word: str, reword: Reword) -> tuple[str, str]:
        """Splits OBJECT.PROPERTY, where both may hold dots. With no object, that part is empty."""
        if quoted := _QUOTED_OWNER.fullmatch(word):
            return quoted[1], quoted[2]
        splits = [(word[: cut.start()], word[cut.end() :]) for cut in _PATH_START.finditer(word)]
        known = [(owner, path) for owner, path in splits if owner in self.by_name or is_selection(owner)]
        if len(known) > 1:
            raise InputError(
                f"{word} could begin with {len(known)} objects' names. Say which one you mean.",
                candidates=[reword(member(f'"{owner}"', path)) for owner, path in known[:MOST_CANDIDATES]],
            )
        if known or splits:
            return (known or splits)[0]
        return (word, "") if word in self.by_name else ("", word)


def member(owner: str, path: str) -> str:
    return owner + path if path.startswith("[") else f"{owner}.{path}"
