"""Files, scenes and classes as compact text for a model."""

from idpcs.formats.scene_text import EXT, ROOT, Reference, SceneText, replace_references
from idpcs.formats.text_resource import Section
from idpcs.planner.visible_files import existing_path, read_text
from idpcs.planner.workbench import Workbench
from idpcs.records.errors import InputError
from idpcs.records.reflection import PropertyInfo, Reflection

_VALUE_LENGTH = 160
_LINE_LENGTH = 2000


def within(lines: list[str], size: int, advice: str) -> str:
    """As many lines as fit in `size` characters, and how to get the rest."""
    shown = _fitting(lines, size)
    if len(shown) < len(lines):
        shown.append(f"[{len(lines) - len(shown)} more lines; {advice}]")
    return "\n".join(shown)


def describe_file(bench: Workbench, given: str, size: int, first_line: int = 1) -> str:
    """Without line numbers, so that a piece of it can be copied into an edit."""
    path = existing_path(bench, given)
    lines = read_text(bench, path).removesuffix("\n").split("\n")
    if first_line > len(lines):
        raise InputError(f"{path} has only {len(lines)} lines.")
    shown = _fitting([_clipped(line, _LINE_LENGTH) for line in lines[first_line - 1 :]], size)
    last = first_line + len(shown) - 1
    more = f"\n[Read on with first_line {last + 1}.]" if last < len(lines) else ""
    return (
        tagged("file", "\n".join(shown), f'path="{path}" lines="{first_line}-{last} of {len(lines)}"') + more
    )


def describe_scene(bench: Workbench, path: str, size: int) -> str:
    """Leaves out the properties if they would crowd out nodes."""
    scene = SceneText(read_text(bench, path).encode(), path)
    connections = [f"connection {c.source}:{c.signal} -> {c.target}:{c.method}" for c in scene.connections]
    lines = [_node_line(scene, node, section, brief=False) for node, section in scene.nodes.items()]
    if len("\n".join(lines + connections)) > size:
        lines = [_node_line(scene, node, section, brief=True) for node, section in scene.nodes.items()]
        lines.insert(0, "[Properties are left out; use node_properties.]")
    return tagged("scene_tree", within(lines + connections, size, "use search_text"), f'path="{path}"')


def describe_reflection(reflection: Reflection, matching: str, size: int, *, methods: bool) -> str:
    lines = [" < ".join(filter(None, [reflection.script, reflection.type, *reflection.inherits]))]
    members = {
        "Properties": [_property_line(info) for info in reflection.properties],
        "Signals": reflection.signals,
        "Constants": reflection.constants if methods else [],
        "Methods": reflection.methods if methods else [],
    }
    for heading, entries in members.items():
        if found := [entry for entry in entries if matching.casefold() in entry.casefold()]:
            lines += [f"{heading}:", *found]
    return within(lines, size, "narrow it with `matching`")


def tagged(tag: str, text: str, attributes: str = "") -> str:
    return f"<{f'{tag} {attributes}'.strip()}>\n{text}\n</{tag}>"


def _node_line(scene: SceneText, path: str, node: Section, *, brief: bool) -> str:
    instance = node.attributes.get("instance")
    kind = node.attribute("type") or (f"instance of {_value(scene, instance)}" if instance else "override")
    words = [f"{path} ({kind})"]
    if path == ROOT:
        words.append(f"name={node.attribute('name')}")
    if groups := node.attributes.get("groups"):
        words.append(f"groups={groups}")
    properties = {name: raw for name, raw in node.properties.items() if name == "script" or not brief}
    return " ".join([*words, *(f"{name}={_value(scene, raw)}" for name, raw in properties.items())])


def _value(scene: SceneText, raw: str) -> str:
    def spell_out(reference: Reference) -> str:
        section = scene.resources.get(reference)
        if section is None:
            return "missing"
        if reference.tag == EXT:
            return scene.file_of(section)
        properties = ", ".join(f"{name}={value}" for name, value in section.properties.items())
        return f"{section.attribute('type')}{{{properties}}}"

    return _clipped(replace_references(raw, spell_out).replace("\n", "\\n"), _VALUE_LENGTH)


def _property_line(info: PropertyInfo) -> str:
    choices = f" [{', '.join(info.choices)}]" if info.choices else ""
    return f"{info.name}: {info.type} = {info.value}{choices}".replace("\n", " ")


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}[… {len(text) - length} more characters]"


def _fitting(lines: list[str], size: int) -> list[str]:
    for count, line in enumerate(lines):
        size -= len(line) + 1
        if size < 0:
            return lines[:count]
    return list(lines)
