import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from idpcs.graph.project_graph import ProjectGraph
from idpcs.system.file_index import FileIndex
from idpcs.system.project import Project
from tests.graph.sample import sample, scan, write

FILES = {
    "project.godot": '[application]\nrun/main_scene="uid://main"\n[autoload]\nGame="*uid://game"\n',
    "game.gd": "extends Node\n",
    "game.gd.uid": "uid://game\n",
    "lib/actor.gd": 'class_name Actor extends Node2D\nconst FX = preload("../fx.gdshader")\n',
    "lib/hero.gd": 'extends Actor\nvar icon = load("uid://icon")\nvar level = "res://level_%d.tscn"\n',
    "lib/boss.gd": 'extends "hero.gd"\nvar next = "res://gone.tscn"\nvar word = "a.b"\n',
    "hud.gd": "func _ready():\n\tprint(Game.score, $Actor)  # Actor\n",
    "lookup.gd": 'var game = get_node("/root/Game")\n',
    "fx.gdshader": '#include "lib/noise.gdshaderinc"\n// #include "old.gdshaderinc"\n',
    "lib/noise.gdshaderinc": "",
    "图 标.png": "",
    "图 标.png.import": '[remap]\nuid="uid://icon"\npath="res://.godot/imported/a.ctex"\n',
    "hero.tscn": """[gd_scene format=3 uid="uid://hero"]
[ext_resource type="Script" path="lib/hero.gd" id="1"]
[node name="Hero" type="CharacterBody2D"]
script = ExtResource("1")
[node name="Arm" type="Sprite2D" parent="."]
[node name="Hand" type="Marker2D" parent="Arm"]
[node name="Leg" type="Sprite2D" parent="."]
visible = false
""",
    "boss.tscn": """[gd_scene format=3]
[ext_resource type="PackedScene" uid="uid://hero" path="res://stale.tscn" id="1"]
[ext_resource type="Script" path="res://lib/boss.gd" id="2"]
[node name="Boss" instance=ExtResource("1")]
script = ExtResource("2")
[node name="Crown" type="Sprite2D" parent="." index="1"]
[node name="Leg" parent="." index="2"]
flip_h = true
""",
    "main.tscn": """[gd_scene format=3 uid="uid://main"]
[ext_resource type="PackedScene" path="res://boss.tscn" id="1"]
[ext_resource type="PackedScene" path="res://tree.glb" id="2"]
[sub_resource type="GDScript" id="s"]
script/source = "extends Node
var hud = preload(\\"hud.gd\\")"
[node name="Main" type="Node"]
script = SubResource("s")
[node name="Boss" parent="." instance=ExtResource("1")]
[node name="Hand" parent="Boss/Arm" index="0"]
visible = false
[node name="Tree" parent="." instance=ExtResource("2")]
""",
    "menu.tscn": '[gd_scene format=3]\n[node name="Menu" type="Control"]\nnext = "uid://hero"\n',
    "ignored/.gdignore": "",
    "ignored/a.gd": "class_name Ignored\n",
    "addons/idpcs/ignored.gd": "class_name Ignored\n",
    "nested/project.godot": "",
    "nested/deep/a.tscn": "broken",
}


def res(*names):
    return {f"res://{name}" for name in names}


@pytest.fixture
def graph(tmp_path):
    return sample(tmp_path, FILES)


def test_files_and_names(graph):
    assert graph.problems == {}
    assert not [path for path in graph.files() if "ignored" in path or "nested" in path or ".uid" in path]
    assert graph.scenes() == sorted(res("boss.tscn", "hero.tscn", "main.tscn", "menu.tscn"))
    assert graph.main_scene() == "res://main.tscn"
    assert graph.autoloads() == {"Game": "res://game.gd"}
    assert (graph.script_of_class("Actor"), graph.script_of_class("Ignored")) == ("res://lib/actor.gd", None)
    references = ("uid://icon", "res://lib/../hud.gd", "uid://none", "res://gone.tscn")
    assert list(map(graph.resolve, references)) == ["res://图 标.png", "res://hud.gd", None, None]
    assert graph.outline("res://lib/hero.gd").extends == "Actor"
    assert list(graph.outline("res://main.tscn::s").variables) == ["hud"]


def test_nodes_of_an_inherited_scene(graph):
    nodes = graph.nodes("res://boss.tscn")
    assert [(node.path, node.type, node.properties, node.line) for node in nodes] == [
        (".", "CharacterBody2D", {"script": 'ExtResource("2")'}, 4),
        ("Arm", "Sprite2D", {}, None),
        ("Arm/Hand", "Marker2D", {}, None),
        ("Crown", "Sprite2D", {}, 6),
        ("Leg", "Sprite2D", {"flip_h": "true"}, 7),
    ]
    assert {node.scene for node in nodes} == res("boss.tscn")


def test_nodes_of_instances(graph):
    assert [
        (node.path, node.type, node.script, node.instance) for node in graph.nodes("res://main.tscn")
    ] == [
        (".", "Node", "res://main.tscn::s", None),
        ("Boss", "CharacterBody2D", "res://lib/boss.gd", "res://boss.tscn"),
        ("Boss/Arm/Hand", "Marker2D", None, None),
        ("Tree", None, None, "res://tree.glb"),
    ]


def test_find_nodes(graph):
    def found(text):
        return [(node.scene.removeprefix("res://"), node.path) for node in graph.find_nodes(text)]

    assert found("Boss") == [("boss.tscn", "."), ("main.tscn", "Boss")]
    assert found("Boss/Arm/Hand") == [("boss.tscn", "Arm/Hand"), ("main.tscn", "Boss/Arm/Hand")]
    assert found("and") == []


def test_dependencies(graph):
    assert graph.dependencies(res("lib/boss.gd")) == res(
        "lib/hero.gd", "lib/actor.gd", "fx.gdshader", "lib/noise.gdshaderinc", "图 标.png", "gone.tscn"
    )
    assert graph.dependencies(res("hud.gd", "lookup.gd")) == res("game.gd", "project.godot")


def test_dependents(graph):
    assert graph.dependents(res("gone.tscn")) == res("lib/boss.gd", "boss.tscn", "main.tscn", "project.godot")
    assert graph.dependents(res("project.godot")) == res("hud.gd", "lookup.gd", "main.tscn")
    assert graph.dependents(res("图 标.png.import")) >= res("图 标.png", "lib/hero.gd", "menu.tscn")
    assert graph.dependents(res("never.gd")) == set()


def test_embedders_leave_out_scenes_that_only_mention(graph):
    assert graph.embedders(res("hero.tscn")) == res("boss.tscn", "main.tscn")


def test_a_broken_scene_keeps_its_dependents(graph, tmp_path):
    write(tmp_path, "hero.tscn", FILES["hero.tscn"] + "<<<<<<< HEAD\n")
    scan(tmp_path, graph)
    assert list(graph.problems) == ["res://hero.tscn"]
    assert "hero.tscn:9: a merge conflict" in graph.problems["res://hero.tscn"]
    assert graph.embedders(res("hero.tscn")) == res("boss.tscn", "main.tscn")


def test_scenes_that_inherit_each_other(graph, tmp_path):
    write(
        tmp_path, "hero.tscn", FILES["boss.tscn"].replace('uid="uid://hero" path="res://stale', 'path="boss')
    )
    write(tmp_path, "boss.tscn", FILES["boss.tscn"].replace("stale", "hero"))
    nodes = scan(tmp_path, graph).nodes("res://boss.tscn")
    assert [(node.path, node.type) for node in nodes] == [(".", None), ("Crown", "Sprite2D"), ("Leg", None)]


def test_only_changed_files_are_read(graph, tmp_path):
    unchanged = graph.outline("res://hud.gd")
    write(tmp_path, "game.gd", "class_name Changed\n")
    assert scan(tmp_path, graph).script_of_class("Changed") == "res://game.gd"
    assert graph.outline("res://hud.gd") is unchanged


def test_an_edit_between_scan_and_update_does_not_stick(graph, tmp_path):
    versions = FileIndex(tmp_path).scan()
    write(tmp_path, "game.gd", "class_name Brief\n")
    graph = ProjectGraph(Project(tmp_path))
    graph.update(versions)
    write(tmp_path, "game.gd", FILES["game.gd"])
    assert scan(tmp_path, graph).script_of_class("Brief") is None


def answers(graph):
    queries = (graph.dependencies, graph.dependents, graph.embedders)
    return (
        [graph.files(), graph.problems, graph.main_scene(), graph.autoloads()],
        [graph.nodes(scene) for scene in graph.scenes()],
        [query([path]) for path in graph.files() for query in queries],
    )


def test_updates_equal_a_fresh_scan_while_another_thread_queries(graph, tmp_path):
    chance = random.Random(1)
    with ThreadPoolExecutor(1) as pool:
        for _ in range(60):
            name = chance.choice(list(FILES))
            text = chance.choice([None, FILES[name], FILES[name], chance.choice(list(FILES.values()))])
            if text is None:
                (tmp_path / name).unlink(missing_ok=True)
            else:
                write(tmp_path, name, text)
            query = pool.submit(answers, graph)
            scan(tmp_path, graph)
            query.result()
            assert answers(graph) == answers(scan(tmp_path))
