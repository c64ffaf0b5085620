"""Runs the game on the stage, in a process of its own, and reports what the engine complained of."""

import shutil
from dataclasses import dataclass, field

from idpcs.adapters.godot.process import GodotProcess, Message, SilenceError
from idpcs.adapters.godot.stage import Stage
from idpcs.records.errors import EngineError

FRAMES = 180
FRAMES_PER_SECOND = 60
SILENCE_SECONDS = 30


@dataclass
class GameRun:
    reports: list[Message] = field(default_factory=list)
    """Each has a `level`, the engine's `errors`, and the `faults` of the `file` that was loaded."""
    unusable: list[str] = field(default_factory=list)
    """Files that did not load or compile."""
    frames: int = 0
    cut_short: str = ""
    """Why the run did not reach its end."""
    last_file: str | None = None
    output: str = ""


def run_game(stage: Stage, files: list[str]) -> GameRun:
    """Plays the main scene with no input, then loads each of `files`. Every run starts with no saves."""
    home = stage.folder / "game-home"
    shutil.rmtree(home, ignore_errors=True)
    arguments = ["--fixed-fps", str(FRAMES_PER_SECOND)]
    process = GodotProcess(stage.engine(), stage.folder, home, "probe/probe.gd", arguments)
    run = GameRun()
    try:
        process.send({"frames": FRAMES, "files": files})
        while "done" not in (message := process.receive(SILENCE_SECONDS, stage.cancellation)):
            stage.cancellation.check()
            if "checking" in message:
                run.last_file = message["checking"]
            elif "unusable" in message:
                run.unusable.append(message["unusable"])
            else:
                run.frames = message["frames"]
                run.reports.append(message | {"file": run.last_file})
    except SilenceError:
        run.cut_short = f"The game hangs: it made no progress for {SILENCE_SECONDS} seconds."
    except EngineError:
        run.cut_short = "The game crashes or is ended."
    finally:
        process.close()
    run.output = process.output
    return run
