import pytest

from idpcs.adapters.godot.class_data import class_data
from idpcs.adapters.godot.engine import choose_engine, godot_candidates
from idpcs.adapters.godot.refactor.actions import rename_action
from idpcs.adapters.godot.refactor.symbols import rename_symbol
from idpcs.operations.renames import InputRename, SymbolRename
from idpcs.records.errors import InputError
from idpcs.system.project import Project
from idpcs.system.workspace import Workspace

UNIT = """class_name Unit
extends Node2D

signal slain

@export var vigour := 1:
	set = set_power
@export var buddy: Node


func _ready():
	slain.connect(strike)
	emit_signal("slain")
	call_deferred("strike")


func set_power(value):
	vigour = value


func strike(force := 1):
	create_tween().tween_property(self, "vigour", vigour * force, 1)


func stop():
	print(buddy)
"""
SCENE = """[gd_scene format=3]

[ext_resource type="Script" path="res://unit.gd" id="1"]

[sub_resource type="Animation" id="a"]
tracks/0/type = "value"
tracks/0/path = NodePath("Unit:vigour")
tracks/1/type = "method"
tracks/1/path = NodePath("Unit")
tracks/1/keys = {
"values": [{
"args": [],
"method": &"strike"
}]
}

[sub_resource type="AnimationLibrary" id="l"]
_data = {
&"go": SubResource("a")
}

[node name="Top" type="Node"]

[node name="Unit" type="Node2D" parent="." node_paths=PackedStringArray("buddy")]
script = ExtResource("1")
vigour = 3
buddy = NodePath("..")

[node name="Moves" type="AnimationPlayer" parent="."]
libraries/ = SubResource("l")

[connection signal="slain" from="Unit" to="Unit" method="strike"]
"""
FILES = {
    "unit.gd": UNIT,
    "top.tscn": SCENE,
    "boss.gd": "extends Unit\n\nfunc strike(force := 2):\n\tsuper.strike(force + vigour)\n",
    "foe.gd": "extends Node\n\nfunc meet(unit: Unit, other):\n\tawait unit.slain\n\tother.strike()\n",
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(folder))
        workspace = Workspace(Project(folder))
        workspace.claim()
        return class_data(choose_engine(godot_candidates(workspace), workspace), workspace)


@pytest.fixture
def rename(edit_of, engine):
    def run(name, to, files=None, **more):
        operation = SymbolRename(script="unit.gd", name=name, to=to, **more)
        return edit_of(FILES | (files or {}), rename_symbol, operation, engine)

    return run


@pytest.mark.parametrize("name", ["slain", "vigour", "buddy", "strike", "set_power"])
def test_a_member_is_renamed_everywhere(rename, name):
    assert rename(name, "力") == {
        file: text.replace(name, "力") for file, text in FILES.items() if name in text
    }


def test_another_class_keeps_its_namesake(rename):
    files = {"clock.gd": "extends Node\n\nfunc strike():\n\tstrike()\n"}
    with pytest.raises(InputError, match=r"foe\.gd:5: other\.strike\(\)"):
        rename("strike", "hit", files)
    assert set(rename("strike", "hit", files, uncertain="leave")) == {"unit.gd", "boss.gd", "top.tscn"}
    assert set(rename("strike", "hit", files, uncertain="update")) == set(FILES)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("stop", {"a.gd": "func f(x):\n\tx.stop()\n"}),
        ("vigour", {"a.gd": "func f():\n\tvar x = {vigour = 1}\n\tx.vigour += 1\n"}),
        ("vigour", {"a.gd": "func f(x):\n\tx.vigour += 1\n", "units.json": '{"vigour": 1}'}),
        ("strike", {"a.gd": 'func f(x):\n\tx.say("strike")\n'}),
        ("strike", {"a.gd": 'func f(x, rest):\n\tx.call("str" + rest)\n'}),
    ],
)
def test_a_name_that_may_mean_something_else_is_listed(rename, name, files):
    with pytest.raises(InputError, match=r"a\.gd:\d"):
        rename(name, "fresh", files)


def test_a_call_from_csharp_follows(rename):
    assert rename("strike", "hit", {"A.cs": 'unit.Call("strike");'})["A.cs"] == 'unit.Call("hit");'


@pytest.mark.parametrize(
    ("name", "to", "cause"),
    [
        ("_ready", "begin", "belongs to the engine's class Node2D"),
        ("strike", "hide", "belongs to the engine's class Node2D"),
        ("strike", "_init", "belongs to the engine"),
        ("strike", "stop", r"(?s)declared already.*unit\.gd:25"),
        ("strike", "print", r"(?s)something else.*unit\.gd:26"),
        ("vigour", "force", r"(?s)would hide it.*boss\.gd:4.*unit\.gd:22"),
        ("vigour", "value", r"(?s)would hide it.*unit\.gd:18"),
        ("vigour", "match", "already has a meaning"),
        ("vigour", "Unit", "already has a meaning"),
        ("vigor", "fresh", "declares no"),
    ],
)
def test_a_name_that_would_change_the_meaning_is_refused(rename, name, to, cause):
    with pytest.raises(InputError, match=cause):
        rename(name, to)


ACTIONS = {
    "project.godot": '[input]\r\n\r\njump={\r\n"events": []\r\n}\r\nduck={\r\n"events": []\r\n}\r\n',
    "a.gd": 'func f():\n\treturn Input.get_axis(&"duck", &"jump") or Input.is_action_pressed("jump")\n',
    "A.cs": 'Input.IsActionJustPressed("jump");',
    "pad.tscn": '[gd_scene format=3]\n\n[node name="A" type="TouchScreenButton"]\naction = "jump"\n',
}


def test_an_action_is_renamed_and_the_animation_of_its_name_is_not(edit_of):
    animated = {"b.gd": 'func f(moves):\n\tif Input.is_action_pressed("duck"):\n\t\tmoves.play("jump")\n'}
    renamed = edit_of(ACTIONS | animated, rename_action, InputRename(action="jump", to="leap"))
    assert renamed == {name: text.replace("jump", "leap") for name, text in ACTIONS.items()}


@pytest.mark.parametrize("line", ['var action := "jump"', 'var a = Input.is_action_pressed("ju" + side)'])
def test_an_action_that_code_keeps_or_builds_is_listed(edit_of, line):
    with pytest.raises(InputError, match=r"b\.gd:1"):
        edit_of(ACTIONS | {"b.gd": line}, rename_action, InputRename(action="jump", to="leap"))


@pytest.mark.parametrize(("old", "new"), [("jump", "duck"), ("jump", "ui_accept"), ("hop", "leap")])
def test_an_action_needs_a_free_name(edit_of, old, new):
    with pytest.raises(InputError):
        edit_of(ACTIONS, rename_action, InputRename(action=old, to=new))
