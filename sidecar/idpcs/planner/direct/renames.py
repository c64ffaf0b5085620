"""Turns the commands rename, move and delete into operations."""

import posixpath
from dataclasses import replace

from idpcs.adapters.godot.refactor.scene_trees import SceneTrees
from idpcs.adapters.godot.refactor.scripts import with_bases
from idpcs.formats.project_settings import read_settings
from idpcs.formats.scene_text import ROOT
from idpcs.operations.base import short
from idpcs.operations.catalogue import AnyOperation
from idpcs.operations.files import FileDelete
from idpcs.operations.renames import FileMove, InputRename, NodeMove, NodeRename, SymbolRename, Uncertain
from idpcs.operations.scenes import NodeRemove
from idpcs.planner.direct.errors import MayBeProseError, ambiguous, unknown
from idpcs.planner.direct.grammar import Command, model_of, split_member
from idpcs.planner.direct.names import Names, is_selection
from idpcs.planner.direct.places import Place
from idpcs.planner.workbench import Workbench
from idpcs.records.errors import InputError
from idpcs.system.project import PROJECT_FILE, RES

_CHOICES: dict[str, Uncertain] = {"": "refuse", "everywhere": "update", "anyway": "leave"}


class Renames:
    def __init__(self, command: Command, names: Names, bench: Workbench) -> None:
        self._command = command
        self._names = names
        self._bench = bench
        self._trees = SceneTrees(bench.graph)
        self._uncertain = _CHOICES[command.ending.lower()]

    def rename(self) -> list[AnyOperation]:
        subject, to = self._command.subject, self._command.target
        if subject.endswith(".tscn") and "." not in to:
            raise ambiguous(
                f"{subject} could mean the file or its root node.",
                [self._command.with_target(f"{to}.tscn"), self._command.with_subject(f"{subject}:.")],
            )
        owner, member = split_symbol(subject)
        if self._is_path(subject):
            path = self._path(subject)
            new = self._destination(path, to) if "/" in to else f"{path.rpartition('/')[0]}/{to}"
            return [FileMove(path=path, to=new, uncertain=self._uncertain)]
        if owner:
            return [self._rename_member(owner, member)]
        place = self._one_node(subject)
        return [NodeRename(scene=place.scene, node=place.path, to=to, uncertain=self._uncertain)]

    def rename_action(self) -> list[AnyOperation]:
        name, known = self._command.subject, actions_of(self._bench)
        if name not in known:
            raise unknown(
                f"The project has no input action named {name}.", name, known, self._command.with_subject
            )
        return [InputRename(action=name, to=self._command.target, uncertain=self._uncertain)]

    def move(self) -> list[AnyOperation]:
        subject = self._command.subject
        if not self._is_path(subject):
            self._names.matches(subject, self._command.with_subject)
            raise MayBeProseError(
                "To give a node another parent, write move NODE under NODE.",
                candidates=[str(replace(self._command, verb="reparent"))],
            )
        path = self._path(subject)
        return [
            FileMove(path=path, to=self._destination(path, self._command.target), uncertain=self._uncertain)
        ]

    def reparent(self) -> list[AnyOperation]:
        subject, target = self._command.subject, self._command.target
        parents = self._names.matches(target, self._command.with_target)
        parents += self._names.instances(parents)
        if is_selection(subject):
            nodes = self._names.to_copy_or_remove(subject, self._command.with_subject)
        else:
            found = self._names.matches(subject, self._command.with_subject)
            nodes = [place for place in found if place.path != ROOT] or self._names.instances(found)
            nodes = [place for place in nodes if self._creator(place) == place] or nodes
        pairs = [
            (node, parent)
            for node in nodes
            for parent in dict.fromkeys(parents)
            if node.scene == parent.scene
        ]
        if not pairs:
            raise InputError(f"{subject} and {target} are in no scene together, and a root cannot be moved.")
        if len({(is_selection(subject) or node, parent) for node, parent in pairs}) > 1:
            label = self._names.label
            raise ambiguous(
                f"{subject} and {target} could mean {len(pairs)} pairs of nodes.",
                [replace(self._command, subject=label(node), target=label(parent)) for node, parent in pairs],
            )
        return [
            NodeMove(scene=node.scene, node=node.path, parent=parent.path, uncertain=self._uncertain)
            for node, parent in pairs
        ]

    def delete(self) -> list[AnyOperation]:
        subject = self._command.subject
        if not self._is_path(subject):
            places = self._names.to_copy_or_remove(subject, self._command.with_subject)
            return [NodeRemove(scene=place.scene, node=place.path) for place in places]
        path = self._path(subject)
        return [FileDelete(path=file) for file in self._names.files if f"{file}/".startswith(f"{path}/")]

    def _is_path(self, word: str) -> bool:
        """A folder needs its res:// or a slash at its end, so that it is never taken for a node."""
        owner, member = split_symbol(word)
        if ".tscn:" in word or model_of(word) or owner.endswith((".gd", ".tscn")):
            return False
        is_file = "." in word and any(path.endswith(f"/{word}") for path in self._names.files)
        suffix = posixpath.splitext(word)[1]
        has_file_ending = suffix and any(path.endswith(suffix) for path in self._names.files)
        is_member = member in members_of(self._scripts_if_any(owner), self._bench)
        return (
            word.startswith((RES, "uid://"))
            or word.endswith("/")
            or is_file
            or (bool(has_file_ending) and not is_member)
        )

    def _path(self, word: str) -> str:
        folder = RES + word.removeprefix(RES).rstrip("/")
        if folder in self._names.folders:
            return folder
        if word.endswith("/"):
            known = (f"{each}/" for each in self._names.folders)
            raise unknown(
                f"The project has no folder {folder}.", f"{folder}/", known, self._command.with_subject
            )
        return self._names.file(word, ("",), self._command.with_subject)

    def _destination(self, path: str, word: str) -> str:
        """As in a shell: into a folder that exists or ends with a slash, else to that very path."""
        to = RES + word.replace("\\", "/").removeprefix(RES)
        if to.endswith("/") or to in self._names.folders:
            return f"{to.removesuffix('/')}/{posixpath.basename(path)}"
        if word == short(to) and word.isalpha():
            raise MayBeProseError(
                f"The project has no folder {word}. To make one, end its name with a slash.",
                candidates=[str(self._command.with_target(f"{to}/"))],
            )
        return to

    def _one_node(self, name: str) -> Place:
        """An instance, rather than the root of its scene, whose name no path holds."""
        places = self._names.matches(
            name if model_of(name) else name.removesuffix(":."), self._command.with_subject
        )
        if is_selection(name) and len(places) > 1:
            raise InputError(f"{len(places)} nodes are selected, and only one can be renamed at a time.")
        sources = {place.source for place in places}
        places = [place for place in places if place.path != ROOT or place.scene not in sources]
        creators = list(dict.fromkeys(map(self._creator, places)))
        if not (places := [place for place in creators if not place.is_imported]):
            raise self._names.not_editable(name, creators[0])
        if len(places) > 1:
            labels = [self._names.label(p) + (":." if p.path == ROOT else "") for p in places]
            raise ambiguous(
                f"{name} could mean {len(places)} nodes.", list(map(self._command.with_subject, labels))
            )
        return places[0]

    def _creator(self, place: Place) -> Place:
        node = self._trees.creator(place.scene, place.path, in_models=True)
        return Place.of(node) if node else place

    def _rename_member(self, owner: str, member: str) -> SymbolRename:
        def with_owner(other: str) -> Command:
            return self._command.with_subject(f"{other}.{member}")

        scripts = self._names.scripts(owner, with_owner)
        found = sorted({each[member] for s in scripts if member in (each := members_of([s], self._bench))})
        if not found:
            raise unknown(
                f"No script of {owner} declares {member}.",
                member,
                members_of(scripts, self._bench),
                lambda other: self._command.with_subject(f"{owner}.{other}"),
            )
        files = [script.partition("::")[0] for script in found]
        if len(found) > 1:
            labels = map(self._names.file_label, files)
            raise ambiguous(f"{len(found)} scripts declare {owner}.{member}.", list(map(with_owner, labels)))
        to = self._command.target.removesuffix("()")
        return SymbolRename(script=files[0], name=member, to=to, uncertain=self._uncertain)

    def _scripts_if_any(self, owner: str) -> list[str]:
        try:
            return self._names.scripts(owner, self._command.with_subject) if owner else []
        except InputError:
            return []


def split_symbol(word: str) -> tuple[str, str]:
    """Splits OWNER.MEMBER, where the owner may be a script's file. Without a member, the owner is empty."""
    word = word.removesuffix("()")
    script, found, member = word.partition(".gd.")
    if found:
        return f"{script}.gd", member
    owner, member = split_member(word)
    return (owner, member) if member else ("", word)


def members_of(scripts: list[str], bench: Workbench) -> dict[str, str]:
    """The script that declares each member, which may be one that these extend."""
    return {
        name: path
        for script in scripts
        for path in with_bases(script, bench.graph)
        if (outline := bench.graph.outline(path))
        for name in (*outline.variables, *outline.signals, *outline.functions)
    }


def actions_of(bench: Workbench) -> list[str]:
    settings = read_settings(bench.project.read(PROJECT_FILE) or b"")
    return [name.removeprefix("input/") for name in settings if name.startswith("input/")]
