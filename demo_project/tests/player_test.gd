extends "res://tests/support/test_case.gd"
## Running, the island's edge, the camera and the controls.

const SETTLE_SECONDS: float = 0.4
const CROSSING_SECONDS: float = 5.0
const TOLERANCE: float = 0.05
const MOVES: Array[StringName] = [&"move_left", &"move_right", &"move_forward", &"move_back"]


func test_the_player_runs_at_its_speed() -> void:
	var player := start_game().player
	hold(&"move_left")
	await wait(SETTLE_SECONDS)
	check(player.velocity.is_equal_approx(Vector3.LEFT * player.speed), "it runs left at full speed")


func test_the_player_stays_on_the_island() -> void:
	var player := start_game().player
	get_tree().call_group(&"enemies", &"queue_free")
	for move: StringName in MOVES:
		hold(move)
		await wait(CROSSING_SECONDS)
		hold(move, 0.0)
		check(absf(player.position.y) < TOLERANCE, "it is at ground level after " + move)


func test_the_camera_follows() -> void:
	var game := start_game()
	var camera := get_viewport().get_camera_3d()
	var offset := camera.global_position - game.player.global_position
	hold(&"move_back")
	await wait(CROSSING_SECONDS)
	hold(&"move_back", 0.0)
	await wait(SETTLE_SECONDS)
	var drift := camera.global_position.distance_to(game.player.global_position + offset)
	check(drift < TOLERANCE, "the camera keeps its offset")


func test_every_action_has_a_key_and_a_pad_button() -> void:
	for action: StringName in MOVES + [&"attack", &"restart"]:
		check("InputEventKey" in _event_classes(action), action + " has a key")
		check("InputEventJoypadButton" in _event_classes(action), action + " has a pad button")
	check("InputEventMouseButton" in _event_classes(&"attack"), "attack has a mouse button")


func _event_classes(action: StringName) -> Array:
	return InputMap.action_get_events(action).map(func(event: InputEvent) -> String: return event.get_class())
