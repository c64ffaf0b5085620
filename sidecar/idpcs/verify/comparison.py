"""Tells the findings that a change brings from those that it only moves or rewords."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from idpcs.formats.moves import find_moves
from idpcs.records.evidence import Finding
from idpcs.system.project import COMPANIONS
from idpcs.verify.state import State

# Ids, addresses, times and counts differ from run to run, as do suggestions and the step reached.
_PASSING = re.compile(r"0x[0-9a-f]+|-?\d+| Did you mean .*| It was .*", re.DOTALL)
_WORD = re.compile(r"[^\W\d]+")
_TEXTS = (".gd", ".tscn", ".tres", ".godot", ".gdshader", ".gdshaderinc", ".csv", ".json", ".cfg")


class Comparison:
    def __init__(self, before: State, after: State, changed: set[str]) -> None:
        self._before = before
        self._after = after
        self._changed = changed

    @cached_property
    def moves(self) -> dict[str, str]:
        """The new path of each file that was deleted and added elsewhere."""
        before, after = (
            {path: side.read(path) for path in self._changed} for side in (self._before, self._after)
        )
        return {old: new for old, new in find_moves(before, after).items() if not old.endswith(COMPANIONS)}

    def only_new(self, findings: list[Finding], earlier: Iterable[Finding]) -> list[Finding]:
        """Each earlier finding excuses one, the most alike first. Lines move, so they only break ties."""
        new = findings
        old = [
            each.model_copy(update={"file": self.moves.get(each.file or "", each.file)}) for each in earlier
        ]
        likenesses: list[Callable[[Finding], Hashable]] = [
            lambda each: (key_of(each), each.line),
            key_of,
            lambda each: (each.file, self._without_changed_words(each)),
            # Code can move from one changed file to another.
            lambda each: (each.file in self._changed or each.file, self._without_changed_words(each)),
        ]
        for likeness in likenesses:
            if not new or not old:
                break
            waiting = defaultdict(list)
            for each in old:
                waiting[likeness(each)].append(each)
            new = [each for each in new if not (waiting[likeness(each)] and waiting[likeness(each)].pop())]
            old = [each for alike in waiting.values() for each in alike]
        return new

    def _without_changed_words(self, finding: Finding) -> tuple[str, ...]:
        if finding.level == "function":
            return (key_of(finding)[1],)
        return tuple(word for word in _WORD.findall(key_of(finding)[1]) if word not in self._changed_words)

    @cached_property
    def _changed_words(self) -> set[str]:
        """The words that the change makes more or less frequent in a file, and those of moved paths."""
        words = set(_WORD.findall(" ".join([*self.moves, *self.moves.values()])))
        for path in self._changed - set(self.moves.values()):
            if path.endswith(_TEXTS):
                old = self._before.text(path).splitlines()
                new = self._after.text(self.moves.get(path, path)).splitlines()
                removed, added = (
                    Counter(_WORD.findall(" ".join(set(a) - set(b)))) for a, b in ((old, new), (new, old))
                )
                words.update(removed - added, added - removed)
        return words


def key_of(finding: Finding) -> tuple[str | None, str]:
    if finding.level == "function":
        return finding.file, finding.message.partition(" fails")[0]
    return finding.file, _PASSING.sub("", finding.message)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    kept: dict[Hashable, Finding] = {}
    for finding in findings:
        kept.setdefault((finding.line, key_of(finding)), finding)
    return list(kept.values())
