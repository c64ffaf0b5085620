"""The tools with which a model plays the game. A class's docstring and fields are what the model sees."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pydantic import Field

from idpcs.operations.scenario import Scenario, Step, starting_at
from idpcs.planner.stored_values import clipped
from idpcs.records.base import Record
from idpcs.records.errors import InputError, RefusedError, SetupError
from idpcs.system.yaml_files import load_record

_STATE_SIZE = 12_000
_MOST_STEPS = 50


class Console(Protocol):
    """One game at a time, of the project as it is. The workflow supplies it."""

    def start(self, start: Scenario) -> None: ...

    def step(self, steps: list[Step], watch: list[str], node: str, *, picture: bool) -> dict[str, Any]: ...

    def inspect_live(self, node: str, *, picture: bool) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Sight:
    text: str
    picture: bytes | None
    """Goes to the model in a `gateway.messages.picture_message`, after the answers to all its calls."""


class PlayTool(Record):
    def run(self, console: Console) -> Sight:
        """Raises InputError with a message for the model. The same call can give a new answer."""
        try:
            view = self._view(console)
        except (RefusedError, SetupError) as error:
            raise InputError(str(error)) from error
        picture = view.pop("picture")
        shown = {key: value for key, value in view.items() if key != "session" and value not in ("", [], {})}
        text = clipped(json.dumps(_rounded(shown), ensure_ascii=False), _STATE_SIZE)
        return Sight(text, Path(picture).read_bytes() if picture else None)

    def _view(self, console: Console) -> dict[str, Any]:
        raise NotImplementedError


class PlayStart(PlayTool):
    """Start the game as it is now, without your plan, to see how it looks or behaves. It stands still
    between your calls. You get its state and a picture."""

    scene: str = ""
    """Left out, the main scene."""

    def _view(self, console: Console) -> dict[str, Any]:
        console.start(starting_at(self.scene))
        return console.step([], [], "", picture=True)


class _Steps(Record):
    steps: list[Step] = Field(max_length=_MOST_STEPS)


class PlayStep(PlayTool):
    """Play some steps of the started game, or none, and look at it."""

    steps: str = "[]"
    """A JSON list, as in a scenario. Each is one of {"press": "jump"}, {"hold": "move_left", "frames": 30},
    {"wait": 60}, {"until": "$Player.is_on_floor()"}, {"click": "Start"}, {"type": "text"},
    {"go_to": "$Coins/Coin1"}, {"do": "$Player.hp = 1"}. Other inputs: key:Space, mouse:left, pad:a."""
    watch: list[str] = []
    """GDScript expressions to evaluate afterwards, as in the script of the scene's root."""
    node: str = ""
    """A node whose properties and children to list; "." is the scene's root."""
    picture: bool = True

    def _view(self, console: Console) -> dict[str, Any]:
        steps = load_record(_Steps, f'{{"steps": {self.steps}}}'.encode(), "steps.json").steps
        return console.step(steps, self.watch, self.node, picture=self.picture)


class RunningGame(PlayTool):
    """Look at the game that the user is running from the editor right now, if they speak of it."""

    node: str = "/root"
    """A path or a name. You get its properties and the nodes below it."""
    picture: bool = True

    def _view(self, console: Console) -> dict[str, Any]:
        return console.inspect_live(self.node, picture=self.picture)


PLAY_TOOLS: dict[str, type[PlayTool]] = {
    "play_start": PlayStart,
    "play_step": PlayStep,
    "running_game": RunningGame,
}


def _rounded(value: Any) -> Any:
    return json.loads(json.dumps(value), parse_float=lambda digits: float(f"{float(digits):.5g}"))
