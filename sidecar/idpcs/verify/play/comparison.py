"""Pictures of a scene without a change and with it, and where they differ."""

import contextlib
import io
from dataclasses import dataclass

from idpcs.operations.scenario import Scenario, Step
from idpcs.records.errors import EngineError
from idpcs.verify.play.game import Game
from idpcs.verify.play.venue import Venue

_WIDEST = 1280
# Long enough for a game to fade in and settle; a part on its own would fall or fly out of sight.
_GAME_FRAMES = 45
_PART_FRAMES = 2
_UNSEEN_DIFFERENCE = 8
_MARK = (255, 0, 160)


@dataclass(frozen=True)
class Comparison:
    before: bytes | None
    after: bytes
    difference: bytes
    changed: float
    """The share of pixels."""


def compare_scene(before: Venue | None, after: Venue, scene: str, *, is_main: bool) -> Comparison:
    settle = Step(wait=_GAME_FRAMES if is_main else _PART_FRAMES)
    scenario = Scenario(scene=scene, allow_falls=True, steps=[settle])
    with contextlib.ExitStack() as running:
        games = [
            running.enter_context(Game(venue, scenario, pictures=True)) for venue in (after, before) if venue
        ]
        for game in games:
            game.take(settle)
            if not is_main:
                game.take(Step(do='self.set("visible", true)'))  # Some parts hide until the game shows them.
                game.take(Step(wait=1))
        needs = [game.ask("bounds").get("corners") for game in games]
        # One camera for both, or a scene that has grown would differ everywhere.
        axes = list(zip(*(corner for corners in needs for corner in corners or ()), strict=True))
        for game, corners in zip(games, needs, strict=True):
            if corners and not (is_main and corners[0][2] == corners[1][2] == 0):
                game.ask("frame", corners=[list(map(min, axes)), list(map(max, axes))])
                game.take(Step(wait=1))
        new, *old = (game.picture(_WIDEST) for game in games)
    if not new:
        raise EngineError(f"{scene}: {games[0].failure.message if games[0].failure else 'no picture came.'}")
    return overlay(old[0] if old else None, new)


def overlay(before: bytes | None, after: bytes) -> Comparison:
    """The difference is the new picture in grey, with the pixels that changed in colour."""
    from PIL import Image, ImageChops, ImageFilter

    new = Image.open(io.BytesIO(after), formats=["PNG"]).convert("RGB")
    mask = Image.new("L", new.size, 255)
    if before:
        old = Image.open(io.BytesIO(before), formats=["PNG"]).convert("RGB").resize(new.size)
        red, green, blue = ImageChops.difference(old, new).split()
        largest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
        mask = largest.point(lambda level: 255 * (level > _UNSEEN_DIFFERENCE))
    grey = new.convert("L").point(lambda level: level // 2 + 20).convert("RGB")
    marked = Image.blend(new, Image.new("RGB", new.size, _MARK), 0.6)
    difference = io.BytesIO()
    # Widened, so that a thin change still shows in a small picture.
    Image.composite(marked, grey, mask.filter(ImageFilter.MaxFilter(3))).save(difference, "PNG")
    return Comparison(before, after, difference.getvalue(), mask.histogram()[255] / (new.width * new.height))
