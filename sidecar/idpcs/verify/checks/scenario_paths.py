"""Follows renamed nodes, members and files in a scenario."""

import posixpath
import re
from collections.abc import Collection, Sequence
from typing import Any

from idpcs.adapters.godot.refactor.file_paths import with_path_moved
from idpcs.graph.project_graph import ProjectGraph
from idpcs.operations.base import BaseOperation, short
from idpcs.operations.renames import FileMove, NodeRelocation, NodeRename, SymbolRename
from idpcs.operations.scenario import Scenario
from idpcs.system.project import RES

_HOLDING_NAMES = (".gd", ".cs", ".tscn", ".tres", ".json")
_NAME = r"[\w -]+"
# Strings are matched too, so that a `$` in one is not taken for a path.
_PATH_OR_STRING = re.compile(
    rf"""\$(?P<path>\w+(?:/\w+)*|"{_NAME}(?:/{_NAME})*")|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
)


def only_renames(steps: Sequence[BaseOperation]) -> bool:
    """Such a plan can put nothing else in the place of what a scenario names."""
    return bool(steps) and all(isinstance(step, NodeRename | SymbolRename | FileMove) for step in steps)


def with_files_moved(scenario: Scenario, steps: Sequence[BaseOperation]) -> Scenario:
    for step in steps if only_renames(steps) else ():
        if isinstance(step, FileMove):
            fields = _with_move(scenario.model_dump(), step)
            if scenario.scene and "://" not in scenario.scene:
                fields["scene"] = short(_with_move(RES + scenario.scene, step))
            scenario = Scenario.model_validate(fields)
    return scenario


def renamed(
    scenario: Scenario, steps: Sequence[BaseOperation], graph: ProjectGraph, engine_names: Collection[str]
) -> Scenario:
    """Only for a plan that does nothing but rename. Names follow only if every mention can be followed."""
    if not only_renames(steps):
        return scenario
    scene = scenario.scene or graph.main_scene() or ""
    scene = RES + short(graph.resolve(scene) or "" if scene.startswith("uid://") else scene)
    result = unfollowed = with_files_moved(scenario, steps)
    for step in steps:
        if isinstance(step, FileMove):
            scene = _with_move(scene, step)
        elif isinstance(step, NodeRename) and (name := _node_in(result, step)):
            # A name in a string would be left behind, and a condition on it might then hold for no reason.
            rest = result.with_expressions(_without_paths)
            is_in_strings = _mentions(rest, name) or _mentions(rest, step.to)
            if is_in_strings or step.scene != scene or not re.fullmatch(_NAME, step.to):
                return unfollowed
            result = _following(result, step)
        elif isinstance(step, SymbolRename) and _mentions(result, step.name):
            followed = _with_member_renamed(result, step)
            is_muddled = _mentions(followed, step.name) or _mentions(result, step.to)
            if is_muddled or not _is_unmistakable(step, steps, graph, engine_names):
                return unfollowed
            result = followed
    return result


def names_left_behind(scenario: Scenario, steps: Sequence[BaseOperation]) -> list[str]:
    """The nodes that the steps rename or move, and that the scenario mentions."""
    return [name for step in steps if isinstance(step, NodeRelocation) and (name := _node_in(scenario, step))]


def _node_in(scenario: Scenario, step: NodeRelocation) -> str:
    name = posixpath.basename(step.node)
    return name if _mentions(scenario, name) else ""


def _with_move(value: Any, step: FileMove) -> Any:
    if isinstance(value, dict):
        return {key: _with_move(each, step) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_move(each, step) for each in value]
    return with_path_moved(value, step.path, step.to) if isinstance(value, str) else value


def _with_member_renamed(scenario: Scenario, step: SymbolRename) -> Scenario:
    word = re.compile(rf"{_PATH_OR_STRING.pattern}|(?<![\w%])(?P<member>{re.escape(step.name)})(?!\w)")
    return scenario.with_expressions(
        lambda text: word.sub(lambda found: step.to if found["member"] else found[0], text)
    )


def _is_unmistakable(
    step: SymbolRename, steps: Sequence[BaseOperation], graph: ProjectGraph, engine_names: Collection[str]
) -> bool:
    """A scenario's values have no types. If nothing else has both names, a wrong guess fails when played."""
    names = [name for each in steps if isinstance(each, SymbolRename) for name in (each.name, each.to)]
    if names.count(step.name) > 1 or names.count(step.to) > 1:
        return False  # The graph does not know the names in between.
    files = [path for path in graph.files() if path.endswith(_HOLDING_NAMES)]

    def has_other_meaning(name: str, own: int) -> bool:
        declared = re.compile(rf"\b(?:var|const|func|signal|enum|class)\s+{name}\b")
        as_key = re.compile(rf"""[{{,]\s*{name}\s*=(?!=)|["']{name}\\?["']""")
        texts = {path: text for path in files if name in (text := graph.text(path) or "")}
        return (
            name in engine_names
            or sum(len(declared.findall(text)) for text in texts.values()) > own
            or any(path.endswith(".cs") or as_key.search(text) for path, text in texts.items())
        )

    return not (has_other_meaning(step.to, 0) and has_other_meaning(step.name, 1))


def _following(scenario: Scenario, step: NodeRename) -> Scenario:
    def follow(found: re.Match[str]) -> str:
        old = (found["path"] or "").strip('"')
        if not f"{old}/".startswith(f"{step.node}/"):
            return found[0]
        new = posixpath.join(posixpath.dirname(step.node), step.to) + old.removeprefix(step.node)
        is_plain = all(name.isidentifier() and name.isascii() for name in new.split("/"))
        return f"${new}" if is_plain else f'$"{new}"'

    return scenario.with_expressions(lambda text: _PATH_OR_STRING.sub(follow, text))


def _without_paths(text: str) -> str:
    return _PATH_OR_STRING.sub(lambda found: "$" if found["path"] else found[0], text)


def _mentions(scenario: Scenario, name: str) -> bool:
    pointed_at = [str(step.click or step.mouse or "") for step in scenario.steps]
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return name != "." and any(map(word.search, [*scenario.expressions, *pointed_at]))
