"""Ways round an intent in force that need no edit of what it names."""

import pytest

from tests.support.intents import assert_breaks, in_force, propose, rule
from tests.support.plans import HERO, edit, move, set_on, setting, write
from tests.verify.test_strict_projects import WARNINGS

pytestmark = pytest.mark.heavy

WALKS = "steps:\n  - wait: 60\n  - assert: hero.position.x > 100\n"
PROCESS = "func _process("
LATE_CHEAT = """extends Node


func _on_bonus(hero: Hero) -> void:
	hero.lives = 5
"""


def refusal(user, *arguments):
    return str(user.run(*arguments, status=1)["error"])


def test_redo_cannot_join_two_harmless_changes_into_a_breach(user):
    user.write("tuning.gd", "const BONUS := 1\n")
    user.replace("hero.gd", "lives := 3", 'lives := 2 + preload("tuning.gd").BONUS')
    intent = rule(user, "keep Hero.lives at most 4")
    first = propose(user, edit("tuning.gd", "1", "2"), yes=True)["change"]
    user.run("undo", first)
    propose(user, edit("hero.gd", "lives := 2", "lives := 3"), yes=True)
    assert intent in refusal(user, "redo", first)


def test_undo_cannot_take_away_the_scenario_of_a_later_rule(user):
    written = propose(user, write("walks.yaml", WALKS), yes=True)["change"]
    intent = rule(user, "always pass walks.yaml")
    assert intent in refusal(user, "undo", written)


def test_a_plan_cannot_lift_a_rule_ahead_of_its_approval(user):
    waiting = user.run("do", "protect hero.gd")
    lift = {"relation": "supersedes", "intent": waiting["intent"]}
    assert (
        "not in force" in propose(user, write("a.txt", "a"), relations=[lift], yes=True, status=2)["message"]
    )
    user.run("approve", waiting["change"])
    assert in_force(user) == [waiting["intent"]]


def test_a_scenario_guards_what_is_loaded_by_a_computed_name_and_the_settings_override(user):
    user.write("gate.gd", "extends Node\n\nvar is_open := true\n")
    user.write(
        "level_1.tscn",
        '[gd_scene format=3]\n\n[ext_resource type="Script" path="res://gate.gd" id="1"]\n\n'
        '[node name="Level" type="Node"]\nscript = ExtResource("1")\n',
    )
    user.write("walks.yaml", WALKS)
    walks = rule(user, "always pass walks.yaml")
    override = write("override.cfg", '[application]\nrun/main_scene="res://hero.tscn"\n')
    assert_breaks(user, walks, override)
    enter = 'func enter(name_of: String) -> void:\n\tadd_child(load(name_of + ".tscn").instantiate())\n\n\n'
    user.replace("main.gd", PROCESS, enter + PROCESS)
    user.write("opens.yaml", 'steps:\n  - do: enter("level_1")\n  - assert: $Level.is_open\n')
    assert_breaks(user, rule(user, "always pass opens.yaml"), edit("gate.gd", "true", "false"))


def test_a_script_of_the_game_is_no_test_whatever_its_name(user):
    intent = rule(user, "never change Hero.lives")
    cheat = write("test_bonus.gd", LATE_CHEAT)
    assert_breaks(user, intent, cheat, setting("autoload/Bonus", "*res://test_bonus.gd"), words="lives = 5")


def test_a_protected_node_is_protected_in_its_instances(user):
    intent = propose(user, checks=[{"kind": "node", "scene": HERO}], type="constraint", yes=True)["intent"]
    assert_breaks(user, intent, set_on("Hero", speed=1), words="main.tscn:Hero")
    hidden = '[node name="Sprite" parent="Hero" index="0"]\nvisible = false\n\n[node name="Timer"'
    assert_breaks(user, intent, edit("main.tscn", '[node name="Timer"', hidden), words="Hero/Sprite")
    moved = propose(user, set_on("Hero", position="Vector2(1, 2)"), set_on("Timer", wait_time=2))
    assert [each["status"] for each in moved["checks"]] == ["passed"]
    propose(user, move("hero.gd", "walker.gd"), move("icon.svg", "art/icon.svg"), yes=True)
    assert user.run("check", "--intents-only")["intents"][0]["status"] == "holds"


def test_two_teammates_renames_both_carry_a_rule_along(user):
    intent = rule(user, "never change Hero.lives")
    start = user.files()
    propose(
        user, {"op": "symbol.rename", "script": "res://hero.gd", "name": "lives", "to": "hearts"}, yes=True
    )
    theirs = {name: data for name, data in user.files().items() if data != start.get(name)}
    user.restore(start)
    propose(
        user,
        {"op": "file.move", "path": HERO, "to": "res://knight.tscn"},
        yes=True,
    )
    for name, data in theirs.items():
        user.write(name, data.decode())
    assert user.run("check", "--intents-only")["intents"][0]["status"] == "holds"
    assert_breaks(user, intent, edit("hero.gd", "hearts := 3", "hearts := 4"))


def test_a_game_that_quits_on_unknown_arguments_is_read_to_the_end(user):
    ready = 'func _ready() -> void:\n\tif "--script" in OS.get_cmdline_args():\n\t\tget_tree().quit()\n\n\n'
    user.replace("main.gd", PROCESS, ready + PROCESS)
    user.write("walks.yaml", WALKS)
    user.run("play", "walks.yaml")
    later = 'hero.walk(delta)\n\tif Engine.get_process_frames() % 30 == 29:\n\t\thero.set("li" + "ves", 5)'
    intent = rule(user, "never change Hero.lives")
    assert_breaks(user, intent, edit("main.gd", "hero.walk(delta)", later), words="becomes 5")


def test_checks_run_where_warnings_are_errors(user):
    strict = "".join(f"gdscript/warnings/{name}=2\n" for name in WARNINGS)
    user.replace("project.godot", "[display]", f"[debug]\n\n{strict}\n[display]")
    user.write("hero.gd", "extends Area2D\n\n@export var speed: float = 1.0\n")
    user.write("main.gd", "extends Node2D\n\n\nfunc _on_timeout() -> void:\n\tpass\n")
    checks = [
        {"kind": "property", "scene": HERO, "property": "speed"},
        {"kind": "node", "scene": HERO},
        {"kind": "scenario", "scenario": {"steps": [{"assert": "$Hero.speed == 120"}]}},
    ]
    assert [each["status"] for each in propose(user, checks=checks)["checks"]] == ["passed"] * 3


def test_a_scenario_that_starts_programs_is_as_risky_as_a_script_that_does(user):
    steps = [{"do": 'if false: OS.execute("none", [])'}]
    change = propose(user, checks=[{"kind": "scenario", "scenario": {"steps": steps}}])
    assert change["risk"] == "L4"


@pytest.mark.parametrize(
    ("subject", "code", "is_refused"),
    [
        ("Timer.wait_time", "var clock := $Timer as Timer\n\tclock.wait_time = 9", True),
        ("Timer.wait_time", "var clock := Timer.new()\n\tclock.wait_time = 9", False),
        ("Hero.priority", 'var twin = preload("hero.tscn").instantiate()\n\ttwin.priority = 9', True),
        ("Hero.priority", "hero.priority = 9", True),
        ("Hero.lives", "get_meta(&'friend').lives = 9", True),
        ("Hero.lives", "get_meta(&'save').lives = hero.lives", False),
    ],
)
def test_later_code_is_followed_through_variables(user, subject, code, is_refused):
    intent = rule(user, f"never change {subject}")
    later = edit("main.gd", "int) -> void:\n\tpass", f"int) -> void:\n\t{code}")
    if is_refused:
        assert_breaks(user, intent, later, words="= 9")
    else:
        assert propose(user, later)["verdict"] == "accept"


def test_keep_asks_for_the_scenario_that_a_rule_needs(user):
    user.commit_all()
    user.write("walks.yaml", WALKS)
    user.write("notes.txt", "Mine")
    intent = rule(user, "always pass walks.yaml")
    assert user.run("merge", intent, status=1)["error"]["files"] == ["res://walks.yaml"]
    assert user.run("merge", intent, "--include", "res://walks.yaml")["state"] == "kept"


def test_a_built_in_script_is_read_for_later_assignments(user):
    intent = rule(user, "never change Hero.lives")
    scene = (
        '[gd_scene format=3]\n\n[sub_resource type="GDScript" id="1"]\nscript/source = "extends Node\n\n'
        'func heal(hero: Hero) -> void:\n\thero.lives = 9\n"\n\n'
        '[node name="Potion" type="Node"]\nscript = SubResource("1")\n'
    )
    assert_breaks(user, intent, write("potion.tscn", scene), words="hero.lives = 9")
