extends RefCounted
## Notices a player who falls below everything solid, in a game that does nothing about it.

const Avatar := preload("avatar.gd")
const Screen := preload("screen.gd")

## A game gets this long to bring the player back or end the round.
const GRACE_FRAMES := 300
## Frames for which a hit or a mid-air jump may check a fall without ending it.
const LONGEST_CHECK := 30
const FRAMES_BEFORE_MEASURING := 30

var _avatar: Avatar
var _screen: Screen
var _falling := 0
var _resting := 0
var _below := 0
var _bottom := -INF
var _start := Vector3.ZERO
var _last := Vector3.INF
var _last_drop := 0.0
var _controls_shown := 0
var _has_been_hit := false


func _init(avatar: Avatar, screen: Screen) -> void:
	_avatar = avatar
	_screen = screen


## Call after each frame. Empty while all is well.
func check() -> String:
	var player := _avatar.node(true)
	var place := Avatar.place(player) if player else Vector3.INF
	var is_falling := place.y < _last.y and _last.is_finite()
	var drop := _last.y - place.y
	var was_hit := _below > 0 and drop < _last_drop / 2
	_last = place
	_last_drop = drop
	_has_been_hit = _below > 0 and (_has_been_hit or was_hit)
	if not is_falling or _is_supported(player) or _is_walking_down(player):
		_resting += 1
		if _resting > LONGEST_CHECK or not place.y < _bottom:
			_falling = 0
			_below = 0
			_start = place
		return ""
	_resting = 0
	_falling += 1
	if _falling == FRAMES_BEFORE_MEASURING:
		_bottom = _lowest_ground(player)
		_controls_shown = _screen.shown("Control").size()
	if _falling >= FRAMES_BEFORE_MEASURING and place.y < _bottom:
		_below += 1
	if _below != GRACE_FRAMES:
		return ""
	# A new control is taken for a game-over screen, unless something else may have ended the round.
	if _screen.shown("Control").size() > _controls_shown and not _has_been_hit:
		return ""
	var from := Avatar.written(_start, player)
	return "%s falls out of the world from %s, and the game does nothing about it." % [player.name, from]


## In a game seen from above, going down the screen is no fall.
func _is_walking_down(player: Node) -> bool:
	return player is Node2D and not _avatar.is_seen_from_the_side()


func _is_supported(player: Node) -> bool:
	if player is CharacterBody2D or player is CharacterBody3D:
		var hit: RefCounted = player.get_last_slide_collision()
		# An enemy may be falling underneath.
		var is_riding: bool = hit and hit.get_collider() and hit.get_collider().is_class(player.get_class())
		return (
			(player.is_on_floor() and not is_riding)
			or player.motion_mode == CharacterBody2D.MOTION_MODE_FLOATING
		)
	return player is not RigidBody2D and player is not RigidBody3D


## Infinitely low if there is no ground, as in a scene that holds the player alone.
func _lowest_ground(player: Node) -> float:
	var lowest := INF
	for node in player.get_viewport().find_children("*", "", true, false):
		if node is TileMapLayer and node.tile_set and node.tile_set.get_physics_layers_count():
			var end: Vector2 = node.to_global(node.map_to_local(node.get_used_rect().end))
			lowest = minf(lowest, -end.y)
		elif node is GridMap:
			for cell: Vector3i in node.get_used_cells():
				lowest = minf(lowest, node.to_global(node.map_to_local(cell)).y)
		elif node is CSGShape3D and node.use_collision or _is_ground_shape(node):
			lowest = minf(lowest, Avatar.place(node).y)
	return lowest if is_finite(lowest) else -INF


func _is_ground_shape(node: Node) -> bool:
	var holder := node.get_parent()
	return node.get_class().begins_with("Collision") and (holder is StaticBody2D or holder is StaticBody3D)
