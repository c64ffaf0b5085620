class_name Player
extends CharacterBody3D
## The knight: runs, swings a sword and takes hits.

signal hurt
signal died

## Running speed, in metres per second.
@export var speed: float = 5.0
## How fast the running speed is reached, in metres per second squared.
@export var acceleration: float = 45.0
## How fast the knight turns, in radians per second.
@export var turn_speed: float = 16.0
## Hit points at the start of a round.
@export var max_hp: int = 5
## Seconds after a hit in which no other hit lands.
@export var invulnerable_seconds: float = 0.8

var hp: int
## While false, input is ignored.
var controllable: bool = true

var _invulnerable_left: float = 0.0

@onready var sword: Sword = $Sword
@onready var _animation: AnimationPlayer = $AnimationPlayer
@onready var _hit_flash: HitFlash = $HitFlash


func _ready() -> void:
	hp = max_hp


func _physics_process(delta: float) -> void:
	_invulnerable_left = maxf(_invulnerable_left - delta, 0.0)
	var steering := Vector2.ZERO
	if controllable:
		steering = Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
		if Input.is_action_pressed(&"attack"):
			sword.swing()
	var direction := Vector3(steering.x, 0.0, steering.y)
	Motion.turn(self, direction, turn_speed * delta)
	Motion.walk(self, direction * speed, acceleration, delta)
	if is_alive():
		_animation.play(&"idle" if direction.is_zero_approx() else &"run")


func is_alive() -> bool:
	return hp > 0


## Loses [param damage] hit points and is pushed by [param knockback], unless just hit.
func take_hit(damage: int, knockback: Vector3) -> void:
	if not is_alive() or _invulnerable_left > 0.0:
		return
	hp = maxi(hp - damage, 0)
	velocity = knockback
	_invulnerable_left = invulnerable_seconds
	_hit_flash.flash()
	hurt.emit()
	if not is_alive():
		_animation.play(&"die")
		died.emit()
