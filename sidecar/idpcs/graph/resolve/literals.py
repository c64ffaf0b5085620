"""Tells when a value that is written out can never be given to a declared type."""

import re

from idpcs.formats.gdscript_lexer import end_of_brackets

# The types of one family convert into each other.
_FAMILIES = (
    ("int", "float", "bool"),
    ("String", "StringName", "NodePath"),
    ("Vector2", "Vector2i"),
    ("Vector3", "Vector3i"),
    ("Vector4", "Vector4i"),
    ("Rect2", "Rect2i"),
    ("Color",),
    ("Dictionary",),
    ("Array",),
)
_FAMILY_OF = {name: family[0] for family in _FAMILIES for name in family}
_LITERAL = re.compile(r'(?P<String>[&^]?"++)|(?P<int>-?\d[\w.]*+|true\b|false\b)|(?P<made>\w*+)(?=[(\[{])')
_END = re.compile(r"[ \t]*+(?:[\r\n;,)]|\Z)")
_BRACKETS = {"[": "Array", "{": "Dictionary"}


def misfit(code: str, at: int, declared: str, *, is_object: bool) -> bool:
    """Whether the whole expression here is a literal of another family. `declared` may be any type's name."""
    found = _LITERAL.match(code, at)
    if not found:
        return False
    given, end = found.lastgroup, found.end()
    if given == "made":
        is_constructor = found["made"] and code[end] == "("
        given = found["made"] if is_constructor else None if found["made"] else _BRACKETS.get(code[end])
        end = end_of_brackets(code, end)
    family = _FAMILY_OF.get(given or "")
    if not family or not _END.match(code, end):
        return False
    wanted = _FAMILY_OF.get(declared.partition("[")[0])
    if wanted == "Color":
        return family not in ("Color", "String", "int")
    return is_object or (wanted is not None and wanted != family)
