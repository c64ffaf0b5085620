"""Design documents in Markdown: each heading is a feature or a decision, and refers to the files it names."""

import posixpath
import re
from urllib.parse import unquote

from idpcs.formats.scene_text import absolute_path
from idpcs.graph.facts import Facts
from idpcs.graph.model import Edge, Element, Kind, Relation, part_id
from idpcs.graph.sources.texts import decoded
from idpcs.system.project import PROJECT_FILE, RES

BARE = "name:"
"""Starts the target of an edge that gives only a file's or a class's name. `joined` looks those up."""

_NOT_DESIGN = re.compile(
    r"^res://addons/|/(change(s|log)|licen[sc]e|copying|credits|authors|contributing|code.of.conduct)[^/]*$",
    re.IGNORECASE,
)
_DECISION = re.compile(r"(?<![a-z])(adrs?|decisions?|decided)(?![a-z])|[決决][策定]", re.IGNORECASE)
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_REFERENCE = re.compile(
    r"\w++://(?<!res://)[^\s)`]*+"
    r"|`([^`\n]++)`|\]\(<?([^)>#\n]++)|((?:res://)?(?<![A-Za-z0-9_./-])[A-Za-z0-9_./-]++(?<=[\w.]))"
)


def read_markdown(data: bytes, path: str) -> Facts:
    facts = Facts(kind=Kind.DOCUMENT)
    if _NOT_DESIGN.search(path):
        return facts
    above: list[tuple[int, Element]] = []
    taken = set()
    is_code = False
    lines = decoded(data).split("\n")
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        if not is_code and (heading := _heading(line, following)):
            level, title = heading
            above = [each for each in above if each[0] < level]
            parent = above[-1][1] if above else None
            is_decision = _DECISION.search(f"{path} {title}") or (parent and parent.kind is Kind.DECISION)
            kind = Kind.DECISION if is_decision else Kind.FEATURE
            part = part_id(path, kind, f"{title} ({number})" if title in taken else title)
            taken.add(title)
            facts.parts.append(Element(part, kind, title, path, number, parent.id if parent else None))
            above.append((level, facts.parts[-1]))
        source = above[-1][1].id if above else path
        facts.edges += [
            Edge(source, each, Relation.REFERENCES, path, number) for each in _targets(line, path)
        ]
    return facts


def _heading(line: str, following: str) -> tuple[int, str] | None:
    if (found := _HEADING.match(line)) and (title := found[2].strip(" \t#*")):
        return len(found[1]), title
    if line[:1].isalnum() and ":" not in line and _UNDERLINE.fullmatch(following.rstrip()):
        return 1 if following[0] == "=" else 2, line.strip()
    return None


def _targets(line: str, path: str) -> list[str]:
    """All that a name may mean. The graph drops those that don't exist."""
    targets = []
    for code, address, word in _REFERENCE.findall(line) if "." in line or "`" in line else ():
        name = (code or unquote(address) or word).strip().rstrip(".")
        if "://" in name:
            targets += [absolute_path(name, path)] * name.startswith(RES)
        elif "/" in name or address:
            targets += [absolute_path(name.lstrip("/"), each) for each in (path, PROJECT_FILE)]
        elif posixpath.splitext(name)[1] or (code and name.isidentifier()):
            targets.append(BARE + name)
    return list(dict.fromkeys(targets))
