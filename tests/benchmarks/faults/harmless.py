"""Edits that break nothing."""

import posixpath
import re

from tests.benchmarks.faults.project import inserted, with_node_renamed
from tests.benchmarks.faults.scene_faults import looked_up
from tests.benchmarks.faults.script_faults import ENGINE_CALLS, FUNCTION


def _everywhere(project, name, new):
    """A rename of a name that means one thing only."""
    as_a_path = re.compile(rf'[/$%]{name}\b|\b{name}[/]|\b{name}\.(?:gd|tscn|tres|png)|name="{name}"')
    files = [file for file, text in project.texts.items() if name in text]
    is_plain = not any(as_a_path.search(project.texts[file]) for file in files)
    is_own = set(files) <= set(project.own(".gd", ".tscn", ".tres", ".godot"))
    return is_plain and is_own and project.reworded(files, name, new)


def comment_added(project, random):
    for script, found in project.matches(FUNCTION):
        yield inserted(project, script, found, ['# Was once $Gone.missing("res://gone.tscn").'])


def member_renamed_everywhere(project, random):
    for _, found in project.matches(r"^(?:@export |@onready )?(?:func|var|signal) ([a-z]+_\w+|_on_\w+)"):
        if project.is_unique(found[1]):
            yield lambda name=found[1]: _everywhere(project, name, f"{name}_2")


def action_renamed_everywhere(project, random):
    for name in re.findall(r"^([a-z]+_\w+)=\{", project.texts["project.godot"], re.MULTILINE):
        is_joined = any(
            re.search(r'action\w*\(&?"\w*" *[+%]|action\w*\(\w', text) for text in project.code.values()
        )
        if not name.startswith("ui_") and not is_joined and name not in project.engine_names:
            yield lambda name=name: _everywhere(project, name, f"{name}_2")


def node_renamed_everywhere(project, random):
    for node, script, path in looked_up(project):
        name = node["name"]
        word = re.compile(rf"\b{name}\b")
        files = {file for file, text in project.texts.items() if name in text and word.search(text)}
        is_only_node = project.texts[node.file].count(f'name="{name}"') == 1
        only_by_path = len(word.findall(project.code[script])) == len(
            re.findall(rf"\${path}\b", project.code[script])
        )
        if (
            files == {node.file, script}
            and is_only_node
            and only_by_path
            and sum(s == script for _, s in project.scripted) == 1
        ):
            scene = with_node_renamed(project.texts[node.file], node, f"{name}2")
            yield {node.file: scene} | project.reworded([script], name, f"{name}2")


def file_moved_everywhere(project, random):
    for file in project.mixed([*project.attached, *project.own(".tscn")]):
        name = posixpath.basename(file)
        users = {each: text for each, text in project.texts.items() if name in text}
        is_whole = all(text.count(name) == text.count(f"res://{file}") for text in users.values())
        is_relative = re.search(r'(?:load\(|extends )"(?!res:|uid:)', project.texts[file])
        if users and is_whole and not is_relative and file not in users:
            updated = {
                each: text.replace(f"res://{file}", f"res://moved/{name}") for each, text in users.items()
            }
            yield project.moved(file, f"moved/{name}") | updated


def value_tweaked(project, random):
    for node in project.tagged("node"):
        for found in re.finditer(
            r"^(?:offset_\w+|wait_time|volume_db|\w*speed) = (-?\d+\.\d+)$", node.text, re.MULTILINE
        ):
            span = node.start + found.start(1), node.start + found.end(1)
            yield project.spliced(node.file, *span, f"{float(found[1]) * 1.25 + 0.5:.2f}")


def node_added(project, random):
    for node, script in project.scripted:
        if node.path == "." and "get_child" not in project.code[script]:
            last = project.tagged("node", node.file)[-1]
            timer = '\n\n[node name="Cooldown" type="Timer" parent="."]\none_shot = true\n\n'
            yield project.with_section(last, last.text.rstrip() + timer)


def function_added(project, random):
    function = (
        "\n\nfunc distance_label(other, places := 1):\n"
        '\tvar parts = {"name": other.name, "depth": get_parent().get_path().get_name_count()}\n'
        '\treturn "%s: %s" % [parts.name, String.num(parts.depth, places)]\n'
    )
    for script in project.mixed(project.attached):
        if "\n\t" in project.texts[script] and "distance_label" not in project.texts[script]:
            yield {script: project.texts[script] + function}


def guarded_lookup_added(project, random):
    lines = [
        'var overlay = get_node_or_null("DebugOverlay")',
        'if overlay and overlay.has_method("refresh_overlay"):',
        "\toverlay.refresh_overlay()",
    ]
    for script, found in project.matches(ENGINE_CALLS):
        if "overlay" not in project.code[script]:
            yield inserted(project, script, found, lines)


def unused_function_removed(project, random):
    for script, found in project.matches(FUNCTION):
        name = found[1]
        if not name.startswith("_") and project.is_unique(name):
            end = re.compile(r"^\S|\Z", re.MULTILINE).search(project.code[script], found.end()).start()
            is_annotated = project.code[script][: found.start()].rstrip().rpartition("\n")[2].startswith("@")
            if not is_annotated and sum(text.count(name) for text in project.texts.values()) == 1:
                yield project.spliced(script, found.start(), end, "")


KINDS = [
    comment_added,
    member_renamed_everywhere,
    action_renamed_everywhere,
    node_renamed_everywhere,
    file_moved_everywhere,
    value_tweaked,
    node_added,
    function_added,
    guarded_lookup_added,
    unused_function_removed,
]
