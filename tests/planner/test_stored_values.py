import pytest

from idpcs.formats.scene_text import SceneText
from idpcs.planner.stored_values import clipped, describe_value

SCENE = """[gd_scene format=3]
[ext_resource type="Texture2D" path="res://icon.svg" id="2"]
[sub_resource type="AtlasTexture" id="atlas"]
atlas = ExtResource("2")
[sub_resource type="Resource" id="loop"]
next = SubResource("loop")
[sub_resource type="Shader" id="shader"]
code = "shader_type spatial;
"
[sub_resource type="SpriteFrames" id="frames"]
animations = [{
"frames": [{"texture": ExtResource("2")}],
"name": &"up"
}, {
"frames": [],
"name": &"walk"
}]
[sub_resource type="Animation" id="picked"]
length = 1.5
loop_mode = 1
tracks/0/type = "value"
tracks/0/path = NodePath("Sprite:frame")
tracks/1/type = "method"
tracks/1/path = NodePath(".")
tracks/1/keys = {
"times": PackedFloat32Array(0.5, 1),
"values": [{"args": [], "method": &"hide"}, {"args": [], "method": &"queue_free"}]
}
tracks/2/type = "rotation_3d"
tracks/2/path = NodePath("Skeleton:hip")
tracks/3/type = "position_3d"
tracks/3/path = NodePath("Skeleton:arm")
tracks/4/type = "value"
tracks/4/enabled = false
tracks/4/path = NodePath(".:visible")
[sub_resource type="AnimationLibrary" id="library"]
_data = {
&"picked": SubResource("picked")
}
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("atlas", "AtlasTexture{atlas=res://icon.svg}"),
        ("loop", "Resource{next=Resource{next=Resource{next=Resource{…}}}}"),
        ("shader", "Shader{code at line 7}"),
        ("frames", "SpriteFrames{animations: up, walk}"),
        ("gone", "missing"),
        (
            "library",
            'AnimationLibrary{_data={ &"picked": Animation{1.5 s; loops; calls .:hide() at 0.5 s, '
            ".:queue_free() at 1 s; animates Sprite:frame, bones of Skeleton} }}",
        ),
    ],
)
def test_resources_are_spelled_out(name, expected, newline):
    scene = SceneText(SCENE.replace("\n", newline).encode(), "res://scene.tscn")
    assert describe_value(scene, f'SubResource("{name}")') == expected


def test_a_marker_is_shorter_than_what_it_hides():
    assert clipped("x" * 12, 10) == "x" * 12
    assert clipped("x" * 50, 10) == "x" * 10 + "[… 40 more characters]"
