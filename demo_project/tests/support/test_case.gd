extends Node
## The base of every test file: checks, waiting, input and a game of its own for each test.

## Tests never touch the player's real save.
const SAVE_PATH: String = "user://test_save.json"
const MAIN_SCENE: String = "res://main.tscn"

var _failures: PackedStringArray = []
var _checks: int = 0


## Runs one test method, cleans up after it, and returns what failed.
func run(method: String) -> PackedStringArray:
	_remove_save()
	await call(method)
	for action: StringName in InputMap.get_actions():
		Input.action_release(action)
	get_tree().unload_current_scene()
	_remove_save()
	await get_tree().process_frame
	if _checks == 0:
		_failures.append("The test checked nothing.")
	return _failures


func check(condition: bool, expectation: String) -> void:
	_checks += 1
	if not condition:
		_failures.append("Expected that %s." % expectation)


func check_equal(actual: Variant, expected: Variant, what: String) -> void:
	check(actual == expected, "%s is %s, but it is %s" % [what, expected, actual])


## Starts the main scene as the current one.
func start_game() -> Main:
	var game: Main = (load(MAIN_SCENE) as PackedScene).instantiate()
	game.save_path = SAVE_PATH
	get_tree().root.add_child(game)
	get_tree().current_scene = game
	return game


## Waits for [param seconds] of game time.
func wait(seconds: float) -> void:
	await get_tree().create_timer(seconds, true, true).timeout


## Holds an input action down, as a device would. A [param strength] of 0 lets it go.
func hold(action: StringName, strength: float = 1.0) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = strength > 0.0
	event.strength = strength
	Input.parse_input_event(event)


## Presses an input action and lets it go.
func tap(action: StringName) -> void:
	hold(action)
	await get_tree().physics_frame
	await get_tree().physics_frame
	hold(action, 0.0)


## The text of the HUD's label with this unique name.
func hud_text(game: Main, label: String) -> String:
	return (game.hud.get_node("%" + label) as Label).text


func _remove_save() -> void:
	if FileAccess.file_exists(SAVE_PATH):
		DirAccess.remove_absolute(SAVE_PATH)
