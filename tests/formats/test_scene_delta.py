import pytest

from idpcs.formats.scene_delta import Connection, dropped_properties, scene_delta

PATH = "res://a.tscn"
A = '[node name="A" type="Node" parent="."]\nshape = SubResource("s")\n'
B = '[node name="B" type="Node" parent="."]\nshape = SubResource("s")\n'
SCENE = f"""[gd_scene format=3]
[ext_resource type="PackedScene" path="res://part.tscn" id="p"]
[ext_resource type="Script" path="res://a.gd" id="g"]
[sub_resource type="CircleShape2D" id="s"]
radius = 2.0
[sub_resource type="Curve" id="c"]
[sub_resource type="GDScript" id="code"]
script/source = "extends Node"
[node name="Root" type="Node"]
script = SubResource("code")
curve = SubResource("c")
{A}{B}[node name="Deep" type="Node" parent="B"]
size = 1
[node name="Part" parent="." instance=ExtResource("p")]
[node name="Own" type="Node" parent="Part" index="2"]
[connection signal="ready" from="B/Deep" to="." method="go"]
[editable path="Part"]
"""
GO = Connection(source="B/Deep", signal="ready", target=".", method="go")


def delta(*replacements, backwards=False):
    new = SCENE
    for old_text, new_text in replacements:
        assert old_text in new
        new = new.replace(old_text, new_text)
    texts = (new, SCENE) if backwards else (SCENE, new)
    found = scene_delta(*(text.encode() for text in texts), PATH)
    return found and {name: value for name, value in found if value}


def test_other_ids_and_path_spellings_are_no_change():
    assert delta(('"p"', '"q"'), ('"c"', '"d"'), ('"s"', '"t"'), ("res://part", "part")) == {}


def test_properties_with_the_script_first():
    assert delta(("size = 1", 'a = 1\nscript = ExtResource("g")')) == {
        "changed": {"B/Deep": ["script", "a", "size"]}
    }


def test_an_edited_sub_resource_changes_its_users():
    assert delta(("radius = 2.0", "radius = 3.0")) == {"changed": {"A": ["shape"], "B": ["shape"]}}


def test_an_equal_copy_of_a_shared_resource_is_a_change():
    copy = '[sub_resource type="CircleShape2D" id="t"]\nradius = 2.0\n[node name="Root"'
    assert delta(('[node name="Root"', copy), (B, B.replace('"s"', '"t"'))) == {"changed": {"B": ["shape"]}}


@pytest.mark.parametrize("backwards", [False, True])
def test_an_override_section_is_changed_properties(backwards):
    override = ("[connection", '[node name="Arm" parent="Part" index="0"]\nvisible = false\n[connection')
    assert delta(override, backwards=backwards) == {"changed": {"Part/Arm": ["visible"]}}


RENAMING = ('name="B"', 'name="C"'), ('parent="B"', 'parent="C"'), ("B/Deep", "C/Deep")


def test_a_node_with_another_name_is_the_same_node():
    assert delta(*RENAMING, ("size = 1", "size = 2"), ("Deep", "Low")) == {
        "renamed": {"B": "C", "C/Deep": "Low"},
        "changed": {"C/Low": ["size"]},
    }


def test_subtrees_with_their_connections():
    assert delta(*RENAMING, ('"C" type="Node"', '"C" type="Timer"')) == {
        "added": ["C"],
        "removed": ["B"],
        "connected": [GO.model_copy(update={"source": "C/Deep"})],
        "disconnected": [GO],
    }


def test_an_index_may_shift_for_a_new_sibling():
    sibling = '[node name="New" type="Node" parent="Part" index="2"]\n[node name="Own"'
    assert delta(('index="2"', 'index="3"'), ('[node name="Own"', sibling)) == {"added": ["Part/New"]}


def test_a_connection_with_other_flags_is_made_again():
    assert delta(('"go"', '"go" flags=3')) == {"connected": [GO], "disconnected": [GO]}


@pytest.mark.parametrize(
    "replacement",
    [
        ('"A" type="Node"', '"A" type="Timer"'),
        ("part.tscn", "other.tscn"),
        ('name="A"', 'name="A" groups=["g"]'),
        ('name="A"', 'name="A" node_paths=PackedStringArray("shape")'),
        (A + B, B + A),
        (A, A + A),
        ('index="2"', 'index="0"'),
        ('"Root"', '"Top"'),
        ('[editable path="Part"]\n', ""),
        ("extends Node", "extends Object"),
        ("CircleShape2D", "SphereShape3D"),
        ("size = 1", "size = ("),
        ('curve = SubResource("c")', 'curve = SubResource("missing")'),
    ],
)
def test_anything_else_needs_a_reload(replacement):
    assert delta(replacement) is None


def test_dropped_properties():
    old = b'[gd_resource format=3]\n[sub_resource type="A" id="s"]\na = 1\nb = 1\n[resource]\nc = 1\nd = 1\n'
    new = old.replace(b"a = 1\n", b"").replace(b"c = 1\nd = 1", b"c = 2")
    assert dropped_properties(old, new, "res://a.tres") == {"res://a.tres::s": ["a"], "res://a.tres": ["d"]}
    assert dropped_properties(new, old, "res://a.tres") == {}
    assert dropped_properties(old, b"[", "res://a.tres") == {}
