"""Plays a game that it knows nothing about, looking for errors, falls and dead ends."""

import contextlib
import math
import random
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from idpcs.adapters.godot.process import Message
from idpcs.operations.scenario import FRAMES_PER_SECOND, Scenario, Step
from idpcs.records.errors import InputError
from idpcs.verify.play.exploration import Exploration
from idpcs.verify.play.game import Game
from idpcs.verify.play.runner import IdleRuns
from idpcs.verify.play.venue import Venue

_RANDOM_ROUNDS = 4
_RANDOM_STEPS = 80
_MOST_TOURS = 4
_MOST_GOALS = 40
_MOST_MISSES = 6
_MOST_ACTIONS = 16
_MENU_CLICKS = 4
_WAY_FRAMES = 900
_FALL_FRAMES = 480
_MOVED_METRES = 0.2
_ENDS_THE_GAME = re.compile(r"quit|exit|close", re.IGNORECASE)
_FIGHTS = re.compile(r"attack|shoot|fire|swing|slash|hit|punch|melee", re.IGNORECASE)
_STARTS_THE_GAME = re.compile(r"start|play|new|begin|continue|resume", re.IGNORECASE)


class _RoundOverError(Exception):
    pass


class Explorer:
    def __init__(self, venue: Venue, start: Scenario, idle: IdleRuns, seconds: float) -> None:
        self._venue = venue
        self._start = start
        self._idle = idle
        self._deadline = time.monotonic() + seconds
        self._chance = random.Random(start.seed)
        self._found = Exploration(start)
        self._longest = 0
        self._untried: list[str] = []
        self._weapons: list[str] = []
        self._can_leap = False
        self._game: Game

    def explore(self) -> Exploration:
        with contextlib.suppress(_RoundOverError):
            ground = self._look_around()
            if self._found.has_player:
                self._try_actions()
                self._visit_goals(ground)
                for place in (*ground.get("voids", ()), *ground.get("drops", ())):
                    self._step_off(place, ground)
            for _ in range(_RANDOM_ROUNDS):
                self._play_at_random()
        found = self._found
        # A script error that needs no input is a fault too, but must not hide the others.
        if not found.cause and (idle := [error for error in found.earlier.values() if error.in_script]):
            found.cause = replace(found.earlier.pop(idle[0].signature), step=0)
            steps = [Step(wait=found.cause.frame + FRAMES_PER_SECOND)]
            found.replay = self._start.model_copy(update={"steps": steps, "strict": True})
        return found

    def _look_around(self) -> Message:
        with self._round():
            seen = self._survey()
            self._found.has_player = seen["player"] is not None
            self._untried = [name for name in seen["actions"] if name not in seen["controls"]][:_MOST_ACTIONS]
            return self._game.ask("reach")
        return {}

    def _try_actions(self) -> None:
        """An action is harmless if, like an attack, it leaves the player and the screen as they are."""
        while self._untried:
            action = self._untried.pop(0)
            with self._round():
                before = self._survey()
                while self._is_harmless(action, before):
                    self._weapons += [action] if _FIGHTS.search(action) else []
                    if not self._untried:
                        break
                    action = self._untried.pop(0)

    def _is_harmless(self, action: str, before: Message) -> bool:
        self._take(hold=action, frames=10)
        if not self._is_in_play(before):
            return False
        has_moved = math.dist(before["player"], self._survey()["player"]) > _MOVED_METRES
        self._can_leap |= has_moved
        return not has_moved

    def _visit_goals(self, ground: Message) -> None:
        """A round can end early, as when the player dies; the next goes on with what is left."""
        tried: set[str] = set()
        for _ in range(_MOST_TOURS):
            with self._round():
                if self._weapons:
                    self._take(hold=self._weapons)
                start = self._survey()
                pickups = {goal["path"] for goal in start["goals"] if goal["is_pickup"]}
                out_of_reach = pickups.intersection(ground.get("unreachable", ()))
                while goal := self._nearest_goal(tried | out_of_reach):
                    if len(tried) == _MOST_GOALS or len(tried - self._found.reached) == _MOST_MISSES:
                        break
                    tried.add(goal)
                    if self._take(go_to=_node(goal), within=_WAY_FRAMES, optional=True):
                        self._found.reached.add(goal)
                        self._take(wait=10)
                    elif not self._is_in_play(start):
                        raise _RoundOverError
                self._take(wait=120)
                self._found.judged_dead_ends = ground.get("is_certain", False) and not self._can_leap
                if pickups - out_of_reach <= self._found.reached:  # One of them may have opened the way.
                    self._confirm_dead_end(out_of_reach, start)
                return

    def _step_off(self, place: str, ground: Message) -> None:
        with self._round():
            start = self._survey()
            if self._weapons:
                self._take(hold=self._weapons)
            self._take(go_to=place, near=0.15, within=_WAY_FRAMES, optional=True)
            self._take(wait=60)
            below = self._game.ask("reach")
            goals = self._survey()["goals"]
            # A ledge that leads on to something is a way forward, though there is no way back.
            if not below.get("voids") and {goal["path"] for goal in goals} <= {*below.get("unreachable", ())}:
                pickups = {goal["path"] for goal in goals if goal["is_pickup"]}
                self._confirm_dead_end(pickups - {*ground["unreachable"]}, start)
            self._take(wait=_FALL_FRAMES)

    def _confirm_dead_end(self, pickups: set[str], start: Message) -> None:
        if pickups and not self._can_leap and self._is_in_play(start):
            ground = self._game.ask("reach")
            if ground.get("is_certain") and (lost := sorted(pickups.intersection(ground["unreachable"]))):
                self._take(go_to=_node(lost[0]), within=_WAY_FRAMES)

    def _play_at_random(self) -> None:
        chance = self._chance
        with self._round():
            for _ in range(_RANDOM_STEPS):
                seen = self._survey()
                buttons = [
                    each["path"] for each in seen["buttons"] if not _ENDS_THE_GAME.search(_label(each))
                ]
                others = [name for name in seen["actions"] if not _ENDS_THE_GAME.search(name)]
                is_moving = seen["player"] and not seen["paused"]
                if buttons and chance.random() < (0.15 if is_moving else 0.7):
                    self._take(click=chance.choice(buttons), optional=True)
                    self._take(wait=chance.randint(5, 40))
                    continue
                held = chance.sample(seen["controls"], chance.randint(1, 2))
                if chance.random() < 0.4:
                    held.append(chance.choice([*others, "ui_accept"]))
                self._take(hold=list(dict.fromkeys(held)), frames=chance.randint(5, 70))
            self._take(wait=_FALL_FRAMES)

    @contextlib.contextmanager
    def _round(self) -> Iterator[None]:
        """A new game, past its menu. Raises _RoundOverError only if the whole search is over."""
        found = self._found
        with Game(self._venue, self._start) as self._game, contextlib.suppress(_RoundOverError):
            if self._game.failure and self._game.failure.kind in ("mistake", "quit"):
                raise InputError(f"There is nothing to explore. {self._game.failure.message}")
            try:
                self._judge()
                self._pass_menu()
            except _RoundOverError:
                self._game.close()
            yield
        found.rounds += 1
        found.frames += self._game.frames
        if found.cause or self._game.frames > self._longest:
            self._longest = self._game.frames
            steps = self._game.replay.steps
            if self._game.failure and not found.cause:
                steps = steps[:-1] or [Step(wait=1)]  # The step in which the game quit.
            found.replay = self._start.model_copy(update={"steps": steps})
        found.ran_out_of_time = time.monotonic() > self._deadline
        if found.cause or found.ran_out_of_time:
            raise _RoundOverError

    def _pass_menu(self) -> None:
        self._take(wait=60)
        for _ in range(_MENU_CLICKS):
            starts = [each for each in self._survey()["buttons"] if _STARTS_THE_GAME.search(_label(each))]
            if not starts or not self._take(click=starts[0]["path"], optional=True):
                break
            self._take(wait=90)

    def _nearest_goal(self, tried: set[str]) -> str | None:
        goals = self._survey()["goals"]
        self._found.goals |= {goal["path"] for goal in goals}
        left = [(goal["distance"], goal["path"]) for goal in goals if goal["path"] not in tried]
        return min(left)[1] if left else None

    def _is_in_play(self, start: Message) -> bool:
        now = self._survey()
        return bool(now["player"]) and all(
            now[key] == start[key] for key in ("scene_id", "paused", "buttons")
        )

    def _survey(self) -> Message:
        if not (seen := self._game.ask("survey")):
            self._judge()
        return seen

    def _take(self, **step: Any) -> bool:
        succeeded = self._game.take(Step(**step)).get("succeeded", False) if not self._game.is_over else False
        self._judge()
        return bool(succeeded)

    def _judge(self) -> None:
        found, failure = self._found, self._game.failure
        for error in self._game.errors if not found.cause else ():
            if error.signature not in found.earlier:
                if not self._idle.has(self._start, error):
                    found.cause = error
                    break
                found.earlier[error.signature] = error
        if not found.cause and failure and failure.kind in ("fall", "dead_end", "hang", "crash"):
            found.cause = failure
        if found.cause or failure or self._game.is_over or time.monotonic() > self._deadline:
            raise _RoundOverError


def _node(path: str) -> str:
    return f"${path}" if re.fullmatch(r"[\w/]+", path) else f'$"{path}"'


def _label(button: Message) -> str:
    return f"{button['path'].rpartition('/')[2]} {button['text']}"
