"""Takes chance and the wall clock out of a game's scripts, for one run.

The edited scripts go into a pack that the game loads over the project, so no file changes and lines stay put.
"""

import re
import zipfile
from pathlib import Path

_STAND_IN = b'Engine.get_meta(&"idpcs_chance")'
_REPLACEMENTS = {
    # Generators are seeded already, so drawing a number is all that is left to do.
    b"randomize()": b"randi()",
    b"RandomNumberGenerator.new()": b"(%s.generator() as RandomNumberGenerator)" % _STAND_IN,
    b"Time.get_ticks_msec()": b"int(%s.microseconds() / 1000)" % _STAND_IN,
    b"Time.get_ticks_usec()": b"int(%s.microseconds())" % _STAND_IN,
    # A game that reads its command line would trip over ours.
    b"OS.get_cmdline_args()": b"PackedStringArray()",
}
_COMMENT_OR_STRING = rb'''#.*|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
_OWN_RANDOMIZE = re.compile(rb"\bfunc\s+randomize\b")


def steady_pack(project: Path, folder: Path) -> str:
    """Writes the pack into `folder` and returns its path, or nothing if no script needs it."""
    pack = folder / "steady.zip"
    scripts = {
        file: file.read_bytes()
        for file in project.rglob("*.gd")
        if file.is_file() and file.resolve().is_relative_to(project.resolve())
    }
    is_ambiguous = any(map(_OWN_RANDOMIZE.search, scripts.values()))
    edited = {
        file: steady
        for file, text in scripts.items()
        if (steady := without_chance(text, project_has_randomize=is_ambiguous)) != text
    }
    if edited:
        with zipfile.ZipFile(pack, "w") as archive:
            for file, text in edited.items():
                archive.writestr(file.relative_to(project).as_posix(), text)
    return str(pack) if edited else ""


def without_chance(script: bytes, *, project_has_randomize: bool = False) -> bytes:
    calls = [call for call in _REPLACEMENTS if call in script]
    if project_has_randomize:
        calls = [call for call in calls if call != b"randomize()"]
    if not calls:
        return script
    pattern = rb"%s|\b(?:%s)" % (_COMMENT_OR_STRING, b"|".join(map(re.escape, calls)))
    return re.sub(pattern, lambda found: _REPLACEMENTS.get(found[0], found[0]), script)
