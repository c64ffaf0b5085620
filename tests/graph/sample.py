"""A small, sound project that uses every kind of reference."""

from idpcs.graph.project_graph import ProjectGraph
from idpcs.system.file_index import FileIndex
from idpcs.system.project import Project

FILES = {
    "project.godot": """config_version=5
[application]
run/main_scene="res://main.tscn"
[autoload]
Game="*res://game.gd"
[input]
jump={"deadzone": 0.5, "events": []}
""",
    "game.gd": "extends Node\nsignal scored(points: int)\nvar score := 0\nfunc reset():\n\tscore = 0\n",
    "actor.gd": """class_name Actor
extends Node2D
signal died
@export var speed := 1.0
class Stats:
	var speed := 2.0
	func faster():
		return speed * 2
var stats := Stats.new()
func hurt(amount):
	speed -= amount + stats.speed
	died.emit()
""",
    "hero.gd": """extends Actor
@onready var sprite: Node2D = $Body/Sprite
@onready var timer := %Cooldown as Timer
func _ready():
	timer.timeout.connect(_on_timeout)
	add_to_group("heroes")
	$Moves.play("walk")
func hurt(amount):
	super.hurt(amount)
	if amount > 1:
		var speed = speed % 3
		print(speed, {speed = 1})
	call_deferred("_on_timeout")
	return speed
func _on_timeout():
	if Input.is_action_pressed(&"jump"):
		Game.scored.emit(1)
""",
    "hero.tscn": """[gd_scene format=3 uid="uid://bhero"]
[ext_resource type="Script" path="res://hero.gd" id="1"]
[sub_resource type="Animation" id="walk"]
tracks/0/type = "value"
tracks/0/path = NodePath("Body/Sprite:frame")
tracks/1/type = "value"
tracks/1/path = NodePath(".:speed")
tracks/2/type = "method"
tracks/2/path = NodePath(".")
tracks/2/keys = {"times": PackedFloat32Array(0), "values": [{"args": [1], "method": &"hurt"}]}
[sub_resource type="AnimationLibrary" id="library"]
_data = {&"walk": SubResource("walk")}
[node name="Hero" type="Node2D"]
script = ExtResource("1")
[node name="Body" type="Node2D" parent="."]
[node name="Sprite" type="Sprite2D" parent="Body"]
[node name="Cooldown" type="Timer" parent="Body"]
unique_name_in_owner = true
[node name="Moves" type="AnimationPlayer" parent="."]
libraries/ = SubResource("library")
""",
    "main.gd": """extends Node
const HERO := preload("res://hero.tscn")
var all: Array[Actor] = []
func _ready():
	Game.scored.connect(_on_scored)
	$"Héro 1".hurt(1)
	var spare = HERO.instantiate()
	spare.speed = 3
	spare.get_node("Body").hide()
	for each in all:
		each.died.connect(Game.reset)
	get_tree().call_group("heroes", "hurt", 2)
	get_node("/root/Game").score = 1
func _on_scored(_points):
	pass
func touch(body, name):
	body.hurt(1)
	get_node(name).hide()
@export var chosen: Node
func show_chosen():
	chosen.get_node("Sprite").show()
""",
    "main.tscn": """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="PackedScene" uid="uid://bhero" path="res://hero.tscn" id="2"]
[sub_resource type="GDScript" id="inline"]
script/source = "extends Node
func _ready():
	print(\\"a\\", get_node(\\"../Héro 1\\").speed)
"
[node name="Main" type="Node" node_paths=PackedStringArray("chosen")]
script = ExtResource("1") chosen = NodePath("Héro 1/Body")
[node name="Héro 1" parent="." instance=ExtResource("2")]
speed = 4.0
[node name="Sprite" parent="Héro 1/Body" index="0"]
visible = false
[node name="Follower" type="RemoteTransform2D" parent="."]
remote_path = NodePath("../Héro 1/Body")
[node name="Inline" type="Node" parent="."]
script = SubResource("inline")
[connection signal="died" from="Héro 1" to="." method="_on_scored" binds= ["a,b"]]
[editable path="Héro 1"]
""",
}


def write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_bytes(text.encode())


def scan(root, graph=None):
    graph = graph or ProjectGraph(Project(root))
    graph.update(FileIndex(root).scan())
    return graph


def sample(root, files=FILES):
    for name, text in files.items():
        write(root, name, text)
    return scan(root)


def edited(graph, name, old, new):
    text = graph.text(f"res://{name}")
    assert old in text
    return graph.with_overlay({f"res://{name}": text.replace(old, new).encode()})
