extends "res://tests/support/test_case.gd"
## The sword, the bite and what a round needs to be won.

const MOMENT_SECONDS: float = 0.1
const FAR_TOO_MUCH: int = 1000


func test_a_swing_hits_a_monster_in_front_once() -> void:
	var game := start_game()
	var enemy := _place_enemy(game, Vector3.FORWARD)
	await tap(&"attack")
	await wait(game.player.sword.cooldown_seconds)
	check_equal(enemy.hp, enemy.max_hp - game.player.sword.damage, "the monster's health")


func test_a_swing_misses_a_monster_behind() -> void:
	var game := start_game()
	var enemy := _place_enemy(game, Vector3.BACK)
	await tap(&"attack")
	await wait(game.player.sword.cooldown_seconds)
	check_equal(enemy.hp, enemy.max_hp, "the monster's health")


func test_a_monster_chases_and_bites() -> void:
	var game := start_game()
	var enemy := _place_enemy(game, Vector3.BACK)
	enemy.position += Vector3.BACK * enemy.attack_range
	await wait(enemy.attack_range / enemy.speed + enemy.windup_seconds + enemy.recovery_seconds)
	check_equal(game.player.hp, game.player.max_hp - enemy.damage, "the player's health")


func test_a_hit_breaks_off_a_bite() -> void:
	var game := start_game()
	var enemy := _place_enemy(game, Vector3.FORWARD)
	await wait(MOMENT_SECONDS)
	check_equal(enemy.state, Enemy.State.WINDING_UP, "the monster's state")
	enemy.take_hit(1, Vector3.ZERO)
	await wait(enemy.windup_seconds)
	check_equal(game.player.hp, game.player.max_hp, "the player's health")


func test_the_player_is_safe_for_a_while_after_a_hit() -> void:
	var player := start_game().player
	player.take_hit(1, Vector3.ZERO)
	var after_one_hit := player.hp
	player.take_hit(1, Vector3.ZERO)
	check_equal(player.hp, after_one_hit, "the health straight after a hit")
	await wait(player.invulnerable_seconds + MOMENT_SECONDS)
	player.take_hit(1, Vector3.ZERO)
	check_equal(player.hp, after_one_hit - 1, "the health later")


func test_beating_every_monster_is_not_yet_a_win() -> void:
	var game := start_game()
	for enemy: Enemy in get_tree().get_nodes_in_group(&"enemies"):
		enemy.take_hit(FAR_TOO_MUCH, Vector3.ZERO)
		enemy.take_hit(FAR_TOO_MUCH, Vector3.ZERO)
	check_equal(game.monsters_left, 0, "the number of monsters, each counted once,")
	check_equal(game.state, Main.State.PLAYING, "the state")


## Puts a monster just within its attack range of the player.
func _place_enemy(game: Main, direction: Vector3) -> Enemy:
	var enemy: Enemy = get_tree().get_first_node_in_group(&"enemies")
	var distance := enemy.attack_range - enemy.speed * get_physics_process_delta_time()
	enemy.global_position = game.player.global_position + direction * distance
	return enemy
