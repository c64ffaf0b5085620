import pytest

from idpcs.verify.strings import cut_off
from idpcs.verify.wiring import unfitting_calls, unset_exports

FILES = {
    "foe.tscn": """[gd_scene format=3]

[ext_resource type="Script" path="res://foe.gd" id="1"]
[ext_resource type="PackedScene" path="res://shot.tscn" id="2"]

[sub_resource type="AnimationLibrary" id="a"]
_data = {
&"impact": SubResource("b")
}

[node name="Foe" type="Area2D" groups=["foes"]]
script = ExtResource("1")
shot = ExtResource("2")

[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("c")
""",
    "foe.gd": """extends Area2D
@export var shot: PackedScene
func hit(stats):
	$Model/Player.play("impact")
	print(stats["armour"], "impact")
	shot.instantiate()
""",
    "gun.gd": 'func fire(a):\n\tif a.has_method("hit"):\n\t\ta.hit({})\n\ta.is_in_group("foes")\n',
    "stats.json": '{"armour": 2}',
}


def changed(name, old, new):
    assert old in FILES[name]
    return {name: FILES[name].replace(old, new)}


def places(findings):
    return [(each.file.removeprefix("res://"), each.line) for each in findings]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (changed("foe.tscn", "impact", "blow"), [("foe.gd", 4)]),
        (changed("foe.tscn", "impact", "blow") | changed("foe.gd", "impact", "blow"), []),
        (changed("foe.gd", 'play("impact")', 'play("impcat")'), [("foe.gd", 4)]),
        (changed("foe.gd", 'play("impact")', 'is_action_pressed("impcat")'), [("foe.gd", 4)]),
        (changed("foe.gd", ', "impact")', ', "impacts")'), []),
        (changed("foe.gd", "func hit", "func hurt"), [("gun.gd", 2)]),
        (changed("gun.gd", '"hit"', '"hitt"'), [("gun.gd", 2)]),
        (changed("foe.tscn", '"foes"', '"enemies"'), [("gun.gd", 4)]),
        (changed("stats.json", "armour", "defence") | {"a.gd": "func f(armour):\n\tpass\n"}, [("foe.gd", 5)]),
        (changed("stats.json", "armour", "defence"), [("foe.gd", 5)]),
        (changed("stats.json", "armour", "armor") | changed("foe.gd", "armour", "armor"), []),
    ],
)
def test_names_in_strings(sides, change, expected):
    assert places(cut_off(*sides(FILES, change), frozenset())) == expected


@pytest.mark.parametrize(
    ("added", "expected"), [(", force", [("gun.gd", 3)]), (", force := 1", []), (", ...rest", [])]
)
def test_a_call_on_an_untyped_value_must_fit_some_function(sides, added, expected):
    _, after, _ = sides(FILES, changed("foe.gd", "hit(stats", f"hit(stats{added}"))
    assert places(unfitting_calls(after, {"hit"})) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (changed("foe.tscn", 'shot = ExtResource("2")\n', ""), [("foe.tscn", 11)]),
        (
            changed("foe.tscn", 'shot = ExtResource("2")\n', "")
            | changed("foe.gd", "\tshot", "\tif shot: shot"),
            [],
        ),
        (changed("foe.tscn", 'shape = SubResource("c")\n', ""), [("foe.tscn", 15)]),
    ],
)
def test_an_object_that_a_node_needs(sides, change, expected):
    assert places(unset_exports(*sides(FILES, change))) == expected
