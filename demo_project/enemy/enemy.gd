class_name Enemy
extends CharacterBody3D
## A horned slime. It chases a player in sight, and swells up before it bites.

signal died

enum State { IDLE, CHASING, WINDING_UP, RECOVERING, DEAD }

## Hit points at the start of a round.
@export var max_hp: int = 2
## Chasing speed, in metres per second.
@export var speed: float = 2.8
## How fast the chasing speed is reached, in metres per second squared.
@export var acceleration: float = 22.0
## How fast the monster turns, in radians per second.
@export var turn_speed: float = 8.0
## The distance within which it chases the player, in metres.
@export var sight_range: float = 6.0
## Seconds for which a hit stops it.
@export var stun_seconds: float = 0.3

@export_group("Bite")
## Hit points that one bite takes.
@export var damage: int = 1
## The distance at which it starts a bite, in metres.
@export var attack_range: float = 1.3
## The distance within which the bite lands, in metres.
@export var bite_range: float = 1.8
## The speed at which a bite throws the player back, in metres per second.
@export var knockback: float = 9.0
## Seconds of warning before a bite.
@export var windup_seconds: float = 0.35
## Seconds of rest after a bite.
@export var recovery_seconds: float = 0.7

var hp: int
var state: State = State.IDLE
## Whom to chase. Without a target the monster stays where it is.
var target: Player

var _state_left: float = 0.0

@onready var _animation: AnimationPlayer = $AnimationPlayer
@onready var _hit_flash: HitFlash = $HitFlash
@onready var _splash: Burst = $Splash


func _ready() -> void:
	hp = max_hp


func _physics_process(delta: float) -> void:
	_state_left -= delta
	if _state_left <= 0.0 and state != State.DEAD:
		_decide()
	var direction := Vector3.ZERO
	if state == State.CHASING:
		direction = Motion.offset(self, target).normalized()
	Motion.turn(self, direction, turn_speed * delta)
	Motion.walk(self, direction * speed, acceleration, delta)


## Loses [param amount] hit points and is pushed by [param push]. A hit breaks off a bite.
func take_hit(amount: int, push: Vector3) -> void:
	if state == State.DEAD:
		return
	hp = maxi(hp - amount, 0)
	velocity = push
	_hit_flash.flash()
	_splash.play()
	if hp > 0:
		_enter(State.RECOVERING, &"idle", stun_seconds)
	else:
		_die()


func _decide() -> void:
	var distance := _distance_to_target()
	if state == State.WINDING_UP:
		if distance <= bite_range:
			target.take_hit(damage, Motion.offset(self, target).normalized() * knockback)
		_enter(State.RECOVERING, &"bite", recovery_seconds)
	elif distance <= attack_range:
		_enter(State.WINDING_UP, &"wind_up", windup_seconds)
	elif distance <= sight_range:
		_enter(State.CHASING, &"hop")
	else:
		_enter(State.IDLE, &"idle")


func _distance_to_target() -> float:
	if target == null or not target.is_alive():
		return INF
	return Motion.offset(self, target).length()


func _enter(next: State, animation: StringName, seconds: float = 0.0) -> void:
	state = next
	_state_left = seconds
	_animation.play(animation)


func _die() -> void:
	_enter(State.DEAD, &"die")
	collision_layer = 0
	remove_from_group(&"enemies")
	died.emit()
	await _animation.animation_finished
	queue_free()
