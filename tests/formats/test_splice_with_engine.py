"""The engine saves before and after each edit, and afterwards loads the spliced text."""

import difflib
from dataclasses import dataclass

import pytest

from idpcs.formats.splice import splice
from tests.formats.engine_saves import meaning, save_twice

FILES = {
    "project.godot": "config_version=5\n",
    "hero.gd": "extends Node2D\n@export var speed := 1\n@export var friend: Node\n",
    "hero.gd.uid": "uid://c4wt6ace7hycd\n",
    "other.gd": "extends Node2D\n@export var power := 1\n",
    "other.gd.uid": "uid://cao351pllxqpa\n",
    "Enemy.cs": "public partial class Enemy : Godot.Node2D {}\n",
    "box.tres": '[gd_resource type="RectangleShape2D" format=3 uid="uid://bwhlkliwp13p4"]\n\n[resource]\n',
    "part.tscn": """[gd_scene format=3]

[node name="Part" type="Node2D"]

[node name="Arm" type="Node2D" parent="."]

[node name="Hand" type="Node2D" parent="Arm"]

[node name="Leg" type="Node2D" parent="."]
""",
}

OLD = """[gd_scene load_steps=8 format=3]

[ext_resource type="Script" uid="uid://c4wt6ace7hycd" path="res://moved/hero.gd" id=1]
[ext_resource type="PackedScene" path="part.tscn" id=2]
[ext_resource type="Script" path="res://Enemy.cs" id=3]

[sub_resource type="CircleShape2D" id=1]
radius = 4.0

[sub_resource type="Gradient" id=2]

[sub_resource type="GradientTexture1D" id=3]

[sub_resource type="Curve" id=4]

[node name="Main" type="Node2D"]
script = ExtResource( 1 )
speed = 3
forgotten = SubResource( 2 )

; The enemy is written in C#.
[node name="Enemy" type="Node2D" parent="." node_paths=PackedStringArray("Prey") groups=["foes"]]
position = Vector2( 1, 2 )
script = ExtResource( 3 )
Prey = NodePath("..")
Pace = SubResource( 4 )

[node name="Shape" type="CollisionShape2D" parent="Enemy"]
shape = SubResource( 1 )

[node name="Part" parent="." instance=ExtResource( 2 )]

[node name="Leg" parent="Part" index="1"]
rotation = 1.0

[node name="Sprite" type="Sprite2D" parent="."]
texture = SubResource( 3 )

[node name="Timer" type="Timer" parent="."]
wait_time = 2.0

[connection signal="Died" from="Enemy" to="." method="queue_free"]
[connection signal="timeout" from="Timer" to="." method="hide"]

[editable path="Part"]
"""

INHERITED = """[gd_scene load_steps=2 format=3]

[ext_resource type="PackedScene" path="res://part.tscn" id="1"]

[node name="Heir" instance=ExtResource("1")]

[node name="Leg" parent="." index="1"]
rotation = 1.0
"""

BY_HAND = """[gd_scene format=3]
[ext_resource type="Script" path="res://hero.gd" id="hero"]
[node name="Main" type="Node2D"]
speed=9
script=ExtResource("hero")
[node name="A" type="Node" parent="."]
[node name="B" type="Label" parent="."]
visible=true ; for now
[node name="Late" type="Node" parent="A"]"""

ANIMATED = """[gd_scene format=3]

[sub_resource type="AnimationLibrary" id="one"]

[sub_resource type="AnimationLibrary" id="two"]

[node name="Player" type="AnimationPlayer"]
libraries = {
"b": SubResource("two"),
"a": SubResource("one")
}
"""


@dataclass
class Case:
    original: str
    edit: str
    diff: list[str] | None
    """The start of each changed line that is not blank. None where only the meaning is checked."""


CASES = {
    "nothing": Case(OLD, "pass", []),
    "one property": Case(OLD, 'at("Timer").wait_time = 3', ["-wait_time = 2.0", "+wait_time = 3.0"]),
    "back to default": Case(OLD, 'at("Timer").wait_time = 1', ["-wait_time = 2.0"]),
    "beside a C# script": Case(OLD, 'at("Enemy").visible = false', ["+visible = false"]),
    "sub-resource": Case(OLD, 'at("Enemy/Shape").shape.radius = 5', ["-radius = 4.0", "+radius = 5.0"]),
    "stale path is reused": Case(
        OLD,
        'at("Sprite").set_script(load("res://hero.gd"))\nat("Sprite").speed = 2',
        ['+script = ExtResource("1")', "+speed = 2"],
    ),
    "relative path is reused": Case(
        OLD,
        'add(".", instance("res://part.tscn"), "Second", 0)',
        ['+[node name="Second" parent="." instance=ExtResource("2")]'],
    ),
    "file for sub-resource": Case(
        OLD,
        'at("Enemy/Shape").shape = load("res://box.tres")',
        [
            '+[ext_resource type="Shape2D" uid="uid://bwhlkliwp13p4" path="res://box.tres"',
            '-[sub_resource type="CircleShape2D" id=1]',
            "-radius",
            "-shape = SubResource( 1 )",
            "+shape = ExtResource(",
        ],
    ),
    "uid that the project lacks": Case(
        INHERITED,
        'root.set_script(load("res://other.gd"))\nroot.power = 2',
        [
            "-[gd_scene load_steps=2",
            "+[gd_scene load_steps=3",
            '+[ext_resource type="Script" path="res://other.gd"',
            "+script = ",
            "+power = 2",
        ],
    ),
    "nested new sub-resource": Case(
        OLD,
        'at("Sprite").texture.gradient = Gradient.new()',
        [
            "-[gd_scene load_steps=8",
            "+[gd_scene load_steps=9",
            '+[sub_resource type="Gradient" id="Gradient_',
            '+gradient = SubResource("Gradient_',
        ],
    ),
    "groups and node paths": Case(
        OLD,
        'at("Enemy").add_to_group("all", true)\nroot.friend = at("Timer")',
        [
            '-[node name="Main" type="Node2D"]',
            '+[node name="Main" type="Node2D" node_paths=PackedStringArray("friend")]',
            '+friend = NodePath("Timer")',
            '-[node name="Enemy"',
            '+[node name="Enemy" type="Node2D" parent="." node_paths=PackedStringArray("Prey") '
            'groups=["foes", "all"]]',
        ],
    ),
    "remove with connection": Case(
        OLD, 'at("Timer").free()', ['-[node name="Timer"', "-wait_time", '-[connection signal="timeout"']
    ),
    "remove C# node": Case(OLD, 'at("Enemy").free()', None),
    "replace C# node": Case(OLD, 'at("Enemy").free()\nadd(".", Node2D.new(), "Enemy", 0)', None),
    "remove instance": Case(OLD, 'at("Part").free()', None),
    "reorder": Case(OLD, 'root.move_child(at("Enemy"), -1)\nroot.move_child(at("Part"), 2)', None),
    "duplicate": Case(
        OLD, 'add(".", at("Sprite").duplicate(), "Copy", 0)', ['+[node name="Copy"', "+texture"]
    ),
    "connect": Case(
        OLD,
        'at("Timer").timeout.connect(Callable(root, "rotate").bind(1.5), CONNECT_PERSIST)',
        ['+[connection signal="timeout" from="Timer" to="." method="rotate" binds= [1.5]]'],
    ),
    "override appears": Case(
        OLD,
        'at("Part/Arm/Hand").visible = false',
        ['+[node name="Hand" parent="Part/Arm" index="0"]', "+visible = false"],
    ),
    "override disappears": Case(OLD, 'at("Part/Leg").rotation = 0', ['-[node name="Leg"', "-rotation"]),
    "new editable": Case(
        OLD,
        'root.set_editable_instance(add(".", instance("res://part.tscn"), "B"), true)\nat("B/Leg").hide()',
        ['+[node name="B"', '+[node name="Leg" parent="B"', "+visible", '+[editable path="B"]'],
    ),
    "inherited override": Case(
        INHERITED, 'at("Arm").hide()', ['+[node name="Arm" parent="." index="0"]', "+visible = false"]
    ),
    "inherited insert": Case(INHERITED, 'add(".", Node.new(), "New", 0)\nadd("Arm", Node.new(), "In")', None),
    "written default": Case(
        BY_HAND, 'at("B").visible = false', ["-visible=true ; for now", "+visible=false ; for now"]
    ),
    "value above script": Case(BY_HAND, "root.speed = 5", ["-speed=9", "+speed = 5"]),
    "out of tree order": Case(BY_HAND, 'add(".", Node.new(), "N", 1)\nadd("A", Node.new(), "Last")', None),
    "former property name": Case(ANIMATED, 'root.remove_animation_library("a")', None),
    "CRLF": Case(
        BY_HAND.replace("\n", "\r\n"),
        'at("B").text = "一\\n[node]"\nat("B").set_meta("m", {"a": 1})',
        ['+text = "一\\n[node]"\r', "+metadata/m = {\r", '+"a": 1\r', "+}\r"],
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """By case: the spliced text, the engine's `after`, and its save of the spliced text."""
    root = tmp_path_factory.mktemp("splice")
    originals = {f"case_{index}.tscn": case.original for index, case in enumerate(CASES.values())}
    for name, text in (FILES | originals).items():
        (root / name).write_bytes(text.encode())
    saves = save_twice(
        root, [(f"res://{name}", case.edit) for name, case in zip(originals, CASES.values(), strict=True)]
    )
    assert all(saves), (root / ".jobs/log.txt").read_text(encoding="utf-8")
    spliced = [
        splice(text.encode(), *pair, f"res://{name}", lambda path: path != "res://other.gd")
        for (name, text), pair in zip(originals.items(), saves, strict=True)
    ]
    for name, data in zip(originals, spliced, strict=True):
        (root / name).write_bytes(data)
    reloads = save_twice(root, [(f"res://{name}", "pass") for name in originals])
    return {
        name: (data.decode(), pair[1], reload and reload[0])
        for name, data, pair, reload in zip(CASES, spliced, saves, reloads, strict=True)
    }


@pytest.mark.parametrize("name", CASES)
def test_the_spliced_text_loads_as_the_edited_scene(results, name):
    _, after, reloaded = results[name]
    assert meaning(reloaded) == meaning(after)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.diff is not None])
def test_only_the_edited_lines_change(results, name):
    case = CASES[name]
    lines = difflib.unified_diff(case.original.split("\n"), results[name][0].split("\n"), n=0)
    changed = [line for line in list(lines)[2:] if not line.startswith("@@") and line[1:].strip()]
    for sign in "-+":
        starts = [start for start in case.diff if start[0] == sign]
        signed = [line for line in changed if line[0] == sign]
        assert [line[: len(start)] for line, start in zip(signed, starts, strict=True)] == starts


def test_a_reorder_keeps_every_line(results):
    assert results["reorder"][0] != OLD
    assert sorted(results["reorder"][0].splitlines()) == sorted(OLD.splitlines())


@pytest.mark.parametrize("name", ["remove C# node", "replace C# node"])
def test_what_the_engine_could_not_load_goes_with_its_node(results, name):
    text = results[name][0]
    assert not [word for word in ("Enemy.cs", "Curve", "Prey", "Died", "CircleShape2D") if word in text]
    assert "load_steps=5" in text
    assert '[sub_resource type="Gradient" id=2]' in text
