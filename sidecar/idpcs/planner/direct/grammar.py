"""Splits a line into a command's parts, without looking at the project."""

import itertools
import re
from dataclasses import dataclass, field, replace
from typing import Self

from idpcs.planner.direct.chinese.forms import COMMANDS
from idpcs.planner.direct.chinese.rewording import readings

FORMS = (
    "set NODE.PROPERTY to VALUE",
    "set setting NAME to VALUE",
    "add TYPE|SCENE.tscn [named NAME] [to NODE] [at X, Y, Z]",
    "remove NODE",
    "duplicate NODE [as NAME]",
    "connect NODE.SIGNAL to NODE.METHOD",
    "attach SCRIPT.gd [to NODE]",
    "rename NODE|FILE|NODE.MEMBER to NAME",
    "rename action NAME to NAME",
    "move NODE under NODE",
    "move NODE to X, Y, Z",
    "move FILE|FOLDER to PATH",
    "delete FILE|FOLDER|NODE",
)
THIS = "this"

_QUOTED = r"""["“„][^"“”]*["“”]|(?<!\w)['‘][^'‘’]*['’]"""
WORD = rf"(?:{_QUOTED}|\S)++"

ENDINGS = ("everywhere", "anyway")
"""What a rename or a move does with uncertain uses: it updates them, or leaves them."""
_ENDING = rf"(?: (?P<ending>{'|'.join(ENDINGS)}))?"
_POINT = r"(?P<value>\(?\s*[-+.\d]+(?:\s*,\s*[-+.\d]+){1,2}\s*\)?)"

_PATTERNS = [
    (verb, re.compile(pattern.replace(" ", r"\s+").replace("WORD", WORD), re.IGNORECASE | re.DOTALL))
    for verb, pattern in (
        ("setting", r"set setting (?P<subject>(?=\S*/)WORD) (?:to|=) (?P<value>.+)"),
        ("set", rf"set (?P<subject>(?:{_QUOTED}|[^\s=])++)\s*=\s*(?P<value>.+)"),
        ("set", r"set (?P<subject>WORD) to (?P<value>.+)"),
        (
            "add",
            rf"add (?P<subject>WORD)(?: named (?P<name>WORD))?(?: to (?P<target>WORD))?(?: at {_POINT})?",
        ),
        ("remove", r"remove (?P<subject>WORD)"),
        ("duplicate", r"duplicate (?P<subject>WORD)(?: as (?P<name>WORD))?"),
        ("connect", r"connect (?P<subject>WORD) to (?P<target>WORD)"),
        ("attach", r"attach (?P<subject>WORD)(?: to (?P<target>WORD))?"),
        ("action", rf"rename action (?P<subject>WORD) to (?P<target>WORD){_ENDING}"),
        ("rename", rf"rename (?P<subject>WORD) to (?P<target>WORD){_ENDING}"),
        ("reparent", rf"move (?P<subject>WORD) under (?P<target>WORD){_ENDING}"),
        ("place", rf"move (?P<subject>WORD) to {_POINT}"),
        ("move", rf"move (?P<subject>WORD) to (?P<target>WORD){_ENDING}"),
        ("delete", r"delete (?P<subject>WORD)"),
    )
]
_SPELLINGS = {"setting": "set setting", "action": "rename action", "reparent": "move"}
_IN_MODEL = r"(?i:glb|gltf|fbx|dae|blend):"
_MEMBER = re.compile(
    rf"(?P<node>.*?\.(?:tscn(?::[^.]*)?|{_IN_MODEL}[^.]*)|[^.]*)\.(?P<member>(?!tscn\b|{_IN_MODEL}).*)",
    re.DOTALL,
)
_NODE_OF_MODEL = re.compile(rf".+?\.{_IN_MODEL}")


@dataclass(frozen=True)
class Command:
    """Names have lost their quotes. The value is as typed. A part that was left out is empty."""

    verb: str
    subject: str
    name: str = ""
    target: str = ""
    value: str = ""
    ending: str = ""
    is_wordy: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        words = [_SPELLINGS.get(self.verb, self.verb), quote(self.subject)]
        if self.name:
            words += ["named" if self.verb == "add" else "as", quote(self.name)]
        if self.target:
            words += ["under" if self.verb == "reparent" else "to", quote(self.target)]
        if self.value:
            words += ["at" if self.verb == "add" else "to", self.value]
        return " ".join(filter(None, [*words, self.ending]))

    def with_subject(self, subject: str) -> Self:
        return replace(self, subject=subject)

    def with_target(self, target: str) -> Self:
        return replace(self, target=target)


def parse_command(text: str) -> Command | None:
    """None for free text."""
    for (line, is_wordy), (verb, pattern) in itertools.product(readings(text, COMMANDS), _PATTERNS):
        if match := pattern.fullmatch(line):
            parts = match.groupdict("")
            value = parts.pop("value", "")
            names = {part: unquote(word) for part, word in parts.items()}
            # Empty quotes would otherwise read as a part left out, which means the selection.
            is_whole = all(names[part] for part, word in parts.items() if word)
            if verb == "place":
                return Command("set", f"{names['subject']}.position", value=value) if is_whole else None
            return Command(verb, value=value, is_wordy=is_wordy, **names) if is_whole else None
    return None


def split_member(word: str) -> tuple[str, str]:
    """Splits NODE.MEMBER. Node names hold no dots, but file names do. Without a node, that part is empty."""
    match = _MEMBER.fullmatch(word)
    return (match["node"], match["member"]) if match else ("", word)


def model_of(word: str) -> str:
    """The file of MODEL.glb:NODE. Empty for any other word."""
    found = _NODE_OF_MODEL.match(word)
    return found[0].removesuffix(":") if found else ""


def unquote(word: str) -> str:
    return re.sub(_QUOTED, lambda quoted: quoted[0][1:-1], word)


def quote(name: str) -> str:
    """The word that reads back as `name`."""
    if not re.search(r"[\s'‘’]", name):
        return name
    node, member = split_member(name)
    return f'"{node}".{member}' if node and re.fullmatch(r"[\w/.]*", member) else f'"{name}"'
