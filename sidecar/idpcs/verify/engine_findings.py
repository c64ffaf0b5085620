"""Turns what the engine said during a run into findings."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from idpcs.adapters.godot.game import SILENCE_SECONDS, Ending, Run
from idpcs.formats.scene_text import SceneText
from idpcs.records.errors import InputError
from idpcs.records.evidence import Finding, Level

Reader = Callable[[str], bytes | None]

_PLACED = re.compile(r"(res://.+?):(\d+) - (.+)", re.DOTALL)
_COMPILER = ("Parse Error", "Compile Error")
# These follow from another error, and only matter when that one was not seen.
_CONSEQUENCE = re.compile(
    r"Failed to load script|Failed to compile depended scripts|Failed loading resource"
    r"|Shader compilation failed|Failed to instantiate an autoload|There is no main scene"
)
# Ids, addresses, times and counts differ from run to run.
_NUMBERS = re.compile(r"0x[0-9a-f]+|-?\d+")

ENDINGS: dict[Ending, str] = {
    "quit": "The game quits by itself after {frames} frame(s).",
    "no_main_scene": "There is no main scene that can be started.",
    "hang": f"The game hangs: it made no progress for {SILENCE_SECONDS} seconds.",
    "crash": "The game crashes or is ended.",
}


def findings_of(runs: list[Run], read: Reader) -> list[Finding]:
    findings = []
    for run in runs:
        for report in run.reports:
            # With no main scene the autoloads may well fail, and the game's own run judges them.
            is_judged = report["level"] != "autoloads"
            errors = (
                _from_error(error, report["level"] if is_judged else "runtime") for error in report["errors"]
            )
            findings += [finding for finding in errors if is_judged or finding.level == "syntax"]
            findings += [_from_fault(fault, report["file"], read) for fault in report["faults"]]
        if run.ending != "finished":
            message = ENDINGS[run.ending].format(frames=run.frames)
            findings.append(Finding(level="runtime", message=message, file=run.last_file))
    return distinct(findings)


def distinct(findings: list[Finding]) -> list[Finding]:
    return list({(finding.line, _key(finding)): finding for finding in findings}.values())


def only_new(findings: list[Finding], earlier: list[Finding]) -> list[Finding]:
    """Lines move when a file is edited, so findings are matched by file and message, and counted."""
    unchanged = {(_key(finding), finding.line) for finding in earlier}
    remaining = Counter(map(_key, earlier))
    new = []
    for finding in sorted(findings, key=lambda finding: (_key(finding), finding.line) not in unchanged):
        remaining[_key(finding)] -= 1
        if remaining[_key(finding)] < 0:
            new.append(finding)
    causes = [finding for finding in new if not _CONSEQUENCE.search(finding.message)]
    return sorted(causes or new, key=lambda finding: ("syntax", "structure", "runtime").index(finding.level))


def _key(finding: Finding) -> tuple[str | None, str]:
    return finding.file, _NUMBERS.sub("", finding.message)


def _from_error(error: dict[str, Any], level: Level) -> Finding:
    file, line, message = error["file"], error["line"], error["message"].strip()
    if placed := _PLACED.fullmatch(message):
        file, line, message, level = placed[1], int(placed[2]), placed[3], "structure"
    elif error["in_shader"] or message.startswith(_COMPILER):
        level = "syntax"
    # A built-in script's lines are not those of its scene's file.
    scene, built_in, _ = file.partition("::")
    return Finding(level=level, message=message, file=scene or None, line=None if built_in else line or None)


def _from_fault(fault: dict[str, str], scene: str, read: Reader) -> Finding:
    try:
        line = _line_of(fault, SceneText(read(scene) or b"", scene))
    except InputError:
        line = None  # A binary scene has no lines.
    return Finding(level="structure", message=fault["message"], file=scene, line=line)


def _line_of(fault: dict[str, str], scene: SceneText) -> int | None:
    if "signal" in fault:
        ends = fault["node"], fault["signal"]
        section = next(
            (each for key, each in scene.connections.items() if (key.source, key.signal) == ends), None
        )
    else:
        section = scene.nodes.get(fault["node"])
    return section.line if section else None
