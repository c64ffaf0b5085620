import random

import pytest

from idpcs.operations.scenario import Step, starting_at
from idpcs.verify.play.explorer import Explorer
from idpcs.verify.play.runner import IdleRuns, run_scenario
from idpcs.verify.play.shrinking import fewest, shrink
from tests.support.venues import edit

SEALED = "position = Vector2(320, 400)", "position = Vector2(320, 240)"


def explore(venue):
    return Explorer(venue, starting_at(), IdleRuns(venue), seconds=250).explore()


def test_shrinking_keeps_just_the_steps_that_matter():
    chance = random.Random(1)
    steps = [Step(wait=number) for number in range(1, 41)]
    for _ in range(30):
        needed = sorted(chance.sample(steps, chance.randint(1, 4)), key=steps.index)
        assert fewest(steps, lambda tried, needed=needed: all(step in tried for step in needed)) == needed


def test_a_sealed_room_is_a_dead_end_with_a_replay_of_one_step(arcade):
    edit(arcade.folder / "project" / "main.tscn", *SEALED)
    found = explore(arcade)
    assert (found.cause.kind, found.reached) == ("dead_end", {"NearGem"})
    replay = shrink(arcade, found.replay, found.cause, IdleRuns(arcade))
    assert [step.go_to for step in replay.steps] == ["$FarGem"]


@pytest.mark.heavy
def test_a_wall_that_a_script_may_remove_is_no_dead_end(arcade):
    edit(arcade.folder / "project" / "main.tscn", *SEALED)
    edit(arcade.folder / "project" / "main.gd", "bonuses += 1", "($Walls/Wall5 as Node2D).position.y = 400")
    found = explore(arcade)
    assert found.cause is None
    assert run_scenario(arcade, found.replay).passed


@pytest.mark.heavy
def test_an_error_behind_a_button_is_found_past_one_that_is_always_there(arcade):
    main = arcade.folder / "project" / "main.gd"
    edit(main, "\trandomize()", '\t(func() -> void: call("early")).call()')
    assert "early" in run_scenario(arcade, explore(arcade).replay).message
    edit(main, "bonuses += 1", 'call("late")')
    found = explore(arcade)
    assert "late" in found.message
    assert [step.click for step in shrink(arcade, found.replay, found.cause, IdleRuns(arcade)).steps] == [
        "Bonus"
    ]
