"""Faults made by editing scenes, resources, shaders, settings and files."""

import posixpath
import re

from tests.benchmarks.faults.project import misspelt, with_node_renamed

SETTINGS = "project.godot"
NUMBER = r"^([a-z_]{5,}) = (-?\d+\.\d+)$"
_NOT_OF_A_PLAIN_NODE = r"text|play|start|stop|show|hide|visible|position|emitting|disabled|value|texture"


def looked_up(project):
    """Each node that a script of its scene finds by a $Path, with that script and path."""
    for holder, script in project.scripted:
        nodes = {each.path: each for each in project.tagged("node", holder.file)}
        for path in sorted(
            {found[1] for _, found in project.matches(r"\$([\w/]+)", [script], strings=False)}
        ):
            node = nodes.get(posixpath.normpath(f"{holder.path}/{path}"))
            if node and (node["type"] or "instance=" in node.text):
                yield node, script, path


def node_renamed(project, random):
    for node, _, _ in looked_up(project):
        yield {node.file: with_node_renamed(project.texts[node.file], node, f"Main{node['name']}")}


def node_removed(project, random):
    for node, _, _ in looked_up(project):
        text = project.texts[node.file]
        for section in project.sections[node.file]:
            ends = (
                [section.path] if section.tag == "node" else [section["from"], section["to"], section["path"]]
            )
            if any(f"{end}/".startswith(f"{node.path}/") for end in ends):
                text = text.replace(section.text, "")
        yield {node.file: text}


def node_moved(project, random):
    for node, _, _ in looked_up(project):
        if project.texts[node.file].count(node["name"]) == 1 + (node["type"] == node["name"]):
            parent = node["parent"]
            holder = f'[node name="Holder" type="Node" parent="{parent}"]\n\n'
            below = "Holder" if parent == "." else f"{parent}/Holder"
            yield project.with_section(
                node, holder + node.text.replace(f'parent="{parent}"', f'parent="{below}"', 1)
            )


def node_type_changed(project, random):
    for node, script, path in looked_up(project):
        uses = rf"\${path}\.(?:{_NOT_OF_A_PLAIN_NODE})\b"
        if node["type"] and "script = " not in node.text and re.search(uses, project.bare[script]):
            header = node.text.partition("\n")[0].replace(f'type="{node["type"]}"', 'type="Node"')
            yield project.with_section(node, f"{header}\n\n")


def unique_name_removed(project, random):
    for holder, script in project.scripted:
        for node in project.tagged("node", holder.file):
            if "unique_name_in_owner" in node.text and re.search(
                rf"%{re.escape(node['name'])}\b", project.bare[script]
            ):
                yield project.with_section(node, re.sub(r"unique_name_in_owner.*\n", "", node.text))


def script_detached(project, random):
    for node, _ in project.scripted:
        connections = project.tagged("connection", node.file)
        if node["type"] and any(
            each["to"] == node.path and each["method"].startswith("_on") for each in connections
        ):
            yield project.with_section(node, node.text[: node.text.index("\nscript = ")] + "\n\n")


def export_cleared(project, random):
    for node, script in project.scripted:
        for found in re.finditer(r"^(\w+) = (?:ExtResource|NodePath)\(.*\n", node.text, re.MULTILINE):
            code, name = project.bare[script], found[1]
            is_export = re.search(rf"@export var {name}: \w+[ \t\r]*$", code, re.MULTILINE)
            is_tended = re.search(rf"\b(?:if|assert)\b.*\b{name}\b(?!\.)|\b{name} = ", code)
            if is_export and not is_tended and re.search(rf"\b{name}\.\w", code) and node.path == ".":
                yield project.with_section(node, node.text.replace(found[0], ""))


def connection_typo(project, random):
    for connection in project.tagged("connection"):
        for end in ("signal", "method"):
            if len(name := connection[end]) > 3:
                wrong = f'{end}="{misspelt(name, random)}"'
                yield project.with_section(connection, connection.text.replace(f'{end}="{name}"', wrong))


def animated_node_renamed(project, random):
    for node in project.tagged("node"):
        text = project.texts[node.file]
        if (
            node["type"]
            and node["parent"]
            and f'/path = NodePath("{node.path}:' in text
            and "root_node" not in text
        ):
            tracks = iter(re.findall(r"^tracks/\d+/path = .*", text, re.MULTILINE))
            renamed = with_node_renamed(text, node, f"Main{node['name']}")
            yield {
                node.file: re.sub(r"(?m)^tracks/\d+/path = .*", lambda _, kept=tracks: next(kept), renamed)
            }


def animation_renamed(project, random):
    for node, script in project.scripted:
        text = project.texts[node.file]
        for name in sorted(
            set(re.findall(r'^(?:"name": )?&?"(\w+)"(?:,$|: SubResource\("Animation_)', text, re.MULTILINE))
        ):
            if re.search(rf'(?:\.play\(|\.animation = )&?"{name}"', project.code[script]):
                yield {node.file: re.sub(rf'(?<!node name=)"{name}"', f'"{name}_loop"', text)}


def _stored(project, tags):
    for section in project.mixed(each for tag in tags for each in project.tagged(tag)):
        for found in re.finditer(NUMBER, section.text.partition("\nscript = ")[0], re.MULTILINE):
            yield section.file, section.start, found


def stored_value_type(project, random):
    for file, at, found in _stored(project, ["node"]):
        yield project.spliced(
            file, at + found.start(2), at + found.end(2), random.choice(['"high"', "Vector2(1, 2)"])
        )


def resource_value_type(project, random):
    for file, at, found in _stored(project, ["sub_resource", "resource"]):
        yield project.spliced(
            file, at + found.start(2), at + found.end(2), random.choice(['"high"', "Vector2(1, 2)"])
        )


def stored_property_typo(project, random):
    for file, at, found in _stored(project, ["node", "sub_resource", "resource"]):
        if (wrong := misspelt(found[1], random)) not in project.engine_names:
            yield project.spliced(file, at + found.start(1), at + found.end(1), wrong)


def wrong_resource_type(project, random):
    for node in project.tagged("node"):
        others = [
            each["id"] for each in project.tagged("ext_resource", node.file) if each["type"] == "PackedScene"
        ]
        others += [
            each["id"] for each in project.tagged("ext_resource", node.file) if each["type"] == "Script"
        ]
        found = re.search(
            r'^(?:texture|stream|shape|mesh|material) = (\w+Resource\(".*"\))', node.text, re.MULTILINE
        )
        if found and others:
            yield project.with_section(node, node.text.replace(found[1], f'ExtResource("{others[0]}")', 1))


def merge_conflict(project, random):
    for file, at, found in _stored(project, ["node"]):
        marked = f"<<<<<<< HEAD\n{found[0]}\n=======\n{found[1]} = 2.0\n>>>>>>> theirs"
        yield project.spliced(file, at + found.start(), at + found.end(), marked)


def action_renamed(project, random):
    for found in re.finditer(r"^(\w+)=\{", project.texts[SETTINGS], re.MULTILINE):
        if not found[1].startswith("ui_") and project.matches(
            rf'(?:is_action\w*|get_axis|get_vector)\(.*"{found[1]}"'
        ):
            yield project.spliced(SETTINGS, *found.span(1), f"player_{found[1]}")


def autoload_renamed(project, random):
    for found in re.finditer(r'^(\w+)="\*', project.texts[SETTINGS], re.MULTILINE):
        if project.users(found[1], r"(?<![\w.$%]){}\.\w"):
            yield project.spliced(SETTINGS, *found.span(1), f"The{found[1]}")


def group_renamed(project, random):
    asked = project.matches(r'(?:_nodes?_in_group|is_in_group|call_group)\(&?"(\w+)"')
    for name in sorted({found[1] for _, found in asked}):
        joins = re.compile(rf'((?:groups=\[[^\]\n]*|add_to_group\(&?))"{name}"')
        files = [file for file, text in project.texts.items() if joins.search(text)]
        yield {file: joins.sub(rf'\1"all_{name}"', project.texts[file]) for file in files}


def file_deleted(project, random):
    for file in (each["path"].removeprefix("res://") for each in project.tagged("ext_resource")):
        if file in project.files and not file.startswith("addons/"):
            yield {file: None}


def file_moved(project, random):
    for _, found in project.matches(r'\b(?:load|preload|change_scene_to_file)\("res://([^"%]+)"\)'):
        if found[1] in project.texts and not found[1].startswith("addons/"):
            yield project.moved(found[1], f"moved/{posixpath.basename(found[1])}")


def shader_broken(project, random):
    for file in project.mixed(project.own(".gdshader")):
        for found in re.finditer(
            r"^[ \t]+(?:COLOR|ALBEDO|VERTEX)[.\w]* [*+]?= [^;\n]+(;)", project.texts[file], re.MULTILINE
        ):
            yield project.spliced(file, *found.span(1), random.choice([" * strength_2;", " +;"]))


def uniform_renamed(project, random):
    for file in project.mixed(project.own(".gdshader")):
        holders = [text for text in project.texts.values() if f'"res://{file}"' in text]
        for name in re.findall(r"^uniform \w+ (\w+)", project.texts[file], re.MULTILINE):
            is_alone = (
                sum(bool(re.search(rf"uniform \w+ {name}\b", text)) for text in project.texts.values()) == 1
            )
            if is_alone and any(
                f"shader_parameter/{name} =" in text or f'parameter("{name}"' in text for text in holders
            ):
                yield project.reworded([file], name, f"u_{name}")


def audio_bus_renamed(project, random):
    for file in project.own("bus_layout.tres"):
        for found in re.finditer(r'^bus/[1-9]/name = &"(.*)"', project.texts[file], re.MULTILINE):
            if any(f'\nbus = &"{found[1]}"' in text for text in project.texts.values()):
                yield project.spliced(file, *found.span(1), f"Game {found[1]}")


def built_in_shader_broken(project, random):
    for section in project.tagged("sub_resource"):
        if section["type"] == "Shader" and (
            found := re.search(r"(?:COLOR|ALBEDO)[.\w]* = [^;\n]+;", section.text)
        ):
            yield project.with_section(
                section, section.text.replace(found[0], f"{found[0][:-1]} * strength_2;", 1)
            )


def node_class_typo(project, random):
    for node in project.tagged("node"):
        if node["type"] and (wrong := misspelt(node["type"], random)) not in project.engine_names:
            yield project.with_section(
                node, node.text.replace(f'type="{node["type"]}"', f'type="{wrong}"', 1)
            )


def shape_removed(project, random):
    for node in project.tagged("node"):
        if (node["type"] or "").startswith("CollisionShape") and not project.matches(r"shape *= "):
            yield project.with_section(node, re.sub(r"(?m)^shape = .*\n", "", node.text))


def data_key_renamed(project, random):
    for _, found in project.matches(r'\w\[&?"(\w{3,})"\](?! *=)'):
        key = f'"{found[1]}":'
        files = [
            file for file, text in project.texts.items() if key in text and file.endswith((".gd", ".json"))
        ]
        if not project.matches(rf'"{found[1]}"\] *= |"{found[1]}" in |has\("{found[1]}"'):
            yield {file: project.texts[file].replace(key, f'"the_{found[1]}":') for file in files}


KINDS = [
    built_in_shader_broken,
    node_class_typo,
    shape_removed,
    data_key_renamed,
    node_renamed,
    node_removed,
    node_moved,
    node_type_changed,
    unique_name_removed,
    script_detached,
    export_cleared,
    connection_typo,
    animated_node_renamed,
    animation_renamed,
    stored_value_type,
    resource_value_type,
    stored_property_typo,
    wrong_resource_type,
    merge_conflict,
    action_renamed,
    autoload_renamed,
    group_renamed,
    file_deleted,
    file_moved,
    shader_broken,
    uniform_renamed,
    audio_bus_renamed,
]
