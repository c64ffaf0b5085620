"""Runs the project on the stage, in processes of its own, and reports what the engine complained of."""

import shutil
from dataclasses import dataclass, field
from typing import Literal

from idpcs.adapters.godot.process import GodotProcess, Message, SilenceError
from idpcs.adapters.godot.stage import Stage
from idpcs.records.errors import EngineError

FRAMES = 180
FRAMES_PER_SECOND = 60
SILENCE_SECONDS = 30

Ending = Literal["finished", "quit", "no_main_scene", "hang", "crash"]


@dataclass
class Run:
    ending: Ending = "finished"
    reports: list[Message] = field(default_factory=list)
    """Each has a `level`, the engine's `errors`, and the `faults` of the `file` that was loaded."""
    frames: int = 0
    loaded: set[str] = field(default_factory=set)
    """The files that loaded or compiled."""
    last_file: str | None = None
    output: str = ""


def play(stage: Stage) -> Run:
    """Plays the main scene with no input."""
    return _probe(stage, "game-home", {"frames": FRAMES})


def load_files(stage: Stage, files: list[str]) -> Run:
    """Loads each file with only the autoloads running, so that it works however the game itself fares."""
    return _probe(stage, "check-home", {"files": files}) if files else Run()


def _probe(stage: Stage, home_name: str, job: Message) -> Run:
    home = stage.folder / home_name
    shutil.rmtree(home, ignore_errors=True)  # Every run starts with no saves.
    arguments = ["--fixed-fps", str(FRAMES_PER_SECOND)]
    process = GodotProcess(stage.engine(), stage.folder, home, "probe/probe.gd", arguments)
    run = Run()
    unusable = set()
    try:
        process.send(job)
        while "ending" not in (message := process.receive(SILENCE_SECONDS, stage.cancellation)):
            stage.cancellation.check()
            if "checking" in message:
                run.last_file = message["checking"]
            elif "unusable" in message:
                unusable.add(message["unusable"])
            else:
                run.frames = message["frames"]
                run.reports.append(message | {"file": run.last_file})
        run.ending = message["ending"]
    except SilenceError:
        run.ending = "hang"
    except EngineError:
        run.ending = "crash"
    finally:
        process.close()
    run.loaded = {report["file"] for report in run.reports} - {None} - unusable
    run.output = process.output
    return run
