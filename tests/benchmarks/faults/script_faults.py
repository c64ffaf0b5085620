"""Faults made by editing scripts. Each function yields every change of its kind that a project allows."""

import re

from tests.benchmarks.faults.project import inserted, misspelt

FUNCTION = r"^(?:static )?func (\w+)\(([^()\n]*)\)[^:\n]*:[ \t\r]*$"
ENGINE_CALLS = r"^func _(?:ready|process|physics_process)\(.*:[ \t\r]*$"


def _called_elsewhere(project):
    for script, found in project.matches(FUNCTION, project.own(".gd")):
        if project.is_unique(found[1]) and project.users(found[1], r"\.{}\(", but=script):
            yield script, found


def handlers(project):
    """The functions that a scene's connections lead to."""
    for node, script in project.scripted:
        connections = [each for each in project.tagged("connection", node.file) if each["to"] == node.path]
        for _, found in project.matches(FUNCTION, [script]):
            if any(each["method"] == found[1] for each in connections) and project.is_unique(found[1]):
                yield script, found


def _misspellings(project, random, pattern, *, strings=True, keeps=lambda script, found: True):
    for script, found in project.matches(pattern, strings=strings):
        if keeps(script, found):
            yield lambda script=script, found=found: _slip(project, random, script, found)


def _slip(project, random, script, found):
    wrong = misspelt(found[1], random)
    return project.is_unknown(wrong) and project.spliced(script, *found.span(1), wrong)


def _with_parameter(project, script, found):
    return project.spliced(
        script, found.start(2), found.start(2), "_cause, " if found[2].strip() else "_cause"
    )


def method_renamed(project, random):
    for script, found in _called_elsewhere(project):
        yield project.reworded([script], found[1], f"do_{found[1]}")


def method_removed(project, random):
    for script, found in _called_elsewhere(project):
        end = re.compile(r"^\S|\Z", re.MULTILINE).search(project.code[script], found.end()).start()
        yield project.spliced(script, found.start(), end, "")


def parameter_added(project, random):
    for script, found in _called_elsewhere(project):
        if "=" not in found[2]:
            yield _with_parameter(project, script, found)


def handler_renamed(project, random):
    for script, found in handlers(project):
        yield project.reworded([script], found[1], f"{found[1]}_event")


def handler_arity(project, random):
    connected = [
        (script, found)
        for script, found in project.matches(FUNCTION)
        if re.search(rf"\.connect\({found[1]}\)", project.bare[script])
    ]
    for script, found in project.mixed([*handlers(project), *connected]):
        if "=" not in found[2]:
            yield _with_parameter(project, script, found)


def _heard_elsewhere(project):
    for script, found in project.matches(r"^signal (\w+)", project.own(".gd")):
        name = found[1]
        in_scenes = any(each["signal"] == name for each in project.tagged("connection"))
        if project.is_unique(name) and (in_scenes or project.users(name, r"\.{}\.connect\(", but=script)):
            yield script, name


def signal_renamed(project, random):
    for script, name in _heard_elsewhere(project):
        yield project.reworded([script], name, f"{name}_now")


def signal_arity(project, random):
    for script, name in _heard_elsewhere(project):
        for _, found in project.matches(rf"\b{name}\.emit\((\)?)", [script]):
            yield project.spliced(script, found.start(1), found.start(1), "1, 2" if found[1] else "1, 2, ")


def variable_renamed(project, random):
    for script, found in project.matches(r"^(?:@onready )?var (\w+)", project.own(".gd")):
        name = found[1]
        is_key = any(re.search(rf'"{name}"|[{{,]\s*{name}\s*=', text) for text in project.code.values())
        if project.is_unique(name) and project.users(name, r"\w\.{}\b", but=script) and not is_key:
            yield project.reworded([script], name, f"current_{name}")


def export_renamed(project, random):
    for node, script in project.scripted:
        for _, found in project.matches(r"^@export\S*(?:\(.*\))? var (\w+)", [script]):
            if re.search(rf"^{found[1]} = ", node.text, re.MULTILINE):
                yield project.reworded([script], found[1], f"base_{found[1]}")


def class_renamed(project, random):
    for script, found in project.matches(r"^class_name (\w+)", project.own(".gd")):
        if project.users(found[1], r"(?:: |extends |is |as ){}\b", but=script):
            yield project.reworded([script], found[1], f"Base{found[1]}")


def base_class_changed(project, random):
    for node, script in project.scripted:
        if node["type"] and node["type"] != "Timer":
            for _, found in project.matches(rf"\bextends ({node['type']})\b", [script]):
                yield project.spliced(script, *found.span(1), "Timer")


def method_typo_in_a_branch(project, random):
    return _misspellings(project, random, r"^\t{2,}.*?[\w)]\.([a-z_]{5,})\(", strings=False)


def property_typo_in_a_branch(project, random):
    return _misspellings(
        project,
        random,
        r"^\t{2,}[$%\w/.]+\.([a-z_]{5,}) [-+*]?= ",
        strings=False,
        keeps=lambda _, found: found[1] in project.engine_names or project.is_unique(found[1]),
    )


def node_path_typo(project, random):
    return _misspellings(project, random, r'(?:\$|\bget_node\(\^?")(?:\w+/)*([A-Za-z]\w{3,})')


def action_typo(project, random):
    return _misspellings(project, random, r'\b(?:is_action\w*|get_action_strength|get_axis)\(&?"(\w{4,})"')


def animation_typo(project, random):
    return _misspellings(project, random, r'(?:[aA]nim\w*\.play\(|\.animation = )&?"(\w{3,})"')


def name_in_a_string_typo(project, random):
    calls = "call|call_deferred|set_deferred|emit_signal|connect|set_shader_parameter|has_method"
    return _misspellings(project, random, rf'\b(?:{calls})\(&?"(\w{{4,}})"')


def file_path_typo(project, random):
    return _misspellings(
        project, random, r'\b(?:load|preload|change_scene_to_file)\("res://(?:[\w ]+/)*(\w{3,})\.\w+"\)'
    )


def callback_typo(project, random):
    return _misspellings(
        project, random, r"^func (_(?:ready|process|physics_process|input|unhandled_input))\("
    )


def wrong_value_type(project, random):
    pattern = (
        r"^\t+[$%\w/.]+\.(?:text|visible|rotation|volume_db|disabled|wait_time) = ([^\n(\[{\\]+|\w+\(.*\))$"
    )
    for script, found in project.matches(pattern):
        yield project.spliced(script, *found.span(1), "Rect2()")


def null_on_input(project, random):
    for script, found in project.matches(
        r"^\t+(?:el)?if (?:Input|\w*event)\.is_action\w*pressed\([^()\n]*\):[ \t\r]*$"
    ):
        yield inserted(project, script, found, ['var gadget = get_node_or_null("Gadget")', "gadget.show()"])


def null_in_a_handler(project, random):
    for script, found in handlers(project):
        yield inserted(project, script, found, ["var chosen: Node", "chosen.queue_free()"])


def index_out_of_range(project, random):
    for script, found in project.mixed([*project.matches(ENGINE_CALLS), *handlers(project)]):
        yield inserted(project, script, found, ["var slots := [1, 2]", "print(slots[slots.size()])"])


def format_mismatch(project, random):
    for script, found in project.matches(r'"[^"%\n]*(%[sd])[^"%\n]*" % [\w.]+\)?$'):
        yield project.spliced(script, *found.span(1), f"{found[1]} of %d")


def infinite_loop(project, random):
    for script, found in project.mixed([*project.matches(ENGINE_CALLS), *handlers(project)]):
        yield inserted(project, script, found, ["var tries := 0", "while tries < 3:", "\ttries *= 2"])


def syntax_error(project, random):
    for script, found in project.matches(r"^\t+(?:if|for|while) .*(:)[ \t\r]*$", strings=False):
        yield project.spliced(script, *found.span(1), "")


def endless_recursion(project, random):
    for script, found in handlers(project):
        if not found[2].strip():
            yield inserted(project, script, found, [f"{found[1]}()"])


KINDS = [
    endless_recursion,
    method_renamed,
    method_removed,
    parameter_added,
    handler_renamed,
    handler_arity,
    signal_renamed,
    signal_arity,
    variable_renamed,
    export_renamed,
    class_renamed,
    base_class_changed,
    method_typo_in_a_branch,
    property_typo_in_a_branch,
    node_path_typo,
    action_typo,
    animation_typo,
    name_in_a_string_typo,
    file_path_typo,
    callback_typo,
    wrong_value_type,
    null_on_input,
    null_in_a_handler,
    index_out_of_range,
    format_mismatch,
    infinite_loop,
    syntax_error,
]
