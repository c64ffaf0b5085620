"""Edits the sections of a scene's text for a node that is renamed or moved."""

from idpcs.adapters.godot.refactor.node_paths import Relocation
from idpcs.adapters.godot.refactor.scene_trees import below, join
from idpcs.formats.scene_text import ROOT, SceneText, parent_of, repath
from idpcs.formats.text_resource import Entry, Section
from idpcs.formats.variant_text import quote

# These describe the place under the old parent.
_STALE_AFTER_MOVE = ("index", "parent_id_path")
# The engine resets the anchors and offsets when it reads these.
_READ_FIRST = ("layout_mode", "anchors_preset")


def rewrite_headers(text: SceneText, relocation: Relocation) -> None:
    scene = text.path
    tops = {join(mount, relocation.old) for mount in relocation.trees.mounts(relocation.scene, scene)}
    repath(text, lambda path: relocation.of(scene, path))
    for section in (text.nodes[path] for path in tops if path in text.nodes):
        if relocation.is_move:
            section.header = [entry for entry in section.header if entry.name not in _STALE_AFTER_MOVE]
    if (scene, relocation.old) == (relocation.scene, ROOT):
        next(entry for entry in text.nodes[ROOT].header if entry.name == "name").value = quote(
            relocation.name
        )


def move_sections(text: SceneText, path: str, instances: list[str]) -> None:
    """Puts the sections of `path` and its children last under its parent, and makes `instances` editable."""
    document = text.document
    sections = document.sections
    moving = [section for each, section in text.nodes.items() if below(each, path) is not None]
    staying = {each: section for each, section in text.nodes.items() if section not in moving}
    family = [section for each, section in staying.items() if below(each, parent_of(path)) is not None]
    sections[:] = [section for section in sections if section not in moving]
    at = sections.index((family or list(staying.values()))[-1]) + 1
    sections[at:at] = moving
    for instance in reversed(instances):
        if instance not in text.editables:
            lead = "" if sections[-1].tag == "editable" else document.newline
            header = [Entry("path", quote(instance), "path=", " ")]
            sections.append(Section("editable", "[editable", f"]{document.newline}", lead, header=header))


def store(text: SceneText, path: str, properties: dict[str, str | None]) -> None:
    section = text.nodes[path]
    for name, value in properties.items():
        names = [entry.name for entry in section.body]
        if value is None:
            section.remove(name)
        elif entry := section.entry(name):
            entry.value = value
        else:
            at = names.index("script") if "script" in names else len(names)
            if name in _READ_FIRST:
                at = names.index(_READ_FIRST[0]) + 1 if _READ_FIRST[0] in names else 0
            section.insert(at, Entry(name, value, f"{name} = ", "", text.document.newline))
