class_name Motion
extends RefCounted
## Movement over flat ground, shared by the player and the monsters.


## The way from one node to another, ignoring height.
static func offset(from: Node3D, to: Node3D) -> Vector3:
	return (to.global_position - from.global_position).slide(Vector3.UP)


## Turns the front (-Z) of [param body] towards [param direction], by [param max_angle] at most.
static func turn(body: Node3D, direction: Vector3, max_angle: float) -> void:
	if not direction.is_zero_approx():
		body.rotation.y = rotate_toward(body.rotation.y, atan2(-direction.x, -direction.z), max_angle)


## Moves [param body] for one physics step, under gravity, easing into the [param wanted] velocity.
static func walk(body: CharacterBody3D, wanted: Vector3, acceleration: float, delta: float) -> void:
	var along_ground := body.velocity.slide(Vector3.UP).move_toward(wanted, acceleration * delta)
	body.velocity = along_ground + body.velocity.project(Vector3.UP) + body.get_gravity() * delta
	body.move_and_slide()
