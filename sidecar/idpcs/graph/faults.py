"""Tells what is broken from what only cannot be known."""

import functools
import re
from collections.abc import Iterator

from idpcs.formats.scene_text import ROOT
from idpcs.graph.engine_classes import ClassData
from idpcs.graph.facts import Link, LinkKind
from idpcs.graph.model import Fault, Kind
from idpcs.graph.readers import BINARY, UID, subject_of
from idpcs.graph.resolve.resolution import Miss, SignalUse
from idpcs.graph.resolve.resolver import Resolver
from idpcs.graph.resolve.values import accepts, in_words
from idpcs.system.project import RES

_MAKES_CHILDREN = re.compile(r"add_child|add_sibling|reparent")
_NAMES_NODES = re.compile(r"name(?:(?<=\bname)\s*+=|(?<=\bset_name)\()\s*+([^\s=].*)")
_UNIFORM = re.compile(r"\buniform\b[^;=:]*?(\w++)\s*+(?:\[[^\]]*+\]\s*+)?[;=:]")
_NATIVE_CODE = re.compile(r"get_singleton|JavaScript|JavaClass|ClassDB\.instantiate")
_SETS_SCRIPT = re.compile(r"set_script\(|\.script\s*+=(?!=)")
_MEMBER_RULES = ("missing-method", "missing-signal", "missing-property", "missing-handler")


class Faults:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._signal_uses: dict[str, list[SignalUse]] = {}

    def of_file(self, path: str, engine: ClassData | None) -> list[Fault]:
        facts = self._snapshot.facts[path]
        if facts.problem:
            place = re.match(rf"{re.escape(path)}(?::(\d+))?:? ", facts.problem)
            cause = facts.problem[place.end() :] if place else facts.problem
            # Godot itself reads none of the others unless the game asks it to.
            is_read = path.endswith((".tscn", ".tres", ".godot", ".import"))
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
        resolution = self._resolver.resolve(path, engine)
        misfits = (self._misfit(use, engine) for use in resolution.signal_uses if not use.fits_declaration)
        for miss in (*resolution.misses, *filter(None, misfits)):
            if severity := self.severity(miss, path):
                line = (facts.text or "").count("\n", 0, miss.offset) + 1
                found.append(Fault(severity, miss.rule, path, line, miss.message))
        return sorted(set(found), key=lambda fault: (fault.line or 0, fault.message))

    def of_link(self, link: Link, path: str) -> Fault | None:
        snapshot = self._snapshot
        target = snapshot.target(link)
        if link.is_guess or self.exists(target) or (link.kind is LinkKind.EMBEDS and not link.text):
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

    def exists(self, path: str) -> bool:
        snapshot = self._snapshot
        return path in snapshot.files or path in snapshot.ignored or path in snapshot.generated

    def severity(self, miss: Miss, path: str) -> str | None:
        """None where the rest of the project explains the name."""
        if miss.rule == "missing-node":
            return None if self._may_be_made(miss.name, path) else miss.severity
        if miss.rule in _MEMBER_RULES:
            if self._may_have_member(miss, path):
                return None
            is_native = miss.owner == "any" and self._meets_native_code(path)
            return "note" if is_native or self._asks_for(miss.name, path) else miss.severity
        if miss.rule == "missing-action":
            if (Kind.ACTION, miss.name) in self._declared or self._is_in_foreign_code(miss.name):
                return None
            is_dynamic = self._is_called_with_a_variable("add_action") or self._is_called(
                "has_action", miss.name
            )
            return "note" if is_dynamic else miss.severity
        if miss.rule == "empty-group":
            if (Kind.GROUP, miss.name) in self._declared or self._is_in_foreign_code(miss.name):
                return None
            return "note" if self._is_called_with_a_variable("add_to_group") else miss.severity
        if miss.rule == "missing-uniform":
            return None if miss.name in self._uniforms else miss.severity
        if miss.rule == "missing-animation":
            return "note" if "add_animation" in self._code else miss.severity
        return miss.severity

    def _misfit(self, use: SignalUse, engine: ClassData | None) -> Miss | None:
        name = re.split(r"[:.]", use.signal)[-1]
        if use.signal not in self._signal_uses:
            files = (path for path, facts in self._snapshot.facts.items() if name in (facts.text or ""))
            found = (each for path in files for each in self._resolver.resolve(path, engine).signal_uses)
            self._signal_uses[use.signal] = [each for each in found if each.signal == use.signal]
        others = [each for each in self._signal_uses[use.signal] if bool(each.handler) != bool(use.handler)]
        for other in others:
            handler, emit = (use, other) if use.handler else (other, use)
            if not accepts(handler.arity, emit.arity[0]):
                message = (
                    f"{handler.handler} takes {in_words(handler.arity)}, and {name} sends {emit.arity[0]}."
                )
                return Miss(use.offset, "argument-count", "warning", name, message)
        if others:
            return None
        if use.handler:
            message = f"{use.handler} takes {in_words(use.arity)} from {name}, which is declared otherwise."
            return Miss(use.offset, "argument-count", "warning", name, message)
        return Miss(
            use.offset,
            "argument-count",
            "note",
            name,
            f"{name} is emitted with {in_words(use.arity)}, and declared otherwise.",
        )

    def _may_be_made(self, name: str, path: str) -> bool:
        """Whether a script may create a node of this name, or asks first whether it is there."""
        for script in self._snapshot.facts[path].outlines.values():
            asked = (each.value for each in script.strings if each.callee in ("has_node", "get_node_or_null"))
            if any(name in text.replace("%", "").split("/") for text in asked):
                return True
        return name in self._made_names or self._is_in_foreign_code(name) or self._is_named_dynamically(path)

    def _is_named_dynamically(self, path: str) -> bool:
        scripts = self._snapshot.facts[path].outlines.values()
        return any(
            _MAKES_CHILDREN.search(each.code)
            and any(set(value.strip("&\r ")) != {'"'} for value in _NAMES_NODES.findall(each.code))
            for each in scripts
        )

    @functools.cached_property
    def _made_names(self) -> set[str]:
        snapshot, nodes = self._snapshot, self._resolver.nodes
        names: set[str] = set()
        for facts in snapshot.facts.values():
            for script in facts.outlines.values():
                spans = [found.span(1) for found in _NAMES_NODES.finditer(script.code)]
                names.update(
                    each.value
                    for each in script.strings
                    if any(low <= each.span[0] < high for low, high in spans)
                )
                # A node that has no name is given that of its class, if the script asks for a readable one.
                if re.search(r"add_(?:child|sibling)\(.*,\s*true", script.code):
                    names.update(re.findall(r"(\w+)\.new\(", script.code))
            embedded = {snapshot.target(node.instance) for node in facts.nodes if node.instance}
            for link in facts.links:
                target = snapshot.target(link)
                if (
                    target not in embedded
                    and facts is not snapshot.settings
                    and (root := nodes.stored(target).get(ROOT))
                ):
                    names.add(root.name)
        return names

    def _may_have_member(self, miss: Miss, path: str) -> bool:
        owners = self._owners.get(miss.name, set())
        if miss.owner == "any" and (owners or self._is_in_foreign_code(miss.name)):
            return True
        if miss.owner in owners or self._is_called("add_user_signal", miss.name):
            return True
        scripts = self._snapshot.facts[path].outlines.values()
        if any(_SETS_SCRIPT.search(each.code) for each in scripts) and (
            owners or self._is_in_foreign_code(miss.name)
        ):
            return True
        return bool(owners) and self._asks_for(miss.name, path)

    def _asks_for(self, name: str, path: str) -> bool:
        """Whether the script tests for a member, as with has_method or `in`."""
        return any(
            each.value == name
            and (each.callee.startswith("has_") or script.code.startswith(" in ", each.span[1]))
            for script in self._snapshot.facts[path].outlines.values()
            for each in script.strings
        )

    def _meets_native_code(self, path: str) -> bool:
        text = self._snapshot.facts[path].text or ""
        return bool(_NATIVE_CODE.search(text)) or any(
            each.endswith(".gdextension") for each in self._snapshot.facts
        )

    @functools.cached_property
    def _owners(self) -> dict[str, set[str]]:
        """For each member's name, the classes that have it or have a derived class that does."""
        owners: dict[str, set[str]] = {}
        for script in self._resolver.classes.all:
            ids = [each.id for each in script.lineage()]
            for name in script.own:
                owners.setdefault(name, set()).update(ids)
        return owners

    @functools.cached_property
    def _declared(self) -> set[tuple[Kind, str]]:
        return {(kind, name) for facts in self._snapshot.facts.values() for kind, name, _ in facts.declared}

    @functools.cached_property
    def _code(self) -> str:
        return "\n".join(
            each.code for facts in self._snapshot.facts.values() for each in facts.outlines.values()
        )

    @functools.cached_property
    def _calls(self) -> set[tuple[str, str]]:
        scripts = (each for facts in self._snapshot.facts.values() for each in facts.outlines.values())
        return {(string.callee, string.value) for script in scripts for string in script.strings}

    def _is_called(self, function: str, argument: str) -> bool:
        return (function, argument) in self._calls

    def _is_called_with_a_variable(self, function: str) -> bool:
        return bool(re.search(rf'{function}\((?!\s*+&?"++\s*+[,)])', self._code))

    @functools.cached_property
    def _foreign_words(self) -> set[str]:
        return {word for facts in self._snapshot.facts.values() for word in facts.words}

    def _is_in_foreign_code(self, name: str) -> bool:
        return name in self._foreign_words

    @functools.cached_property
    def _uniforms(self) -> set[str]:
        texts = [facts.text for facts in self._snapshot.facts.values() if facts.text]
        names = {name for text in texts if "uniform" in text for name in _UNIFORM.findall(text)}
        return names | {
            name
            for text in texts
            if "parameter_name" in text
            for name in re.findall(r'parameter_name = "(.*)"', text)
        }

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
