extends RefCounted
## The node that the player moves, and the actions that move it.
##
## Places are Vector3 in both worlds, with 2D in the XY plane and +Y up.

const Expressions := preload("expressions.gd")

const KEYS := [[KEY_A, KEY_LEFT], [KEY_D, KEY_RIGHT], [KEY_W, KEY_UP], [KEY_S, KEY_DOWN]]
const DIRECTIONS := ["left", "right", "up|forward", "down|back"]
const PIXELS_PER_METRE := 40.0
const FRAMES_BETWEEN_SEARCHES := 30

var _tree: SceneTree
var _expressions: Expressions
var _job: Dictionary
var _found: Node
var _searched_at := -FRAMES_BETWEEN_SEARCHES


func _init(tree: SceneTree, expressions: Expressions, job: Dictionary) -> void:
	_tree = tree
	_expressions = expressions
	_job = job


## With [param patient], a game that has no player is not searched in every frame.
func node(patient := false) -> Node:
	if is_instance_valid(_found) and _found.is_inside_tree():
		return _found
	_found = null
	if patient and Engine.get_process_frames() < _searched_at + FRAMES_BETWEEN_SEARCHES:
		return null
	_searched_at = Engine.get_process_frames()
	var found: Variant = _expressions.value(_job.player) if _job.has("player") else _search()
	if found is Node2D or found is Node3D:
		_found = found
	return _found


## The actions for left, right, up and down; one that the game lacks is empty.
func controls() -> Array:
	if _job.has("controls"):
		return _job.controls
	var own := actions().map(str)
	var found := range(KEYS.size()).map(_action_for.bind(own))
	return found if found[0] and found[1] else ["ui_left", "ui_right", "ui_up", "ui_down"]


## The project's own actions.
func actions() -> Array:
	return InputMap.get_actions().filter(func(action: String) -> bool: return not action.begins_with("ui_"))


## Whether the player, in 2D, is under gravity.
func is_seen_from_the_side() -> bool:
	var player := node()
	if player is not PhysicsBody2D:
		return false
	if player is RigidBody2D:
		return player.gravity_scale > 0.0
	var source := source_of(player).to_lower()
	return "gravity" in source or "is_on_floor" in source


## A place as an expression of a scenario.
static func written(point: Vector3, world: Node) -> String:
	if world is Node2D:
		return "Vector2(%d, %d)" % [point.x, -point.y]
	return ("Vector3(%.1f, %.1f, %.1f)" % [point.x, point.y, point.z]).replace("-0.0", "0.0")


static func place(of: Variant) -> Vector3:
	var point: Variant = of.global_position if of is Node else of
	return Vector3(point.x, -point.y, 0) if point is Vector2 or point is Vector2i else Vector3(point)


## The length of a metre in the world of a node.
static func metre(of: Node) -> float:
	return PIXELS_PER_METRE if of is Node2D else 1.0


static func source_of(holder: Node) -> String:
	var source := ""
	var script := holder.get_script() as Script
	while script:
		source += script.source_code
		script = script.get_base_script()
	return source


func _search() -> Node:
	var best: Node = null
	var best_score := 2
	for candidate in _tree.root.find_children("*", "", true, false):
		if candidate is CollisionObject2D or candidate is CollisionObject3D:
			var score := _likeness(candidate)
			if score > best_score:
				best = candidate
				best_score = score
	return best


func _likeness(candidate: Node) -> int:
	if not candidate.get_script():
		return 0
	var source := source_of(candidate)
	var is_named := candidate.name.containsn("player") or candidate.is_in_group(&"player")
	var reads_input := ["Input.get_vector", "Input.get_axis", "Input.is_action_pressed", "Input.get_action"]
	var is_body := candidate is CharacterBody2D or candidate is CharacterBody3D
	return 2 * int(is_named) + 3 * int(reads_input.any(source.contains)) + int(is_body)


func _action_for(direction: int, own: Array) -> String:
	var pattern := RegEx.create_from_string("(?i)" + DIRECTIONS[direction])
	var best := ""
	var best_score := 0
	for action: String in own:
		var score := int(pattern.search(action) != null)
		for event in InputMap.action_get_events(action):
			if event is InputEventKey and not event.get_modifiers_mask():
				var key := maxi(event.keycode, event.physical_keycode)
				score += 4 if key == KEYS[direction][0] else 2 * int(key == KEYS[direction][1])
		if score > best_score:
			best = action
			best_score = score
	return best
