"""Renames as a user makes them, judged by the real engine."""

import re
import subprocess

import pytest

from tests.support.plans import HERO, MAIN, edit, move, remove, rename, set_on, write
from tests.support.user import edited


def reparent(node, parent):
    return {"op": "node.move", "scene": MAIN, "node": node, "parent": parent}


def delete(path):
    return {"op": "file.delete", "path": f"res://{path}"}


def engine(user, *arguments):
    command = ["godot", "--headless", *arguments]
    return subprocess.run(command, cwd=user.project, env=user.env, capture_output=True, encoding="utf-8")


def test_a_renamed_node_leaves_no_old_name_in_code_that_a_boot_never_runs(user):
    user.replace("main.gd", "-> void:\n\tpass", "-> void:\n\t$Hero/Sprite.hide()")
    original = user.files()
    change = user.run("do", "rename Hero/Sprite to Body", "--yes")
    assert user.read("main.gd") == original["main.gd"].decode().replace("Sprite", "Body")
    assert user.read("hero.tscn") == original["hero.tscn"].decode().replace('"Sprite"', '"Body"')
    user.run("undo", change["change"])
    assert user.files() == original


def test_renames_compose_with_the_rest_of_a_plan(user):
    user.plan(
        write("pet.gd", 'extends Node\n\nconst Friend := preload("hero.gd")\n'),
        move("hero.gd", "cast/hero.gd"),
        {"op": "symbol.rename", "script": "res://cast/hero.gd", "name": "speed", "to": "pace"},
        {"op": "node.set", "scene": HERO, "node": ".", "properties": {"pace": 7}},
        rename("Hero", "Knight"),
        reparent("Knight", "Hud"),
        yes=True,
    )
    assert 'preload("cast/hero.gd")' in user.read("pet.gd")
    assert "pace = 7.0" in user.read("hero.tscn")
    assert "$Hud/Knight" in user.read("main.gd")


PLACES = """
[node name="Arm" type="Node2D" parent="."]
position = Vector2(10, 20)
rotation = 0.5
scale = Vector2(2, 2)

[node name="Row" type="CenterContainer" parent="."]
offset_left = 50.0
offset_right = 250.0
offset_bottom = 100.0

[node name="Cell" type="ColorRect" parent="Row"]
custom_minimum_size = Vector2(20, 10)
layout_mode = 2

[node name="Mast" type="Node3D" parent="."]
transform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 1, 2, 3)

[node name="Flag" type="Node3D" parent="."]

[connection"""
WHERE = """extends SceneTree
func _initialize():
	var main = load("res://main.tscn").instantiate()
	main.set_script(null)
	root.add_child(main)
	for frame in 4:
		await process_frame
	var find = main.find_child
	var places = [find.call("Hero").global_transform, find.call("Flag").global_transform]
	print(places + [find.call("Cell").get_global_rect(), find.call("Score").get_global_rect()])
	quit()
"""


def test_a_moved_node_stays_where_it_was(user):
    def places():
        printed = engine(user, "--script", user.folder / "where.gd").stdout.splitlines()[-1]
        return [float(number) for number in re.findall(r"-?\d+\.\d+", printed)]

    (user.folder / "where.gd").write_text(WHERE, encoding="utf-8")
    user.replace("main.tscn", "\n[connection", PLACES)
    user.replace(
        "main.tscn", "anchors_preset = 0\n", "anchors_preset = 0\noffset_left = 5.0\noffset_right = 9.0\n"
    )
    before = places()
    moves = ("Hero", "Arm"), ("Row/Cell", "Hud"), ("Flag", "Mast"), ("Hud/Score", ".")
    user.plan(*(reparent(*each) for each in moves), yes=True)
    assert len(before) == 26
    assert places() == pytest.approx(before, abs=1e-3)


def test_what_is_in_use_is_deleted_only_with_its_users(user):
    def users(*operations):
        (finding,) = user.plan(*operations, status=1)["findings"]
        return [line.split(": ")[0].strip() for line in finding["message"].splitlines()[1:-1]]

    assert users(remove("Hero")) == ["main.gd:3"]
    assert users(delete("hero.gd")) == ["hero.tscn:3", "main.gd:3"]
    assert users(delete("hero.tscn")) == ["main.tscn:4", "main.tscn:9"]
    mending = (
        edit("main.gd", "@onready var hero: Hero = $Hero\n", ""),
        edit("main.gd", "hero.walk(", "print("),
    )
    user.plan(remove("Hero"), delete("hero.gd"), delete("hero.tscn"), *mending, yes=True)


def test_an_export_or_an_override_uses_its_node(user):
    user.replace("main.tscn", '"Hero" parent="."', '"Hero" parent="." node_paths=PackedStringArray("friend")')
    user.replace("main.tscn", "(40, 60)\n", '(40, 60)\nfriend = NodePath("../Pet")\n')
    sections = (
        '[node name="Sprite" parent="Hero"]\nvisible = false\n\n[node name="Pet" type="Node2D" parent="."]'
    )
    user.replace("main.tscn", '[node name="Timer"', f'{sections}\n\n[node name="Timer"')
    for operation, user_line in ((remove("Pet"), '"Hero"'), (remove("Sprite", HERO), '"Sprite"')):
        assert user_line in user.plan(operation, status=1)["findings"][0]["message"]
    assert user.plan(remove("Pet"), set_on("Hero", friend=None))["verdict"] == "accept"

    user.write("hero.gd", user.read("hero.gd") + "\n\n@export var pack: Array[Node]\n")
    user.replace("main.tscn", 'PackedStringArray("friend")', 'PackedStringArray("pack")')
    user.replace(
        "main.tscn", 'friend = NodePath("../Pet")', 'pack = [NodePath("../Pet"), NodePath("../Timer")]'
    )
    assert '"Hero"' in user.plan(remove("Pet"), status=1)["findings"][0]["message"]


@pytest.mark.heavy
def test_a_moved_asset_is_as_the_engine_would_import_it_and_is_kept_as_a_move(new_user):
    user = new_user()
    user.write("art/gem.svg", user.read("icon.svg"))
    user.replace("hero.tscn", "icon.svg", "art/gem.svg")
    engine(user, "--import")
    user.commit_all()
    original = user.files()
    change = user.run("do", "move res://art to res://美術/2d", "--yes")
    moved = user.files()
    assert "art" not in moved
    assert len(edited(original["art/gem.svg.import"].decode(), user.read("美術/2d/gem.svg.import"))) == 6
    assert "ERROR" not in engine(user, "--import").stderr
    assert user.files() == moved

    user.run("undo", change["change"])
    assert user.files() == original
    change = user.run("do", "move res://art to res://美術/2d", "--yes")
    user.run("merge", change["change"])
    assert user.git("status", "--porcelain") == ""
    assert "R100\tart/gem.svg\t美術/2d/gem.svg" in user.git("show", "--name-status")
    user.run("rollback", change["change"])
    assert {name: data for name, data in user.files().items() if ".idpcs" not in name} == original


def test_keeping_a_move_does_not_commit_the_users_new_file(user):
    user.commit_all()
    user.write("notes.txt", "Mine.\n")
    change = user.run("do", "rename notes.txt to ideas.txt", "--yes")["change"]
    error = user.run("merge", change, status=1)["error"]
    assert (error["kind"], error["files"]) == ("uncommitted", ["res://ideas.txt"])
    user.run("merge", change, "--include", "res://ideas.txt")
    assert user.git("status", "--porcelain") == ""


SAVE_ANIMATION = """extends SceneTree
func _initialize():
	var animation := Animation.new()
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), "Hero:speed")
	var library := AnimationLibrary.new()
	library.add_animation("run", animation)
	ResourceSaver.save(library, "res://moves.res", ResourceSaver.FLAG_COMPRESS)
	quit()
"""


@pytest.mark.heavy
def test_a_name_in_a_binary_animation_is_listed(new_user):
    user = new_user()
    (user.folder / "save.gd").write_text(SAVE_ANIMATION, encoding="utf-8")
    engine(user, "--script", user.folder / "save.gd")
    library = '[ext_resource type="AnimationLibrary" path="res://moves.res" id="3"]'
    player = '[node name="Moves" type="AnimationPlayer" parent="."]\nlibraries/ = ExtResource("3")'
    user.replace("main.tscn", '\n[node name="Main"', f'{library}\n\n[node name="Main"')
    user.replace("main.tscn", "[connection", f"{player}\n\n[connection")
    for command in ("rename Hero to Knight", "rename Hero.speed to pace"):
        assert "  moves.res\n" in user.run("do", command, status=1)["findings"][0]["message"]
    assert user.run("do", "rename Timer to Clock")["verdict"] == "accept"


def test_a_name_may_change_only_its_case_and_shows_as_a_move(user):
    change = user.run("do", "rename main.gd to Main.gd", "--yes")
    files = [(file["kind"], file.get("from"), file["path"]) for file in change["files"]]
    assert ("moved", "res://main.gd", "res://Main.gd") in files
    assert ("main.gd" in user.files(), "res://Main.gd" in user.read("main.tscn")) == (False, True)


SAVE_BINARIES = """extends SceneTree
func _initialize():
	ResourceSaver.save(Gradient.new(), "res://ramp.tres")
	var texture := GradientTexture1D.new()
	texture.gradient = load("res://ramp.tres")
	ResourceSaver.save(texture, "res://sky.res")
	ResourceSaver.set_uid("res://sky.res", ResourceUID.text_to_id("uid://bq4sky"))
	quit()
"""


@pytest.mark.heavy
def test_a_binary_resource_moves_and_pins_what_it_knows_by_path_alone(new_user):
    user = new_user()
    (user.folder / "save.gd").write_text(SAVE_BINARIES, encoding="utf-8")
    engine(user, "--script", user.folder / "save.gd")
    user.write("sky.gd", 'extends Node\n\nconst SKY := preload("uid://bq4sky")\n')
    assert "  sky.res\n" in user.plan(move("ramp.tres", "art/ramp.tres"), status=1)["findings"][0]["message"]
    user.plan(move("sky.res", "art/sky.res"), yes=True)
