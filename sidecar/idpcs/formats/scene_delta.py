"""How two texts of a scene differ, in the terms that an open editor can follow without a reload."""

from idpcs.formats.scene_text import (
    EXT,
    ROOT,
    SUB,
    ConnectionKey,
    Reference,
    SceneText,
    child_index,
    counterparts,
    is_override,
    lineage,
    namesakes,
    one_to_one,
    parent_of,
    references_in,
    repath,
    replace_references,
)
from idpcs.formats.text_resource import Section
from idpcs.formats.variant_text import strings_in
from idpcs.records.base import Record
from idpcs.records.errors import InputError

_SCRIPT_SOURCE = "script/source"
_CONNECTION_OPTIONS = ("flags", "binds", "unbinds")


class Connection(Record):
    source: str
    signal: str
    target: str
    method: str


class SceneDelta(Record):
    renamed: dict[str, str] = {}
    """New names by node path, parents first. Each path, and all that follows, has the names so far."""
    changed: dict[str, list[str]]
    """By node path, the stored properties whose value differs, appears or disappears. `script` is first."""
    added: list[str]
    """The top-most paths of new subtrees, in file order."""
    removed: list[str]
    connected: list[Connection]
    """A connection whose flags or binds differ is here and in `disconnected`."""
    disconnected: list[Connection]


def scene_delta(old: bytes, new: bytes, path: str) -> SceneDelta | None:
    """None where the texts differ in more than a SceneDelta can say."""
    try:
        earlier, later = SceneText(old, path), SceneText(new, path)
        if renamed := _renamed(earlier, later):
            followed = SceneText(old, path)
            _follow(followed, dict(zip(earlier.nodes, later.nodes, strict=True)))
            if delta := _Comparison(SceneText(followed.document.to_bytes(), path), later).delta():
                return delta.model_copy(update={"renamed": renamed})
        return _Comparison(earlier, later).delta()
    except InputError:
        return None


def dropped_properties(old: bytes, new: bytes, path: str) -> dict[str, list[str]]:
    """By resource path, what `old` stores and `new` omits. A reload in place would leave these stale."""
    try:
        olds, news = (_stored_resources(SceneText(data, path)) for data in (old, new))
    except InputError:
        return {}
    dropped = {
        key: [name for name in values if name not in news[key]] for key, values in olds.items() if key in news
    }
    return {key: names for key, names in dropped.items() if names}


def _renamed(old: SceneText, new: SceneText) -> dict[str, str]:
    """Empty unless both texts have the same nodes in the same order, but for their names."""
    if len(old.nodes) != len(new.nodes):
        return {}
    names: dict[tuple[str, ...], str] = {}
    for before, after in zip(old.nodes, new.nodes, strict=True):
        olds, news = before.split("/"), after.split("/")
        if len(olds) != len(news) or (before != after and (before in new.nodes or after in old.nodes)):
            return {}
        for depth, name in enumerate(news):
            if names.setdefault((*news[:depth], olds[depth]), name) != name:
                return {}
    return {"/".join(path): name for path, name in names.items() if path[-1] != name}


def _follow(text: SceneText, paths: dict[str, str]) -> None:
    def followed(path: str) -> str:
        top = next(each for each in lineage(path) if each in paths or each == ROOT)
        return path if top == ROOT else paths[top] + path.removeprefix(top)

    repath(text, followed)


def _stored_resources(text: SceneText) -> dict[str, dict[str, str]]:
    stored = {f"{text.path}::{each.id}": section.properties for each, section in text.tagged(SUB).items()}
    return stored | ({text.path: text.main_resource.properties} if text.main_resource else {})


class _Comparison:
    def __init__(self, old: SceneText, new: SceneText) -> None:
        self._old, self._new = old, new
        self._counterparts = counterparts(old, new)
        self._exclusive = one_to_one(self._counterparts)
        self._verdicts: dict[tuple[Reference, Reference], bool] = {}
        self._added, self._removed = _own_subtrees(new, old), _own_subtrees(old, new)

    def delta(self) -> SceneDelta | None:
        old, new = self._old, self._new
        whole = {*self._added, *self._removed}
        paths = [path for path in new.nodes | old.nodes if whole.isdisjoint(lineage(path))]
        if not (self._has_same_frame() and all(map(self._has_same_header, paths))):
            return None
        changed = {path: self._changed(old.nodes.get(path), new.nodes.get(path)) for path in paths}
        kept = {key for key in old.connections.keys() & new.connections if self._has_same_options(key)}
        return SceneDelta(
            changed={path: names for path, names in changed.items() if names},
            added=self._added,
            removed=self._removed,
            connected=[Connection(**key._asdict()) for key in new.connections if key not in kept],
            disconnected=[Connection(**key._asdict()) for key in old.connections if key not in kept],
        )

    def _has_same_frame(self) -> bool:
        old, new = self._old, self._new
        same_ids = old.tagged(SUB).keys() & new.tagged(SUB).keys()
        same_resources = self._counterparts | {(each, each) for each in namesakes(old, new)}
        return (
            all(_is_plain_scene(text) for text in (old, new))
            and old.nodes[ROOT].attribute("name") == new.nodes[ROOT].attribute("name")
            and _agree(old.header, new.header, "uid")
            and old.editables.keys() == new.editables.keys()
            and _surviving_children(old, new) == _surviving_children(new, old)
            and all(old.type_of(each) == new.type_of(each) for each in same_ids)
            and all(
                old.resources[left].properties.get(_SCRIPT_SOURCE)
                == new.resources[right].properties.get(_SCRIPT_SOURCE)
                for left, right in same_resources
            )
        )

    def _has_same_header(self, path: str) -> bool:
        old, new = (text.nodes.get(path) or Section("node") for text in (self._old, self._new))
        olds, news = old.attributes, new.attributes
        return (
            all(
                self._is_same(olds.get(name), news.get(name))
                for name in ("type", "instance", "instance_placeholder", "owner")
            )
            and all(
                set(strings_in(olds.get(name, ""))) == set(strings_in(news.get(name, "")))
                for name in ("groups", "node_paths")
            )
            and _agree(old, new, "unique_id")
            and (
                not (olds and news)
                or _rank(self._old, path, self._removed) == _rank(self._new, path, self._added)
            )
        )

    def _has_same_options(self, key: ConnectionKey) -> bool:
        old, new = self._old.connections[key].attributes, self._new.connections[key].attributes
        return all(self._is_same(old.get(name), new.get(name)) for name in _CONNECTION_OPTIONS)

    def _changed(self, old: Section | None, new: Section | None) -> list[str]:
        olds, news = (section.properties if section else {} for section in (old, new))
        names = [name for name in news | olds if not self._is_same(olds.get(name), news.get(name))]
        return sorted(names, key=lambda name: name != "script")

    def _is_same(self, old: str | None, new: str | None) -> bool:
        if old is None or new is None:
            return old == new
        if replace_references(old, lambda each: each.tag) != replace_references(new, lambda each: each.tag):
            return False
        return all(map(self._is_same_resource, references_in(old), references_in(new)))

    def _is_same_resource(self, left: Reference, right: Reference) -> bool:
        old, new = self._old.resources.get(left), self._new.resources.get(right)
        if old is None or new is None:
            raise InputError(f"{self._new.path} uses a resource that it lacks.")
        if left.tag == EXT:
            if old.attribute("uid") and new.attribute("uid"):
                return old.attribute("uid") == new.attribute("uid")
            return self._old.file_of(old) == self._new.file_of(new)
        if (left, right) not in self._verdicts:
            self._verdicts[left, right] = True  # Ends the walk, should resources refer to each other.
            # An equal copy in the place of a shared resource is a change too.
            is_counterpart = left == right or self._exclusive.get(left) == right
            self._verdicts[left, right] = is_counterpart and not self._changed(old, new)
        return self._verdicts[left, right]


def _is_plain_scene(text: SceneText) -> bool:
    """It has a root, and no section is unknown or hidden by another of the same name."""
    known = len(text.resources) + len(text.nodes) + len(text.connections) + len(text.editables)
    return ROOT in text.nodes and len(text.document.sections) == known + 1


def _agree(old: Section, new: Section, attribute: str) -> bool:
    """For ids, which an older text may lack."""
    return len({old.attribute(attribute), new.attribute(attribute)} - {None}) < 2


def _own_subtrees(text: SceneText, other: SceneText) -> list[str]:
    """The top-most nodes that `text` creates and `other` has no section for."""
    own = {
        path: None for path, node in text.nodes.items() if path not in other.nodes and not is_override(node)
    }
    return [path for path in own if own.keys().isdisjoint(lineage(parent_of(path)))]


def _surviving_children(text: SceneText, other: SceneText) -> dict[str, list[str]]:
    children: dict[str, list[str]] = {}
    for path in text.nodes:
        if path in other.nodes:
            children.setdefault(parent_of(path), []).append(path)
    return children


def _rank(text: SceneText, path: str, passing: list[str]) -> int | None:
    """A node's stored index, not counting the siblings that only this text has."""
    index = child_index(text.nodes[path])
    if index is None:
        return None
    others = (child_index(text.nodes[each]) for each in passing if parent_of(each) == parent_of(path))
    return index - sum(other is not None and other < index for other in others)
