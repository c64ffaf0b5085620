"""The translations, and the phrases that the two panels and the sidecar really use."""

import ast
import re
from pathlib import Path
from typing import get_args

from blender_addon.idpcs_blender.ui.phrases import read_catalogue
from idpcs.graph.model import Kind
from idpcs.records import errors
from idpcs.records.evidence import Level
from idpcs.records.intent import IntentType

ROOT = Path(__file__).parents[2]
ADDON = ROOT / "godot_addon/addons/idpcs"
EXTENSION = ROOT / "blender_addon/idpcs_blender"
LOCALE = ADDON / "locale"
CHINESE = ("zh_Hans", "zh_Hant")
TOOLTIP = "*"
# Both editors must agree on these. With no rewording, the text stays.
SIDECAR_SAYS = [
    (
        "en",
        "message",
        "Nothing was run. To allow it, pass --unsandboxed once.",
        "Nothing was run. To allow it, press the button below.",
    ),
    ("en", "message", "The policy allows L2.  Two.\n\n  set A to B ", None),
    (
        "zh_Hans",
        "message",
        "The policy allows L2. Odd. The game hangs.\nTry again.",
        "策略允许 L2。Odd. 游戏卡住了。\n请重试。",
    ),
    ("zh_Hans", "message", "It says “No. The game hangs. Yes”.", None),
    ("zh_Hans", "message", "{name} has no property $1\\.", "{name} 没有属性 $1\\。"),
    ("zh_Hans", "message", "The scenario expects $A.b, then c > 1", "测试剧本预期 $A.b，然后 c > 1"),
    ("zh_Hant", "message", "tests/walks.yaml passes", "tests/walks.yaml 通過"),
    ("zh_Hant", "message", "The ball passes", None),
    ("zh_Hans", "step", "Set the tile set of Map in a.tscn", None),
    (
        "zh_Hant",
        "step",
        'Set text to "Go on, to it", size to [1, 2] on the root in a.tscn',
        '設定 a.tscn 的根節點：text 設為 "Go on, to it"，size 設為 [1, 2]',
    ),
]

_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_TOKEN = re.compile(rf"#.*|(?P<mark>[&r]?)(?P<text>{_STRING})")
_SCENE_TEXT = re.compile(rf"^(?:[\w/]*text|accessibility_name) = ({_STRING})", re.MULTILINE)
_CAPITALISED = re.compile(r"[A-Z][a-z]|[A-Z] [a-z]")
# The domain, a menu item that the dock finds by name, and what is the same in every language.
_NOT_PHRASES = {"idpcs", "", "Project Settings", "res://story", *"12345"}
_MEASURES = (
    "frames",
    "scenes run",
    "scenes run alone",
    "tests passed",
    "tests failed",
    "old saves loaded",
    "frame time",
)


def catalogue(language, name):
    file = LOCALE / language / f"{name}.po"
    return read_catalogue(file) if file.exists() else {}


def in_language(language, phrase):
    return catalogue(language, "panels").get(("", phrase), phrase)


def _literals(file):
    """The strings of a GDScript file, each with its prefix."""
    tokens = _TOKEN.finditer(file.read_text(encoding="utf-8"))
    return [
        (each["mark"], ast.literal_eval(each["text"]))
        for each in tokens
        if each["text"] and each["mark"] != "r"
    ]


def dock_phrases():
    """Those that are marked, and any sentence that should have been."""
    found = {
        text
        for file in ADDON.glob("dock/**/*.gd")
        for mark, text in _literals(file)
        if mark or re.match(r"[A-Z][a-z]*( [A-Za-z%{]|…)", text)
    }
    for file in ADDON.glob("dock/**/*.tscn"):
        found.update(map(ast.literal_eval, _SCENE_TEXT.findall(file.read_text(encoding="utf-8"))))
    return {("", text) for text in found - _NOT_PHRASES}


def _strings(tree):
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings)
    return {node.value for node in constants if isinstance(node.value, str)}


def blender_phrases():
    texts, tips = set(), set()
    for file in EXTENSION.glob("ui/*.py"):
        tree = ast.parse(file.read_text(encoding="utf-8"))
        texts.update(filter(_CAPITALISED.match, _strings(tree)))
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "say":
                texts |= _strings(node.args[0]) if not isinstance(node.args[0], ast.Subscript) else set()
            elif isinstance(node, ast.keyword) and node.arg == "description":
                tips.add(node.value.value)
            elif isinstance(node, ast.keyword) and node.arg == "items":
                tips.update(item[2] for item in ast.literal_eval(node.value))
            elif (
                isinstance(node, ast.ClassDef)
                and "bl_idname" in ast.unparse(node)
                and ast.get_docstring(node)
            ):
                tips.add(ast.get_docstring(node))
    return {("", text) for text in texts - tips} | {(TOOLTIP, text) for text in tips}


def code_phrases():
    """The protocol's codes that the panels show as words. The manual lists the rules of health."""
    table = (
        (ROOT / "docs/graph.md").read_text(encoding="utf-8").partition("| Rule | Finds |")[2].split("\n\n")[0]
    )
    rules = [rule for row in table.splitlines()[2:] for rule in re.findall("`(.+?)`", row.split("|")[1])]
    codes = (*Kind, *get_args(IntentType), *rules, *_MEASURES)
    return {("", re.sub("[_-]", " ", code)) for code in codes} | {("level", each) for each in get_args(Level)}


def refusals(*patterns):
    """The sentences of the refusals that these files of the sidecar raise, with an X for each value."""
    files = (file for pattern in patterns for file in (ROOT / "sidecar/idpcs").glob(pattern))
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        error = isinstance(node, ast.Call) and getattr(errors, ast.unparse(node.func), None)
        if error and issubclass(error, errors.RefusedError | errors.SetupError):
            parts = getattr(node.args[0], "values", node.args[:1])
            text = "".join(part.value if isinstance(part, ast.Constant) else "X" for part in parts)
            sentences = re.split(r"(?<=\.) |\n|^X (?=[A-Z][a-z])", text)
            yield from (sentence for sentence in sentences if " " in sentence)


def sidecar_strings():
    """Those of all the code whose messages the panels show."""
    files = [*ROOT.glob("sidecar/idpcs/**/*.py"), *EXTENSION.glob("link/*.py")]
    texts = [
        text for file in files if "npc" not in file.parts for text in _strings(ast.parse(file.read_bytes()))
    ]
    return [*texts, *(text for file in ADDON.glob("link/*.gd") for _, text in _literals(file))]
