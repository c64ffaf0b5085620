extends "res://tests/support/test_case.gd"
## Whole rounds, played by input actions alone.

const ROUND_LIMIT_SECONDS: float = 120.0
const SWING_DISTANCE: float = 2.2
const PAUSE_SECONDS: float = 0.2
const LONG_WAIT_SECONDS: float = 10.0


func test_the_game_can_be_won() -> void:
	var game := start_game()
	await _play(game, true)
	check_equal(game.state, Main.State.WON, "the state")
	check(_banner(game).visible, "the banner shows")
	check_equal(hud_text(game, "Title"), game.hud.victory_title, "the title")
	check_equal(hud_text(game, "CoinsLabel"), "%d / %d" % [game.coins_total, game.coins_total], "the count")
	check_equal(hud_text(game, "MonstersLabel"), "0 left", "the monster count")
	var records := _saved_records()
	check_equal([records.wins, records.losses], [1, 0], "the saved score")
	check_equal(records.total_coins, game.coins_total, "the saved number of coins")
	check(is_equal_approx(records.best_seconds, game.elapsed_seconds), "the time is saved")


func test_the_game_can_be_lost() -> void:
	var game := start_game()
	await _play(game, false)
	check_equal(game.state, Main.State.LOST, "the state")
	check(_banner(game).visible, "the banner shows")
	check_equal(hud_text(game, "Title"), game.hud.defeat_title, "the title")
	check_equal(hud_text(game, "HealthLabel"), "0 / %d" % game.player.max_hp, "the health")
	var records := _saved_records()
	check_equal([records.wins, records.losses], [0, 1], "the saved score")


func test_the_restart_action_starts_a_new_round() -> void:
	await _play(start_game(), false)
	await tap(&"restart")
	await _check_new_round()


func test_the_banner_button_starts_a_new_round() -> void:
	var game := start_game()
	await _play(game, false)
	(game.hud.get_node("%RestartButton") as Button).pressed.emit()
	await _check_new_round()


func test_the_same_input_plays_the_same_round() -> void:
	var outcomes: Array[Array] = []
	for _round: String in ["first", "second"]:
		var game := start_game()
		await _play(game, true)
		outcomes.append([game.elapsed_seconds, game.player.position, game.player.hp])
		get_tree().unload_current_scene()
		await get_tree().process_frame
	check_equal(outcomes[1], outcomes[0], "the second outcome")


func test_the_start_is_safe() -> void:
	var game := start_game()
	await wait(LONG_WAIT_SECONDS)
	check_equal(game.player.hp, game.player.max_hp, "the health")
	check_equal(game.state, Main.State.PLAYING, "the state")


## Runs at the nearest monster, or else the nearest coin, until the round ends.
func _play(game: Main, fight: bool) -> void:
	while game.state == Main.State.PLAYING and game.elapsed_seconds < ROUND_LIMIT_SECONDS:
		var goal := _nearest(game.player, &"enemies" if game.monsters_left > 0 else &"coins")
		var way := Motion.offset(game.player, goal)
		_steer(_around_scenery(game.player, way))
		hold(&"attack", float(fight and goal is Enemy and way.length() < SWING_DISTANCE))
		await get_tree().physics_frame
	_steer(Vector3.ZERO)
	hold(&"attack", 0.0)


## The direction of [param way], or along the rock or tree that blocks it.
func _around_scenery(player: Player, way: Vector3) -> Vector3:
	for index: int in player.get_slide_collision_count():
		var collision := player.get_slide_collision(index)
		var normal := collision.get_normal()
		var is_wall := collision.get_angle() > player.floor_max_angle
		if is_wall and collision.get_collider() is StaticBody3D and way.dot(normal) < 0.0:
			return normal.cross(Vector3.UP).normalized()
	return way.normalized()


func _steer(direction: Vector3) -> void:
	hold(&"move_left", maxf(-direction.x, 0.0))
	hold(&"move_right", maxf(direction.x, 0.0))
	hold(&"move_forward", maxf(-direction.z, 0.0))
	hold(&"move_back", maxf(direction.z, 0.0))


func _nearest(player: Player, group: StringName) -> Node3D:
	var nearest: Node3D = null
	for node: Node3D in get_tree().get_nodes_in_group(group):
		if nearest == null or Motion.offset(player, node).length() < Motion.offset(player, nearest).length():
			nearest = node
	return nearest


func _check_new_round() -> void:
	await wait(PAUSE_SECONDS)
	var game: Main = get_tree().current_scene
	check_equal(game.state, Main.State.PLAYING, "the state")
	check_equal(game.player.hp, game.player.max_hp, "the health")
	check_equal(game.coins_collected, 0, "the number of coins")
	check(not _banner(game).visible, "the banner is gone")


func _banner(game: Main) -> Control:
	return game.hud.get_node("%Banner")


func _saved_records() -> SaveData:
	var records := SaveData.new()
	check_equal(records.read(SAVE_PATH), OK, "the result of reading the save")
	return records
