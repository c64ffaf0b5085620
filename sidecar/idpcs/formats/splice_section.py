"""Carries the difference between two saves of one section into the user's text of it."""

from idpcs.formats.scene_text import references_in
from idpcs.formats.splice_resources import Resources
from idpcs.formats.text_resource import Entry, Section
from idpcs.formats.variant_text import literals_in, unquote

NODE_ID_ATTRIBUTES = frozenset(
    {"unique_id", "parent_id_path", "owner_uid_path", "from_uid_path", "to_uid_path"}
)
"""Godot 4.6 finds renamed nodes by these. They mean nothing in a text that has no unique ids."""

_LIST_ATTRIBUTES = {"groups": "[{}]", "node_paths": "PackedStringArray({})"}
_LEFT_ALONE = frozenset({"id", "uid", "load_steps"})


def patch_section(target: Section, before: Section, after: Section, resources: Resources) -> None:
    _patch_header(target, before, after, resources)
    _patch_body(target, before, after, resources)


def _patch_header(target: Section, before: Section, after: Section, resources: Resources) -> None:
    old, new = before.attributes, after.attributes
    for name in old | new:
        if name in _LEFT_ALONE or not resources.differs(old.get(name), new.get(name)):
            continue
        entry = next((entry for entry in target.header if entry.name == name), None)
        value = resources.carry_value(new[name]) if name in new else None
        if name in _LIST_ATTRIBUTES:
            items = _merge_items(entry.value if entry else "", old.get(name, ""), value or "")
            value = _LIST_ATTRIBUTES[name].format(", ".join(items)) if items else None
        if entry and value is None:
            target.header.remove(entry)
        elif entry and value is not None:
            entry.value = value
        elif value is not None and name not in NODE_ID_ATTRIBUTES:
            key = next((entry.key for entry in after.header if entry.name == name), f"{name}=")
            target.header.insert(_place(name, target.header, list(new)), Entry(name, value, key, " "))


def _merge_items(stored: str, old: str, new: str) -> list[str]:
    kept, olds, news = ({unquote(item): item for item in literals_in(raw)} for raw in (stored, old, new))
    added = {name: item for name, item in news.items() if name not in olds}
    return [item for name, item in (kept | added).items() if name in news or name not in olds]


def _patch_body(target: Section, before: Section, after: Section, resources: Resources) -> None:
    old, new = before.properties, after.properties
    changed = {name for name in old | new if resources.differs(old.get(name), new.get(name))}
    if not changed:
        return
    changed |= _retire_old_spellings(target, old, changed, resources)
    for name in changed - new.keys():
        target.remove(name)
    order = list(new)
    for source in after.body:
        if source.name not in changed:
            continue
        if _is_wrongly_above_script(target, source.name, order):
            target.remove(source.name)
        if entry := target.entry(source.name):
            entry.value = resources.carry_value(source.value)
            continue
        index = _place(source.name, target.body, order)
        if source.name in old and source.name != "script":
            # The text may set it under a former name, and the last line wins.
            index = max([index, *(at + 1 for at, each in enumerate(target.body) if each.name not in old)])
        target.insert(index, resources.carry_entry(source))


def _retire_old_spellings(
    target: Section, old: dict[str, str], changed: set[str], resources: Resources
) -> set[str]:
    """Removes what the engine now saves under other names, if that changes. Returns those names.

    Such a property shows in the resources that it holds: `libraries` became `libraries/NAME`.
    """
    stored = target.properties
    holdings = {
        name: {resources.before_in_original.get(each) for each in references_in(value)}
        for name, value in old.items()
        if name not in stored
    }
    successors: set[str] = set()
    for name in stored.keys() - old.keys():
        held = set(references_in(stored[name]))
        names = {each for each, holding in holdings.items() if holding & held}
        if names & changed:
            target.remove(name)
            successors |= names
    return successors


def _is_wrongly_above_script(target: Section, name: str, order: list[str]) -> bool:
    """A script's variable can only be set once the script is."""
    names = [entry.name for entry in target.body]
    if not all(each in listed for each in (name, "script") for listed in (names, order)):
        return False
    return order.index(name) > order.index("script") and names.index(name) < names.index("script")


def _place(name: str, entries: list[Entry], order: list[str]) -> int:
    """Below all that the engine writes earlier, but `script` always above its variables."""
    position = order.index(name) if name in order else len(order)
    earlier, later = set(order[:position]), set(order[position:])
    index = max((at + 1 for at, entry in enumerate(entries) if entry.name in earlier), default=0)
    if name == "script":
        return min([index, *(at for at, entry in enumerate(entries) if entry.name in later)])
    return index
