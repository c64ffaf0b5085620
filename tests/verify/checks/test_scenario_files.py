"""A pinned scenario file, and the renames of what it names."""

import pytest

from tests.support.intents import assert_breaks, in_force, propose, rule
from tests.support.plans import edit, move, rename, set_on, write

pytestmark = pytest.mark.heavy

FILE = "tests/scenarios/fast.yaml"
FAST = "# Mine\r\nscene: res://main.tscn\r\nsteps:\r\n  - assert: '$Hero.speed == 120'  # Why\r\n"
RENAME_SPEED = {"op": "symbol.rename", "script": "res://hero.gd", "name": "speed", "to": "pace"}


def assert_holds(user, intent):
    [checked] = user.run("check", "--intents-only")["intents"]
    assert (checked["intent"], checked["status"]) == (intent, "holds")


def test_it_follows_a_node_a_member_and_a_file_and_is_still_enforced(user):
    user.write(FILE, FAST)
    intent = rule(user, "always pass fast.yaml")
    steps = rename("Hero", "Knight"), RENAME_SPEED, move("main.tscn", "yard.tscn"), move(FILE, "quick.yaml")
    for step in steps:
        assert propose(user, step, yes=True)["weakens"] == []
    followed = FAST.replace("Hero.speed", "Knight.pace").replace("main.tscn", "yard.tscn")
    assert user.read("quick.yaml") == followed
    assert_holds(user, intent)
    assert_breaks(user, intent, set_on("Knight", "res://yard.tscn", pace=1), words="quick.yaml fails")


def test_the_rename_is_rolled_back_with_its_scenario_after_other_work(user):
    user.write(FILE, FAST)
    intent = rule(user, "always pass fast.yaml")
    change = propose(user, rename("Hero", "Knight"), RENAME_SPEED, move(FILE, "quick.yaml"), yes=True)
    user.write("notes.txt", "Mine")
    user.run("rollback", change["change"])
    assert user.read(FILE) == FAST
    assert_holds(user, intent)


def test_a_plan_that_does_more_than_rename_gets_no_say_in_its_scenario(user):
    user.write(FILE, FAST)
    intent = rule(user, "always pass fast.yaml")
    knight = rename("Hero", "Knight")
    assert_breaks(user, intent, knight, write("a.txt", "a"), words="names Hero by the old path")
    assert assert_breaks(user, intent, knight, edit(FILE, "$Hero", "$Knight"))["weakens"]


def test_a_protected_scenario_is_not_rewritten(user):
    user.write(FILE, FAST)
    rule(user, "always pass fast.yaml")
    assert_breaks(user, rule(user, "protect res://tests/"), rename("Hero", "Knight"))


def test_one_that_is_written_in_the_check_follows_the_same_renames(user):
    scenario = {"scene": "res://main.tscn", "steps": [{"assert": "$Hero.speed == 120"}]}
    intent = propose(user, checks=[{"kind": "scenario", "scenario": scenario}], yes=True)["intent"]
    propose(user, RENAME_SPEED, move("main.tscn", "yard.tscn"), yes=True)
    assert in_force(user) == [intent]
    assert_holds(user, intent)
