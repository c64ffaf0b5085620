"""C# scripts: their classes and members, and the paths in their strings."""

import re

from idpcs.graph.facts import Facts
from idpcs.graph.model import Element, Kind, part_id
from idpcs.graph.sources.texts import decoded, mentions, numbered

_COMMENT_OR_STRING = re.compile(
    r'''//[^\n]*|/\*[\s\S]*?\*/|"""[\s\S]*?"""|@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+\''''
)
_DECLARATION = re.compile(
    r"(?P<is_global>\bGlobalClass\b)"
    r"|\b(?:class|struct|interface|record(?: +(?:class|struct))?) +(?!where\b)(?P<type>\w+)"
    r"|\bdelegate +void +(?P<signal>\w+)EventHandler\b"
    r"|\b(?:public|private|protected|internal|static|override|void)\b"
    r"(?![^\n(]*\b(?:class|struct|record|delegate)\b)[\w <>\[\],.?]*? (?P<function>\w+)(?:<[\w, ]+>)? *\("
    r"|(?P<brace>[{}])"
)


def read_csharp(data: bytes, path: str) -> Facts:
    text = decoded(data)
    without_comments = _COMMENT_OR_STRING.sub(lambda at: _blank(at) if at[0][0] == "/" else at[0], text)
    facts = Facts(kind=Kind.SCRIPT, links=mentions(without_comments, path))
    facts.words = frozenset(re.findall(r"\w+", without_comments))
    parts: dict[str, Element] = {}
    owners: list[str | None] = [None]
    opening, is_global = None, False
    for line, found in numbered(_DECLARATION, _COMMENT_OR_STRING.sub(_blank, text)):
        if found["is_global"]:
            is_global = True
        elif found["brace"] == "{":
            owners.append(opening or owners[-1])
            opening = None
        elif found["brace"]:
            owners = owners[:-1] or [None]
        else:
            kind = Kind.CLASS if found["type"] else Kind.SIGNAL if found["signal"] else Kind.FUNCTION
            name = found["type"] or found["signal"] or found["function"]
            part = part_id(path, kind, name)
            parts.setdefault(part, Element(part, kind, name, path, line, owners[-1]))
            if kind is Kind.CLASS:
                facts.classes += [name] * is_global
                opening, is_global = part, False
    facts.parts = list(parts.values())
    return facts


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") or " "
