"""What a run leaves behind, outside the project: its replay, pictures and telemetry."""

import json
import shutil
import tempfile
from pathlib import Path

from idpcs.operations.scenario import Scenario
from idpcs.records.base import now
from idpcs.system.files import replace_file
from idpcs.system.yaml_files import dump_record
from idpcs.verify.play.runner import IdleRuns, PlayResult
from idpcs.verify.play.shrinking import shrink
from idpcs.verify.play.venue import Venue
from idpcs.workflow.review import View

KEPT_RUNS = 100


def new_folder(parent: Path, most: int | None = KEPT_RUNS) -> Path:
    """Makes room by removing the oldest."""
    parent.mkdir(parents=True, exist_ok=True)
    for old in sorted(parent.iterdir(), reverse=True)[most - 1 :] if most else ():
        shutil.rmtree(old, ignore_errors=True)
    return Path(tempfile.mkdtemp(prefix=f"{now():%Y%m%d-%H%M%S}-", dir=parent))


def leave(folder: Path, venue: Venue, scenario: Scenario, result: PlayResult, idle: IdleRuns) -> View:
    """Stores the run, shrunk if it failed, and says how it went."""
    replay = shrink(venue, scenario, result.failures[0], idle) if result.failures else scenario
    replace_file(folder / "replay.yaml", dump_record(replay))
    if result.telemetry:
        replace_file(folder / "telemetry.json", json.dumps(result.telemetry, ensure_ascii=False).encode())
    for name, picture in result.pictures.items():
        replace_file(folder / f"{name}.png", picture)
    earlier = [f"The game has this error with no input too: {error.finding}" for error in result.earlier]
    return {
        "passed": result.passed,
        "message": result.message,
        "kind": result.failures[0].kind if result.failures else None,
        "frames": result.frames,
        "findings": [finding.model_dump() for finding in result.findings],
        "notes": [*result.notes, *earlier],
        "telemetry": result.telemetry,
        "pictures": [str(folder / f"{name}.png") for name in result.pictures],
        "replay": str(folder / "replay.yaml"),
        "replay_steps": len(replay.steps),
    }
