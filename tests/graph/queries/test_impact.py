import pytest

from idpcs.graph.queries.altered import altered
from idpcs.graph.queries.impact import Target, impact
from idpcs.graph.queries.targets import find, selected
from idpcs.records.errors import InputError

PLAYER = "res://player/player.gd"


def of(project, name, limit=100, depth=None):
    return impact(project.graph, map(Target, find(project.graph, name)), limit, depth)


def depths(found):
    return {each.id.rpartition("/")[2]: each.depth for each in found.elements}


def test_a_function_leads_to_its_callers_and_not_to_every_user_of_its_file(tower):
    found = of(tower, "Player.bounce")
    assert depths(found) == {
        "player.gd#function:bounce": 0,
        "level.gd#function:spring": 1,
        "player.gd#function:_physics_process": 1,
        "level.gd#function:start": 2,
    }
    last = found.elements[-1]
    assert (last.via, last.why) == ("res://levels/level.gd#function:spring", "calls spring")
    assert (last.file, last.at) == ("res://levels/level.gd", 11)
    assert of(tower, "bounce", limit=2) == found._replace(elements=found.elements[:2])
    assert of(tower, "bounce", depth=1).total == 3


def test_the_callers_of_an_overridden_function_may_reach_the_override(tower):
    tower.write({"ghost.gd": "extends Player\nfunc suffer():\n\tpass\n"})
    assert depths(of(tower, "ghost.suffer")) == {"ghost.gd#function:suffer": 0, "level.gd#function:trap": 1}


def test_a_script_leads_through_its_nodes_to_the_scenes_that_hold_them(tower):
    found = of(tower, "player.gd")
    assert depths(found).items() >= {"player.tscn#node:.": 1, "level.tscn#node:Player": 1}.items()
    assert {"design.md#feature:Climbing", "project.godot"} <= depths(found).keys()
    assert not [name for name in depths(found) if name.startswith(("hud", "score"))]
    listed = {each.id: each.depth for each in found.elements}
    assert all(listed[each.via] == each.depth - 1 for each in found.elements[1:])


@pytest.mark.parametrize(
    ("name", "user"),
    [
        ("HitBox", "player.gd#variable:hit_box"),
        ("leap", "player.gd#function:_physics_process"),
        ("landed", "player.gd#function:bounce"),
        ("landed", "level.gd#function:_on_player_landed"),
        ("speed", "level.tscn#node:Player"),
        ("Score.add", "level.gd#function:_on_player_landed"),
        ("score.gd", "design.md#decision:Decision: no checkpoints"),
    ],
)
def test_what_uses_each_kind_of_thing(tower, name, user):
    assert user in depths(of(tower, name))


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Player", PLAYER),
        ("player\\player.gd", PLAYER),
        ("uid://btowerplayer1", "res://player/player.tscn"),
        ("Hud/Look", "res://ui/hud.tscn#node:Look"),
        ("$HitBox", "res://player/player.tscn#node:HitBox"),
        ("player.gd:run()", f"{PLAYER}#function:run"),
        ("Score", "autoload:Score"),
        ("res://ui/", "res://ui/hud.tscn"),
    ],
)
def test_names_as_people_type_them(tower, name, meant):
    assert [each.id for each in find(tower.graph, name)] == [meant]


def test_an_unclear_name_gets_candidates(tower):
    with pytest.raises(InputError, match="could mean 2") as ambiguous:
        find(tower.graph, "Look")
    assert ambiguous.value.details["candidates"] == [
        "res://player/player.tscn#node:Look",
        "res://ui/hud.tscn#node:Look",
    ]
    with pytest.raises(InputError, match="nothing named") as misspelt:
        find(tower.graph, "bounse")
    assert misspelt.value.details["candidates"] == [f"{PLAYER}#function:bounce"]


def test_a_selection_means_the_nodes_where_they_are_made(tower):
    found = selected(tower.graph, "res://levels/level.tscn", [".", "Hud", "Player/HitBox", "Hud/Unsaved"])
    assert [each.id.rpartition("/")[2] for each in found] == [
        "level.tscn",
        "level.tscn#node:Hud",
        "player.tscn#node:HitBox",
    ]


@pytest.mark.parametrize("is_applied", [False, True])
@pytest.mark.parametrize(
    ("name", "old", "new", "targets"),
    [
        ("player/player.gd", "air_moves -= 1", "air_moves -= 2", ["#function:bounce"]),
        ("player/player.gd", "\tlanded.emit()\n", "\tlanded.emit()\n\tprint(1)\n", ["#function:bounce"]),
        ("player/player.gd", "200.0", "300.0", ["#variable:speed"]),
        ("player/player.gd", "CharacterBody2D", "Node2D", [""]),
        ("ui/hud.tscn", "berries", "nuts", ["#node:Look", ""]),
        ("project.godot", 'leap={\n"deadzone": 0.2', 'leap={\n"deadzone": 0.5', ["action:leap"]),
    ],
)
def test_a_change_alters_the_parts_that_hold_its_lines(tower, name, old, new, targets, is_applied):
    path, before = f"res://{name}", tower.read(name)
    after = before.replace(old, new)
    if is_applied:
        tower.write({name: after})
    found = altered(tower.graph, tower.project, {path: before.encode()}, {path: after.encode()})
    assert [target.element.id.removeprefix(path) for target in found] == targets


def test_new_and_deleted_files_are_altered_whole(tower):
    before = {"res://new.gd": None, "res://new.gd.uid": None, "res://ui/hud.tscn": b"old"}
    after = {"res://new.gd": b"extends Node", "res://new.gd.uid": b"uid://a", "res://ui/hud.tscn": None}
    found = impact(tower.graph, altered(tower.graph, tower.project, before, after), 10)
    assert found.targets == ["res://new.gd", "res://ui/hud.tscn"]
    assert depths(found)["level.tscn#node:Hud"] == 1
