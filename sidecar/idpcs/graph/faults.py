"""Tells what is broken from what only cannot be known."""

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from idpcs.formats.npc_names import is_npc_file
from idpcs.graph.engine_classes import ClassData
from idpcs.graph.explanations import Explanations
from idpcs.graph.facts import Link, LinkKind
from idpcs.graph.links import UID
from idpcs.graph.model import Fault
from idpcs.graph.readers import BINARY, subject_of
from idpcs.graph.resolve.resolution import Miss, SignalUse
from idpcs.graph.resolve.resolver import Resolver
from idpcs.graph.resolve.values import accepts, in_words
from idpcs.system.lines import line_at
from idpcs.system.project import RES

if TYPE_CHECKING:
    from idpcs.graph.resolve.npcs import Npcs

_SignalUses = dict[str, list[SignalUse]]


class Faults:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self.explanations = Explanations(resolver)
        self._found: dict[ClassData | None, tuple[Fault, ...]] = {}

    def of_project(self, engine: ClassData | None) -> tuple[Fault, ...]:
        if engine not in self._found:
            paths = self._snapshot.facts
            signals: _SignalUses = {}
            for path in paths:
                for use in self._resolver.resolve(path, engine).signal_uses:
                    signals.setdefault(use.signal, []).append(use)
            self._resolver.release(engine)
            self._found[engine] = tuple(
                each for path in paths for each in self._of_file(path, engine, signals)
            )
        return self._found[engine]

    def _of_file(self, path: str, engine: ClassData | None, signals: _SignalUses) -> list[Fault]:
        facts = self._snapshot.facts[path]
        if facts.problem:
            place = re.match(rf"{re.escape(path)}(?::(\d+))?:? ", facts.problem)
            cause = facts.problem[place.end() :] if place else facts.problem
            # Godot itself reads none of the others unless the game asks it to.
            is_read = path.endswith((".tscn", ".tres", ".godot", ".import")) or is_npc_file(path)
            line = int(place[1]) if place and place[1] else None
            return [
                Fault(
                    "error" if is_read else "warning", "unreadable", path, line, cause[:1].upper() + cause[1:]
                )
            ]
        if subject_of(path) not in self._snapshot.files:
            return []
        found = [fault for link in facts.links if (fault := self.of_link(link, path))]
        found += self._duplicates.get(path, ())
        if facts.npc and self.npcs:
            found += self.npcs.faults.get(path, ())
        resolution = self._resolver.resolve(path, engine)
        misfits = (_misfit(use, signals) for use in resolution.signal_uses if not use.fits_declaration)
        for miss in (*resolution.misses, *filter(None, misfits)):
            if severity := self.explanations.severity(miss, path):
                line = line_at(facts.text or "", miss.offset)
                found.append(Fault(severity, miss.rule, path, line, miss.message))
        return sorted(set(found), key=lambda fault: (fault.line or 0, fault.message))

    def of_link(self, link: Link, path: str) -> Fault | None:
        snapshot = self._snapshot
        target = snapshot.target(link)
        if link.is_guess or self._exists(target) or (link.kind is LinkKind.EMBEDS and not link.text):
            return None
        is_needed = link.kind is not LinkKind.MENTIONS and not link.is_optional
        if target.startswith(UID):
            severity = "error" if is_needed and not self._may_hide_uids else "warning"
            return Fault(severity, "missing-file", path, link.line, f"No file has the uid {target}.")
        if not target.startswith(RES) or "/." in target or target in self._folders:
            return None
        if namesake := self._by_lower_case.get(target.lower()):
            message = f"{target} is spelt {namesake}. That fails in an exported game, and on Linux."
        else:
            message = f"{target} does not exist."
        # A file that cannot be read may hold the uid, and a uid counts before the path.
        is_sure = (
            is_needed
            and not (link.uid and self._may_hide_uids)
            and self._snapshot.facts[path].text is not None
        )
        return Fault(
            "error" if is_sure else "note" if link.is_optional else "warning",
            "missing-file",
            path,
            link.line,
            message,
        )

    @functools.cached_property
    def npcs(self) -> "Npcs | None":
        if not any(facts.npc for facts in self._snapshot.facts.values()):
            return None
        from idpcs.graph.resolve.npcs import Npcs  # Most projects have no NPCs.

        return Npcs(self._snapshot, self._resolver.nodes)

    def _exists(self, path: str) -> bool:
        snapshot = self._snapshot
        return path in snapshot.files or path in snapshot.ignored or path in snapshot.generated

    @functools.cached_property
    def _may_hide_uids(self) -> bool:
        snapshot = self._snapshot
        return any(path.endswith(BINARY) and path not in snapshot.facts for path in snapshot.files)

    @functools.cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in sorted(self._snapshot.files)}

    @functools.cached_property
    def _folders(self) -> set[str]:
        paths = self._snapshot.files | self._snapshot.ignored
        return {path[: slash.start()] for path in paths for slash in re.finditer("/", path)}

    @functools.cached_property
    def _duplicates(self) -> dict[str, list[Fault]]:
        found: dict[str, list[Fault]] = {}
        for fault in self._find_duplicates():
            found.setdefault(fault.file, []).append(fault)
        return found

    def _find_duplicates(self) -> Iterator[Fault]:
        snapshot = self._snapshot
        owners: dict[str, str] = {}
        for path, facts in snapshot.facts.items():
            subject = subject_of(path)
            if facts.uid and subject in snapshot.files and owners.setdefault(facts.uid, subject) != subject:
                message = f"It has the uid of {owners[facts.uid]}, so a reference may load the wrong one."
                yield Fault("warning", "duplicate-uid", path, 1, message)
            script = facts.outlines.get(path)
            if (
                script
                and script.class_name
                and (first := snapshot.classes[script.class_name]) != path
                and first.endswith(".gd")
            ):
                yield Fault(
                    "error",
                    "duplicate-class",
                    path,
                    script.line,
                    f"{first} is named {script.class_name} too.",
                )


def _misfit(use: SignalUse, signals: _SignalUses) -> Miss | None:
    name = re.split(r"[:.]", use.signal)[-1]
    others = [each for each in signals[use.signal] if bool(each.handler) != bool(use.handler)]
    for other in others:
        handler, emit = (use, other) if use.handler else (other, use)
        if not accepts(handler.arity, emit.arity[0]):
            message = f"{handler.handler} takes {in_words(handler.arity)}, and {name} sends {emit.arity[0]}."
            return Miss(use.offset, "argument-count", "warning", name, message)
    if others:
        return None
    if use.handler:
        message = f"{use.handler} takes {in_words(use.arity)} from {name}, which is declared otherwise."
        return Miss(use.offset, "argument-count", "warning", name, message)
    message = f"{name} is emitted with {in_words(use.arity)}, and declared otherwise."
    return Miss(use.offset, "argument-count", "note", name, message)
