class_name Hero
extends "actor.gd"

signal hit

@export var speed := 400.0
@export var health := 3
var drag = 0.5


func _on_hit() -> void:
	health -= 1
