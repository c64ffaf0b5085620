"""Tells the agents' programs about the server, in their files in the project."""

import os
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from idpcs.formats.jsonc import read_jsonc, set_member
from idpcs.records.errors import InputError
from idpcs.system.files import read_or_none, replace_file
from idpcs.system.project import Project

NAME = "idpcs"
# -P keeps a project's own Python files off the import path.
ARGUMENTS = ["-P", "-m", "idpcs", "mcp", "--project"]
_CODEX_SECONDS = 600
# Some programs start a server with a bare environment, and it must find the same sidecar as the editor.
_FOLDER_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")


@dataclass(frozen=True)
class Program:
    title: str
    file: str
    section: str

    @property
    def is_toml(self) -> bool:
        return self.file.endswith(".toml")


PROGRAMS = {
    "claude": Program("Claude Code", ".mcp.json", "mcpServers"),
    "codex": Program("Codex", ".codex/config.toml", "mcp_servers"),
    "cursor": Program("Cursor", ".cursor/mcp.json", "mcpServers"),
    "vscode": Program("VS Code", ".vscode/mcp.json", "servers"),
}


def configure(
    project: Project, names: Sequence[str], *, read_only: bool = False, folder: Path | None = None
) -> list[dict[str, Any]]:
    """With no names, for all. Writes nothing unless every file can be read."""
    if unknown := [name for name in names if name not in PROGRAMS]:
        raise InputError(f"{unknown[0]} is not one of {', '.join(PROGRAMS)}.")
    arguments = [*ARGUMENTS, str(project.root), *["--read-only"] * read_only]
    entry = {"command": sys.executable, "args": arguments}
    edits = []
    for name in dict.fromkeys(names or PROGRAMS):
        program = PROGRAMS[name]
        file = ((folder or project.root) / program.file).resolve()
        if not file.is_relative_to((folder or project.root).resolve()):
            raise InputError(f"{program.file} is a link that leads out to {file}, so nothing was written.")
        before = read_or_none(file) or b""
        try:
            edits.append((program, file, before, with_entry(before.decode(), program, entry).encode()))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{file} cannot be read, so nothing was written: {error}", file=str(file)
            ) from error
    for _, file, before, after in edits:
        if after != before:
            replace_file(file, after)
    return [
        {"program": program.title, "file": str(file), "changed": after != before}
        for program, file, before, after in edits
    ]


def with_entry(text: str, program: Program, entry: dict[str, Any]) -> str:
    return (_in_toml if program.is_toml else _in_json)(text, program.section, entry)


def _in_json(text: str, section: str, entry: dict[str, Any]) -> str:
    """A member at a time, so that what the user added to our entry stays."""
    for name, value in ({"type": "stdio"} | entry).items():
        if entry_in(read_jsonc(text), section).get(name) != value:
            text = set_member(text, (section, NAME, name), value)
    for name, value in _missing_variables(entry_in(read_jsonc(text), section)).items():
        text = set_member(text, (section, NAME, "env", name), value)
    return text


def _in_toml(text: str, section: str, entry: dict[str, Any]) -> str:
    body = text.removeprefix("\ufeff")
    present = entry_in(tomllib.loads(body), section)
    # Codex gives up on a call after a minute, and a large project's first rehearsal takes longer.
    wanted = entry | {"tool_timeout_sec": present.get("tool_timeout_sec", _CODEX_SECONDS)}
    changed = {name: value for name, value in wanted.items() if present.get(name) != value}
    if not ((variables := _missing_variables(present)) or changed):
        return text
    plain = body.replace("\r\n", "\n")
    document = tomlkit.parse(plain)
    # Added in place after dotted keys, a new table would take in the keys that follow them.
    if not isinstance(document.get(section), InlineTable) and NAME not in document.get(section, {}):
        document = tomlkit.parse(plain + "\n" * bool(plain) + f"[{section}.{NAME}]\n")
    ours: Any = document.setdefault(section, {}).setdefault(NAME, {})
    ours.update(changed)
    if variables:
        ours.setdefault("env", tomlkit.inline_table()).update(variables)
    edited = document.as_string().replace("\n", "\r\n" if "\r\n" in body else "\n")
    if all_but_ours(edited, section) != all_but_ours(body, section):
        raise ValueError(f"adding to {section} would alter other settings")
    return text.removesuffix(body) + edited


def all_but_ours(text: str, section: str) -> dict[str, Any]:
    document = tomllib.loads(text)
    document.setdefault(section, {}).pop(NAME, None)
    return document


def _missing_variables(present: dict[str, Any]) -> dict[str, str]:
    if not isinstance(given := present.get("env", {}), dict):
        raise ValueError(f"the env of {NAME} must be a table of variables")
    return {
        name: os.environ[name] for name in _FOLDER_VARIABLES if os.environ.get(name) and name not in given
    }


def entry_in(document: Any, section: str) -> dict[str, Any]:
    for name in (section, NAME):
        document = document.get(name, {}) if isinstance(document, dict) else None
    if not isinstance(document, dict):
        raise ValueError(f"{section} and its {NAME} must be tables of settings")
    return document
