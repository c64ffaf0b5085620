class_name Coin
extends Area3D
## A spinning coin that the player collects by touching it.

signal collected(value: int)

## How many coins this one counts for.
@export var value: int = 1

@onready var _animation: AnimationPlayer = $AnimationPlayer
@onready var _sparkle: Burst = $Sparkle


func _on_body_entered(body: Node3D) -> void:
	if body is not Player or not is_in_group(&"coins"):
		return
	remove_from_group(&"coins")
	collected.emit(value)
	_sparkle.play()
	_animation.play(&"collect")
	await _animation.animation_finished
	queue_free()
