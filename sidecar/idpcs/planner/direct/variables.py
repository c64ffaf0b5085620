"""Sets a script's constant or unexported variable, by editing the literal that initialises it."""

import json
import re

from pydantic import JsonValue

from idpcs.adapters.godot.refactor.scripts import with_bases
from idpcs.formats.gdscript import Variable
from idpcs.graph.project_graph import ProjectGraph
from idpcs.operations.base import short
from idpcs.operations.files import FileEdit
from idpcs.planner.direct.errors import MayBeProseError
from idpcs.planner.direct.values import NUMBER, components, read_property, read_value, with_component
from idpcs.records.errors import InputError
from idpcs.records.reflection import PropertyInfo
from idpcs.system.project import Project

_STRING = r"""[&^]?(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_TUPLE = rf"(?:Vector[234]i?|Rect2i?|Color)\(\s*{NUMBER}(?:\s*,\s*{NUMBER})+\s*\)"
_LITERAL = re.compile(rf"{NUMBER}|true|false|{_STRING}|{_TUPLE}")


def variables_of(script: str | None, graph: ProjectGraph) -> dict[str, tuple[str, Variable]]:
    """Each with the file that declares it, which may be a script that this one extends."""
    found: dict[str, tuple[str, Variable]] = {}
    for path in with_bases(script, graph):
        if path.endswith(".gd") and (outline := graph.outline(path)):
            for name, variable in (outline.constants | outline.variables).items():
                found.setdefault(name, (path, variable))
    return found


def edit_variable(script: str, variable: Variable, axis: str, text: str, project: Project) -> FileEdit:
    name, present = variable.name, variable.initialiser or ""
    source = (project.read(script) or b"").decode(errors="replace")
    start, end = variable.span or (0, 0)
    if not _LITERAL.fullmatch(present) or source[start:end] != present:
        raise MayBeProseError(
            f"{name} is not an exported property, and {short(script)}:{variable.line} does not give it a "
            "plain number, text or vector that could be replaced.",
            file=script,
            line=variable.line,
        )
    info = PropertyInfo(name=name, type=_type_of(present, variable.type), value=present)
    value = with_component(info, axis, text) if axis else read_property(text, info)
    is_typed = bool(variable.type or re.search(r":\s*=\s*$", source[:start]))
    literal = _write_literal(value, info, is_typed=is_typed)
    if literal is None:
        raise InputError(f"{name} takes a value of type {info.type}, and `{text}` is not one.")
    before, after = _unique_context(source, start, end)
    return FileEdit(path=script, old=before + present + after, new=before + literal + after)


def _unique_context(source: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the line, and more lines only if the same text occurs elsewhere."""
    above, below = source[:start].split("\n"), source[end:].split("\n")
    reach = 1
    while True:
        before, after = "\n".join(above[-reach:]), "\n".join(below[:reach]).removesuffix("\r")
        if source.count(before + source[start:end] + after) == 1:
            return before, after
        reach += 1


def _type_of(literal: str, declared: str | None) -> str:
    if literal.endswith(("'", '"')):
        return "String"
    if literal.endswith(")"):
        return literal.partition("(")[0]
    return "float" if declared == "float" else type(read_value(literal)).__name__


def _write_literal(value: JsonValue, info: PropertyInfo, *, is_typed: bool) -> str | None:
    """None if the value does not fit the type."""
    if info.type == "String":
        return re.split("['\"]", info.value)[0] + json.dumps(value, ensure_ascii=False)
    if info.type == "bool":
        return json.dumps(value) if isinstance(value, bool) else None
    if info.type in ("int", "float"):
        if not _is_number(value, whole=info.type == "int" and is_typed):
            return None
        # As an int, the value would turn the script's divisions into integer ones.
        return repr(float(str(value))) if info.type == "float" else str(value)
    if isinstance(value, str) and value.startswith(f"{info.type}("):
        value = components(value)
    sizes = (3, 4) if info.type == "Color" else (len(components(info.value) or []),)
    if not isinstance(value, list) or len(value) not in sizes:
        return None
    if not all(_is_number(part, whole=info.type.endswith("i")) for part in value):
        return None
    return f"{info.type}({', '.join(map(str, value))})"


def _is_number(value: JsonValue, *, whole: bool) -> bool:
    return type(value) is int or (type(value) is float and not whole)
