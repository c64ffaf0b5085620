"""Takes the server out of the agents' files again."""

import contextlib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from idpcs.formats.jsonc import read_jsonc, remove_member
from idpcs.interfaces.mcp.configuring import (
    ARGUMENTS,
    NAME,
    PROGRAMS,
    Program,
    all_but_ours,
    entry_in,
    with_entry,
)
from idpcs.system.files import read_or_none, replace_file
from idpcs.system.project import Project


def remove_entries(project: Project) -> list[str]:
    """Returns the lines to tell the user. Above the project, only an entry for this project is ours."""
    removed, left = [], []
    for folder in (project.root, *project.root.parents):
        is_inside = folder == project.root
        wanted = ARGUMENTS if is_inside else [*ARGUMENTS, str(project.root)]
        for program in PROGRAMS.values():
            name = program.file if is_inside else str(folder / program.file)
            try:
                removed += [name] * _remove(folder, program, wanted)
            except (ValueError, RecursionError, OSError) as error:
                left += [f"{name} is left as it is, and may still start IDPCS: {error}."] * is_inside
    return [f"The entry for agents is removed from {', '.join(removed)}."] * bool(removed) + left


def _remove(folder: Path, program: Program, arguments: list[str]) -> bool:
    """Raises ValueError, with the reason, for an entry that must stay."""
    file = folder / program.file
    if NAME.encode() not in (data := read_or_none(file) or b""):
        return False
    text = data.decode()
    document = tomllib.loads(text.removeprefix("\ufeff")) if program.is_toml else read_jsonc(text)
    if not (entry := entry_in(document, program.section)):
        return False
    if not isinstance(given := entry.get("args"), list) or given[: len(arguments)] != arguments:
        raise ValueError(f"`idpcs agents setup` did not write its {NAME} entry")
    if not file.resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"it is a link that leads out to {file.resolve()}")
    rest = _without_entry(text, program)
    if file.is_symlink() or rest != _without_entry(with_entry("", program, {"args": arguments}), program):
        replace_file(file.resolve(), rest.encode())
        return True
    file.unlink()  # It holds nothing but what was written for the entry.
    if file.parent != folder:
        with contextlib.suppress(OSError):
            file.parent.rmdir()
    return True


def _without_entry(text: str, program: Program) -> str:
    if not program.is_toml:
        return remove_member(text, (program.section, NAME))
    body, section = text.removeprefix("\ufeff"), program.section
    edited = _without_tables(body, section)
    if entry_in(tomllib.loads(edited), section):  # It is in an inline table.
        document: Any = tomlkit.parse(edited)
        del document[section][NAME]
        edited = document.as_string()
    if all_but_ours(edited, section) != all_but_ours(body, section):
        raise ValueError(f"removing from {section} would alter other settings")
    return text.removesuffix(body) + edited


def _without_tables(text: str, section: str) -> str:
    """By statements, since tomlkit would drop the comments above the next table too."""
    kept: list[str] = []
    header = ""
    for statement, content in _statements(text):
        is_header = statement.lstrip().startswith("[")
        header = statement if is_header else header
        in_place = tomllib.loads(statement if is_header else header + statement) if content else {}
        servers = in_place.get(section)
        is_inline = not (is_header or header) and statement.partition("=")[0].strip(" \t\"'") == section
        if is_inline or not isinstance(servers, dict) or NAME not in servers:
            kept.append(statement)
        elif is_header and kept and not kept[-1].strip():
            kept.pop()
    return "".join(kept)


def _statements(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line, or the lines of one value, with what it says on its own."""
    statement = ""
    for line in text.splitlines(keepends=True):
        statement += line
        try:
            content = tomllib.loads(statement)
        except tomllib.TOMLDecodeError:
            continue
        yield statement, content
        statement = ""
