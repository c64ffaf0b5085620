"""The resources' side of a splice: which is which in the three texts, and which the result needs."""

from collections.abc import Callable
from itertools import count

from idpcs.formats.scene_text import (
    EXT,
    SUB,
    Reference,
    SceneText,
    counterparts,
    namesakes,
    one_to_one,
    references_in,
    references_of,
    replace_references,
)
from idpcs.formats.text_resource import Entry, Section
from idpcs.formats.variant_text import quote, with_newline
from idpcs.records.errors import InputError

_CONSTRUCTORS = {EXT: "ExtResource", SUB: "SubResource"}


class Resources:
    def __init__(
        self, original: SceneText, before: SceneText, after: SceneText, has_uid: Callable[[str], bool]
    ) -> None:
        self._original, self._before, self._after = original, before, after
        self._has_uid = has_uid
        self._sections = dict(original.resources)
        self._orphans = original.resources.keys() - _used_by(original.document.sections)
        self.before_in_original = _same_files(before, original) | _loaded_from(before, original)
        self._after_in_before = _same_files(after, before) | _saved_again(after, before, original)
        self._after_in_original = _same_files(after, original) | {
            new: self.before_in_original[old]
            for new, old in self._after_in_before.items()
            if old in self.before_in_original
        }
        self._stored = set(self._after_in_original)
        self._edited: dict[Reference, bool] = {}

    def shared_sub_resources(self) -> list[tuple[Section, Section, Section]]:
        """The sections of each sub-resource that all three texts hold: original, before, after."""
        return [
            (self._sections[self._after_in_original[new]], self._before.resources[old], section)
            for new, section in self._after.tagged(SUB).items()
            if (old := self._after_in_before.get(new)) and new in self._stored
        ]

    def differs(self, old: str | None, new: str | None) -> bool:
        """Whether the original needs a value of `after` in place of the value of `before`."""
        if old is None or new is None:
            return old != new
        renamed = replace_references(new, lambda each: str(self._after_in_before.get(each)))
        if renamed != replace_references(old, str):
            return True
        return any(self._is_edited_and_unstored(each) for each in references_in(new) if each.tag == SUB)

    def carry_value(self, raw: str) -> str:
        """A value of `after` as the original must spell it. The resources that it needs come along."""
        return with_newline(replace_references(raw, self._carry_reference), self._original.document.newline)

    def carry_entry(self, entry: Entry) -> Entry:
        tail = self._original.document.newline if entry.tail else ""
        return Entry(entry.name, self.carry_value(entry.value), entry.key, "" if tail else " ", tail)

    def carry_section(self, section: Section) -> Section:
        return Section(
            section.tag,
            section.opening,
            "]" + self._original.document.newline,
            header=[self.carry_entry(entry) for entry in section.header],
            body=[self.carry_entry(entry) for entry in section.body],
        )

    def needed_by(self, users: list[Section]) -> list[Section]:
        """The result's resources, each above its first use. An unused one stays if it was unused before."""
        kept = dict(self._sections)
        while unused := kept.keys() - self._orphans - _used_by([*users, *kept.values()]):
            kept = {reference: section for reference, section in kept.items() if reference not in unused}
        ordered: list[Section] = []

        def place(reference: Reference) -> None:
            if section := kept.pop(reference, None):
                for needed in references_of(section):
                    place(needed)
                ordered.append(section)

        for reference in sorted(kept, key=lambda each: each.tag != EXT):
            place(reference)
        return ordered

    def _is_edited_and_unstored(self, new: Reference) -> bool:
        """The engine makes some sub-resources on loading. An edit to one has no text to go into yet."""
        if new not in self._stored and new not in self._edited:
            self._edited[new] = False
            old_values = self._before.resources[self._after_in_before[new]].properties
            new_values = self._after.resources[new].properties
            self._edited[new] = any(
                self.differs(old_values.get(name), new_values.get(name)) for name in old_values | new_values
            )
        return self._edited.get(new, False)

    def _carry_reference(self, reference: Reference) -> str:
        if reference not in self._after_in_original:
            self._add(reference)
        return f"{_CONSTRUCTORS[reference.tag]}({quote(self._after_in_original[reference].id)})"

    def _add(self, reference: Reference) -> None:
        source = self._after.resources.get(reference)
        if source is None:
            path = self._after.path
            raise InputError(f"{path} uses the {reference.tag} {reference.id} and lacks it.", file=path)
        taken = {*self._sections, *self._after_in_original.values()}
        free = reference
        numbers = count(2)
        while free in taken:
            free = Reference(reference.tag, f"{reference.id}_{next(numbers)}")
        self._after_in_original[reference] = free
        section = self._sections[free] = self.carry_section(source)
        for entry in list(section.header):
            if entry.name == "id":
                entry.value = quote(free.id)
            elif entry.name == "uid" and not self._has_uid(self._after.file_of(source)):
                section.header.remove(entry)


def _used_by(sections: list[Section]) -> set[Reference]:
    return {reference for section in sections for reference in references_of(section)}


def _same_files(saved: SceneText, other: SceneText) -> dict[Reference, Reference]:
    """Pairs ext_resources. As in the engine, a uid that is in use outranks the path beside it."""
    files = {each.attribute("uid"): saved.file_of(each) for each in saved.tagged(EXT).values()}
    files.pop(None, None)
    by_file = {
        files.get(section.attribute("uid")) or other.file_of(section): reference
        for reference, section in reversed(other.tagged(EXT).items())
    }
    return {
        reference: by_file[saved.file_of(section)]
        for reference, section in saved.tagged(EXT).items()
        if saved.file_of(section) in by_file
    }


def _loaded_from(before: SceneText, original: SceneText) -> dict[Reference, Reference]:
    """Both texts hold the same scene, so where a sub-resource is used says more than its id."""
    pairs = counterparts(before, original)
    lefts, rights = {left for left, _ in pairs}, {right for _, right in pairs}
    by_id = {each: each for each in namesakes(before, original) if each not in lefts and each not in rights}
    return by_id | one_to_one(pairs)


def _saved_again(after: SceneText, before: SceneText, original: SceneText) -> dict[Reference, Reference]:
    """The engine keeps the ids that it loaded, so a new id in the place of one is a new resource."""
    same = {each: each for each in namesakes(after, before)}
    renamed = {
        new: old
        for new, old in one_to_one(counterparts(after, before)).items()
        if new not in same and old not in same and old not in original.resources
    }
    return same | renamed
