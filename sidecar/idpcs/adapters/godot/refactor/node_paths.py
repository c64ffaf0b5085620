"""Rewrites the node paths in scripts, properties and animations, after a node is renamed or moved."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from idpcs.adapters.godot.refactor.draft import Draft, Edit, Place
from idpcs.adapters.godot.refactor.literals import escaped
from idpcs.adapters.godot.refactor.scene_trees import SceneTrees, below, join
from idpcs.formats.scene_text import ROOT
from idpcs.graph.model import Kind, PathUse, Span, part_id

_ABSOLUTE = re.compile(r"(/root/)([^/]+)(?:/(.+))?")
_LITERALS = ("true", "false", "null")
# Stands for the unknown nodes above a scene's root.
_ABOVE = "/:" * 64


@dataclass(frozen=True)
class Relocation:
    """A node of `scene` goes from the path `old` to `new`, and is then called `name`."""

    trees: SceneTrees
    scene: str
    old: str
    new: str
    name: str
    is_move: bool

    @property
    def id(self) -> str:
        return part_id(self.scene, Kind.NODE, self.old)

    def of(self, scene: str, path: str) -> str:
        """Where the node at `path` of any scene ends up."""
        for mount in self.trees.mounts(self.scene, scene):
            if (rest := below(path, join(mount, self.old))) is not None:
                return join(join(mount, self.new), rest)
        return path


class NodePaths:
    def __init__(self, draft: Draft, relocation: Relocation) -> None:
        self._draft = draft
        self._relocation = relocation
        self._trees = relocation.trees
        self.scenes = sorted({relocation.scene} | draft.graph.embedders([relocation.scene]))
        """Those that hold the node."""
        self.uses = [use for use in draft.path_uses if not _is_in_header(draft, use)]

    @cached_property
    def _outcomes(self) -> dict[tuple[str, Span], dict[str, tuple[PathUse, str]]]:
        """For each written path that leads to a node: the texts that it should become, each with a scene."""
        outcomes: dict[tuple[str, Span], dict[str, tuple[PathUse, str]]] = {}
        for use in self.uses:
            for scene, text in self._rewritten(use):
                outcomes.setdefault((use.file, use.span), {}).setdefault(text, (use, scene))
        return outcomes

    def unsettled(self) -> Iterator[PathUse]:
        """Paths that start or end outside every known scene, and searches with several results."""
        for use in self.uses:
            outcome = self._outcomes.get((use.file, use.span))
            is_lost = not use.scene or use.text.startswith(("/", "..", "%"))
            if (is_lost and not outcome) or (outcome and use.is_search and len(outcome) > 1):
                yield use

    def edits(self) -> Iterator[Edit]:
        changed = [
            outcome
            for outcome in self._outcomes.values()
            if any(text != use.text for text, (use, _) in outcome.items())
            and (len(outcome) == 1 or not any(use.is_search for use, _ in outcome.values()))
        ]
        if torn := [outcome for outcome in changed if len(outcome) > 1]:
            (first, (_, one)), (second, (_, other)) = list(torn[0].items())[:2]
            raise self._draft.refusal(
                f"A shared path would have to be {first} in {one}, but {second} in {other}:",
                [Place(use.file, use.line) for outcome in torn for use, _ in outcome.values()],
                "Give each node its own script or resource first, or use a unique name such as %Name.",
            )
        for outcome in changed:
            for text, (use, _) in outcome.items():
                yield path_edit(self._draft, use.file, use.span, text, is_quoted=use.is_quoted)

    def _rewritten(self, use: PathUse) -> Iterator[tuple[str, str]]:
        if use.is_search:
            is_renamed = use.steps[0] == self._relocation.id
            yield from [(use.scene, self._relocation.name if is_renamed else use.text)] if use.scene else []
        elif absolute := _ABSOLUTE.fullmatch(use.text):
            yield from self._from_top(*absolute.groups(""))
        elif "%" in use.text:
            yield from self._from_unique(use)
        elif use.text and use.scene and not use.text.startswith("/"):
            text = self._from(use.scene, use.base, use.text)
            # The running game may add the last nodes of a path, but its first ones still have to follow.
            if use.target is not None or text != use.text:
                yield use.scene, text

    def _leads_on(self, scene: str, base: str, text: str) -> bool:
        target = join(base, text)
        return below(target, ROOT) is not None and self._trees.creator(scene, target) is not None

    def _from_top(self, start: str, top: str, rest: str) -> Iterator[tuple[str, str]]:
        graph, relocation = self._draft.graph, self._relocation
        autoload = graph.autoloads().get(top)
        named = [s for s in graph.scenes() if (root := self._trees.nodes(s).get(ROOT)) and root.name == top]
        main = [scene for scene in named if scene == graph.main_scene()]
        for scene in [autoload] if autoload else main or named:
            if self._leads_on(scene, ROOT, rest):
                is_renamed = not autoload and (scene, ROOT) == (relocation.scene, relocation.old)
                tail = f"/{self._from(scene, ROOT, rest)}" if rest else ""
                yield scene, f"{start}{relocation.name if is_renamed else top}{tail}"

    def _from_unique(self, use: PathUse) -> Iterator[tuple[str, str]]:
        """Each %Name starts afresh, at a node that the graph has found."""
        relocation = self._relocation
        scene, base = use.scene, use.base
        pieces: list[str] = []
        plain: list[str] = []
        for name, step in zip(use.text.split("/"), use.steps, strict=False):
            if not name.startswith("%"):
                plain.append(name)
                continue
            if step is None:
                return
            pieces += [self._from(scene, base, "/".join(plain))] if plain else []
            pieces.append(f"%{relocation.name}" if step == relocation.id else name)
            scene, _, base = step.partition(f"#{Kind.NODE}:")
            plain = []
        pieces += [self._from(scene, base, "/".join(plain))] if plain else []
        yield use.scene, "/".join(pieces)

    def _from(self, scene: str, base: str, text: str) -> str:
        relocation = self._relocation
        names = text.split("/")
        visited = [join(base, "/".join(names[: count + 1])) for count in range(len(names))]
        if all(relocation.of(scene, path) == path for path in (base, *visited)):
            return text
        if not relocation.is_move:
            return "/".join(
                name if name in ("", ".", "..") else posixpath.basename(relocation.of(scene, path))
                for name, path in zip(names, visited, strict=True)
            )
        start, end = relocation.of(scene, base), relocation.of(scene, visited[-1])
        is_direct = not re.search(r"[^./]/\.\.", text)
        return text if is_direct and join(start, text) == end else path_between(start, end)


def path_between(start: str, end: str) -> str:
    return posixpath.relpath(join(_ABOVE, end), join(_ABOVE, start))


def path_edit(draft: Draft, file: str, span: Span, text: str, *, is_quoted: bool) -> Edit:
    source, start = draft.text(file), span[0]
    if is_quoted:
        return Edit(file, span, escaped(text, source, start))
    names = (name.removeprefix("%") for name in text.removeprefix("/").split("/"))
    if all(name.isidentifier() and name not in _LITERALS for name in names):
        return Edit(file, span, text)
    quote = '"' if file.lower().endswith(".gd") else '\\"'
    sign_outside = "" if source[start - 1] == "$" else "%"
    return Edit(file, span, f"{sign_outside}{quote}{text.removeprefix(sign_outside)}{quote}")


def _is_in_header(draft: Draft, use: PathUse) -> bool:
    """Headers are rewritten with the order of their sections."""
    headers = ("[node ", "[connection ", "[editable ")
    return use.file.endswith(".tscn") and draft.line_before(use.file, use.span[0]).startswith(headers)
