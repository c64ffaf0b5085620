"""A pinned scenario and the renames of what it names."""

from types import SimpleNamespace

import pytest

from idpcs.operations.checks import ScenarioCheck
from idpcs.operations.renames import FileMove, NodeRename, SymbolRename
from idpcs.operations.scenario import Scenario
from idpcs.operations.scenes import NodeRemove
from idpcs.verify.checks.scenario_paths import renamed
from tests.support.intents import in_force, propose
from tests.support.plans import MAIN

GAME = "res://game.tscn"


def asserting(condition):
    return Scenario.model_validate({"scene": GAME, "steps": [{"assert": condition}]})


@pytest.mark.parametrize(
    ("old", "to", "new"),
    [
        ("$Orb.visible and $OrbHint.visible", "Ball", "$Ball.visible and $OrbHint.visible"),
        ('$"Orb/Model/Orb" != $Hud/Orb', "Ball", "$Ball/Model/Orb != $Hud/Orb"),
        ("$Orb/Model.visible", "Big ball", '$"Big ball/Model".visible'),
        ('$Orb.visible and not has_node("Orb/Spike")', "Ball", None),
        ('$Hud.text == "$Orb"', "Ball", None),
        ("$Orb.visible", "Ball(1)", None),
    ],
)
def test_paths_follow_only_where_that_is_certain(old, to, new):
    step = NodeRename(scene=GAME, node="Orb", to=to)
    assert renamed(asserting(old), [step], None, ()) == asserting(new or old)


def of_hero(name, to):
    return SymbolRename(script="res://hero.gd", name=name, to=to)


@pytest.mark.parametrize(
    ("old", "steps", "new"),
    [
        ("$Hero.hp > max_hp", [of_hero("hp", "life")], "$Hero.life > max_hp"),
        ("$Hero.hp > 0", [of_hero("hp", "armour")], "$Hero.armour > 0"),
        ("$Hero.speed > 0", [of_hero("speed", "pace")], "$Hero.pace > 0"),
        ("$Foe.speed > 0", [of_hero("speed", "armour")], None),
        ("$Foe.speed > 0", [of_hero("speed", "loot")], None),
        ("$Foe.speed > 0", [of_hero("speed", "scale")], None),
        ("$Foe.speed > 0", [of_hero("speed", "pace"), of_hero("pace", "armour")], None),
        ('$Hero.hp and not $Hero.get("hp")', [of_hero("hp", "life")], None),
    ],
)
def test_a_member_follows_only_if_a_wrong_guess_could_not_pass(old, steps, new):
    texts = {
        "res://hero.gd": "var hp\nvar speed\n",
        "res://foe.gd": 'var speed\nvar armour\nvar stats = {"loot": 1}\n',
    }
    graph = SimpleNamespace(files=texts.keys, text=texts.get)
    assert renamed(asserting(old), steps, graph, {"scale"}) == asserting(new or old)


def test_files_follow_their_folder():
    def loading(folder):
        step = {"do": f'load("res://{folder}/a.png"); load("res://art2/a.png")'}
        return Scenario(scene=f"{folder}/a.tscn", user_files={"a": f"res://{folder}/a.json"}, steps=[step])

    assert renamed(loading("art"), [FileMove(path="res://art", to="res://b")], None, ()) == loading("b")


def test_a_plan_that_does_more_cannot_point_the_scenario_elsewhere():
    steps = [NodeRename(scene=GAME, node="Orb", to="Ball"), NodeRemove(scene=GAME, node="Ball")]
    assert renamed(asserting("$Orb.visible"), steps, None, ()) == asserting("$Orb.visible")


def test_an_unnamed_scenario_is_titled_by_what_it_expects():
    assert ScenarioCheck(scenario=asserting("$Orb.visible")).title == "The scenario expects $Orb.visible"


@pytest.mark.heavy
def test_a_pinned_scenario_follows_a_rename_and_says_when_it_cannot(user):
    check = {"kind": "scenario", "scenario": {"steps": [{"assert": "$Hero.speed == 120"}]}}
    pinned = propose(user, checks=[check], yes=True)
    rename = {"op": "node.rename", "scene": MAIN, "node": "Hero", "to": "Knight"}
    refused = propose(user, rename, {"op": "file.write", "path": "res://a.txt", "text": "a"}, status=1)
    assert any(
        "pinned scenario names Hero by the old path" in each["message"] for each in refused["findings"]
    )
    change = propose(user, rename, yes=True)
    assert in_force(user) == [pinned["intent"]]
    [intent] = user.run("check", "--intents-only")["intents"]
    assert (intent["status"], intent["checks"]) == ("holds", ["The scenario expects $Knight.speed == 120"])
    user.run("rollback", change["change"])
    [intent] = user.run("check", "--intents-only")["intents"]
    assert (intent["status"], intent["checks"]) == ("holds", ["The scenario expects $Hero.speed == 120"])
