"""The first message to a model. It aims to hold all that a small task needs."""

import contextlib
import json
import re

from idpcs.formats.project_settings import read_settings
from idpcs.ledger.shared import IntentRecord
from idpcs.ledger.standing import Ledger
from idpcs.operations.plan import Plan
from idpcs.planner.descriptions import describe_file, describe_scene, tagged, within
from idpcs.planner.input_actions import action_lines
from idpcs.planner.prompts import prompt
from idpcs.planner.relevance import MOST_FILES, likely_files
from idpcs.planner.visible_files import listed_files
from idpcs.planner.workbench import Workbench
from idpcs.records.errors import InputError
from idpcs.records.intent import Intent
from idpcs.system.project import PROJECT_FILE

# In characters.
SETTINGS_SIZE = 3_000
ACTIONS_SIZE = 3_000
LISTING_SIZE = 6_000
CONTENTS_SIZE = 24_000
INTENTS_SIZE = 12_000

_STATEMENT_SIZE = 600
_BEST_FILE_SIZE = 16_000
_OTHER_FILE_SIZE = 8_000
_SMALL_PROJECT_SIZE = 12_000
_SHOWN_SETTINGS = re.compile(
    r"application/(config/(name|features)|run/main_scene)$|(autoload|display|global_group|layer_names|physics)/"
)
# Project text must not pass for the developer's own words.
_DEVELOPERS_TAG = re.compile(r"<(?=/?(intent|comment)\b)", re.IGNORECASE)
_ASSETS_A_FOLDER = 6
_AUTHORED = (".gd", ".tscn", ".tres", ".gdshader", ".cs")


def write_briefing(intent: Intent, bench: Workbench, previous: Plan | None) -> str:
    """The request comes last, where a model heeds it most."""
    parts = [write_overview(intent, bench, previous)]
    if intent.selection.scene:
        nodes = json.dumps(intent.selection.nodes, ensure_ascii=False)
        parts.append(tagged("selection", f"Open scene: {intent.selection.scene}\nSelected nodes: {nodes}"))
    if previous:
        steps = "\n".join(step.model_dump_json(exclude_none=True) for step in previous.steps)
        steps += "".join(f"\nCheck: {check.model_dump_json()}" for check in previous.checks)
        parts += [prompt("revision"), tagged("previous_plan", f"{previous.summary}\n{steps}".strip())]
    parts.append(tagged("intent", intent.statement))
    if intent.question:
        parts.append(tagged("your_question", _DEVELOPERS_TAG.sub("&lt;", intent.question)))
    parts += [tagged("comment", comment) for comment in intent.comments]
    return "\n\n".join(parts)


def write_overview(intent: Intent, bench: Workbench, previous: Plan | None) -> str:
    """The project, with the files that match the intent best."""
    parts = [tagged("settings", _settings(bench)), tagged("files", _listing(bench))]
    parts += _contents(*likely_files(intent, bench, previous), bench)
    if lines := [_in_force(record) for record in Ledger.of(bench.project).in_force.values()]:
        parts.append(tagged("intents_in_force", within(lines, INTENTS_SIZE, "the rehearsal checks them all")))
    return _DEVELOPERS_TAG.sub("&lt;", "\n\n".join(parts))


def _in_force(record: IntentRecord) -> str:
    checks = "; ".join(check.describe() for check in record.checks)
    statement = " ".join(record.statement.split())[:_STATEMENT_SIZE]
    return f"{record.id} ({record.type}): {statement}" + (f" [checked: {checks}]" if checks else "")


def _settings(bench: Workbench) -> str:
    settings = read_settings(bench.project.read(PROJECT_FILE) or b"")
    lines = [
        f"{name} = {_with_paths(raw, bench)}" for name, raw in settings.items() if _SHOWN_SETTINGS.match(name)
    ]
    actions = ["Input actions, beside the built-in ui_ ones:", *(action_lines(settings) or ["none"])]
    advice = f"read {PROJECT_FILE}"
    return f"{within(lines, SETTINGS_SIZE, advice)}\n{within(actions, ACTIONS_SIZE, advice)}"


def _with_paths(raw: str, bench: Workbench) -> str:
    return re.sub(r"uid://\w+", lambda uid: bench.graph.resolve(uid[0]) or uid[0], raw)


def _listing(bench: Workbench) -> str:
    """A line for each folder. A project too large for that gets counts for its upper folders."""
    paths = sorted(listed_files(bench), key=lambda path: "/addons/" in path)
    folders: dict[str, list[str]] = {}
    for path in paths:
        folder, _, name = path.rpartition("/")
        folders.setdefault(f"{folder}/", []).append(name)
    lines = [f"{folder}: {_names(names)}" for folder, names in folders.items()]
    if len("\n".join(lines)) > LISTING_SIZE:
        lines = [
            f"{folder}: {len(names)} files" for folder, names in folders.items() if folder.count("/") <= 5
        ]
        lines.insert(0, f"{len(paths)} files; use find_files for their names.")
    return within(lines, LISTING_SIZE, "use find_files")


def _names(names: list[str]) -> str:
    assets = [name for name in names if not name.endswith(_AUTHORED)]
    shown = [name for name in names if name.endswith(_AUTHORED)] + assets[:_ASSETS_A_FOLDER]
    return ", ".join(shown) + (f" and {len(names) - len(shown)} more" if len(shown) < len(names) else "")


def _contents(likely: list[str], others: list[str], bench: Workbench) -> list[str]:
    """A small project is shown whole. In any other, spare room stays empty."""
    if len(likely + others) <= MOST_FILES:
        whole = _described(likely + others, bench)
        if sum(map(len, whole)) <= _SMALL_PROJECT_SIZE:
            return whole
    return _described(likely, bench)


def _described(paths: list[str], bench: Workbench) -> list[str]:
    parts: list[str] = []
    room = CONTENTS_SIZE
    for path in paths[:MOST_FILES]:
        describe = describe_scene if path.endswith(".tscn") else describe_file
        with contextlib.suppress(InputError):
            part = describe(bench, path, _OTHER_FILE_SIZE if parts else _BEST_FILE_SIZE)
            if len(part) <= room:
                parts.append(part)
                room -= len(part)
    return parts
