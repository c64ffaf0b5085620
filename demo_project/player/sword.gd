class_name Sword
extends Area3D
## A melee weapon. Each swing hits every monster within its shape once.

## Hit points that one hit takes.
@export var damage: int = 1
## The speed at which a hit throws a monster back, in metres per second.
@export var knockback: float = 8.0
## Seconds from the start of a swing in which it can hit.
@export var active_seconds: float = 0.18
## Seconds from the start of one swing to the next.
@export var cooldown_seconds: float = 0.4

var _since_swing: float = INF
var _already_hit: Array[Enemy] = []

@onready var _animation: AnimationPlayer = $AnimationPlayer


func _physics_process(delta: float) -> void:
	if _since_swing < active_seconds:
		_hit_monsters_in_reach()
	_since_swing += delta


## Starts a swing, unless the last one is still under way.
func swing() -> void:
	if _since_swing < cooldown_seconds:
		return
	_since_swing = 0.0
	_already_hit.clear()
	_animation.stop()
	_animation.play(&"swing")


func _hit_monsters_in_reach() -> void:
	for body: Node3D in get_overlapping_bodies():
		var enemy := body as Enemy
		if enemy != null and enemy not in _already_hit:
			_already_hit.append(enemy)
			enemy.take_hit(damage, Motion.offset(self, enemy).normalized() * knockback)
