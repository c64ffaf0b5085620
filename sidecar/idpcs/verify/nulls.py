"""Variables that are used though nothing can have given them an object."""

import re
from collections.abc import Iterator

from idpcs.graph.engine_classes import ClassData
from idpcs.records.evidence import Finding
from idpcs.verify.state import State

_EMPTY = re.compile(
    r"^(?P<indent>[ \t]*)(?:@onready )?var (?P<name>\w+)[ \t]*(?::[ \t]*(?P<type>\w*))?[ \t]*"
    r'(?:=[ \t]*(?:null|get_node_or_null\(\^?(?P<node>"+)\)))?[ \t]*$',
    re.MULTILINE,
)


def certain_nulls(state: State, paths: set[str], classes: ClassData) -> Iterator[Finding]:
    """Locals that start as null, and of which every mention takes a member: none sets or tests them."""
    for path in sorted(each for each in paths & state.files if each.endswith(".gd")):
        script = state.script(path)
        for function in (each for each in script.declarations if each.keyword == "func"):
            for found in _EMPTY.finditer(script.code, function.start, function.end):
                if _starts_null(state, path, found, classes):
                    yield from _blind_uses(state, path, found["name"], found.end(), function.end)


def no_longer_set(before: State, after: State, changed: set[str], classes: ClassData) -> Iterator[Finding]:
    """Members whose script used to set them, and that nothing sets now."""
    for path in sorted(each for each in changed & before.files & after.files if each.endswith(".gd")):
        script = after.script(path)
        for found in _EMPTY.finditer(script.code):
            name = found["name"]
            sets = re.compile(rf'\b{name}\b(?:[ \t]*:[ \t\w]*)?[ \t]*=(?!=|\s*null)|"{name}"')
            if (
                found["indent"]
                or not sets.search(before.text(path))
                or not _starts_null(after, path, found, classes)
            ):
                continue
            is_export = script.code[: found.start()].rstrip().rpartition("\n")[2].strip() == "@export"
            holders = after.mentioning(name, ".gd", ".cs", ".tscn", ".tres")
            if not is_export and not any(sets.search(after.text(each)) for each in holders):
                yield from _blind_uses(after, path, name, found.end(), len(script.code))


def _starts_null(state: State, path: str, found: re.Match[str], classes: ClassData) -> bool:
    if found["node"]:
        name = state.text(path)[slice(*found.span("node"))].strip("\"'")
        mentions = sum(state.text(each).count(name) for each in state.mentioning(name, ".gd", ".cs", ".tscn"))
        models = filter(None, map(state.graph.facts, state.named(".glb", ".gltf", ".scn")))
        is_in_a_model = any(node.name == name for facts in models for node in facts.nodes)
        is_named_by_code = ".name = " in state.text(path)
        return (
            name.isidentifier()
            and mentions == 1
            and not (name in classes.bases or is_in_a_model or is_named_by_code)
        )
    kind = found["type"]
    return not kind or kind in classes.bases or bool(state.graph.script_of_class(kind))


def _blind_uses(state: State, path: str, name: str, start: int, end: int) -> Iterator[Finding]:
    script = state.script(path)
    mentions = list(re.compile(rf"(?<![\w.$%/]){name}\b(\.)?").finditer(script.code, start, end))
    if mentions and all(each[1] for each in mentions) and f"self.{name}" not in script.code:
        line = script.line_at(mentions[0].start())
        yield Finding(level="structure", file=path, line=line, message=f"{name} is always null here.")
