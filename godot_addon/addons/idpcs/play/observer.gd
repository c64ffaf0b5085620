extends RefCounted
## Describes the game as it stands, for a model or the explorer.

const Playhead := preload("playhead.gd")

const MOST_LISTED := 40
const MOST_NODES := 150
const LONGEST_TEXT := 200

var _play: Playhead


func _init(play: Playhead) -> void:
	_play = play


func state(watched: Array) -> Dictionary:
	var player := _play.avatar.node()
	var values := {}
	for expression: String in watched:
		var value: Variant = _play.expressions.plain(_play.expressions.value(expression))
		values[expression] = {"error": _play.expressions.problem} if _play.expressions.problem else value
	var texts := (_play.screen.shown("Label") + _play.screen.shown("RichTextLabel")).map(_text_of)
	return {
		"scene": _play.scope.scene().scene_file_path,
		"paused": _play.tree.paused,
		"variables": _properties(_play.scope.scene(), PROPERTY_USAGE_SCRIPT_VARIABLE),
		"player": _player(player) if player else null,
		"texts": texts.filter(func(text: String) -> bool: return text != "").slice(0, MOST_LISTED),
		"buttons": _play.screen.buttons().slice(0, MOST_LISTED).map(_button),
		"actions": _play.avatar.actions(),
		"held": _play.inputs.held.keys(),
		"signals": _play.signals.take_recent(),
		"values": values,
	}


## A node's properties, and the nodes below it, nearest first.
func inspect(path: String) -> Dictionary:
	var node := _play.scope.find(path.trim_prefix("$"))
	if not node:
		return {"mistake": _play.scope.why_missing(path.trim_prefix("$"))}
	var below := node.get_children()
	var nodes := []
	while below and nodes.size() < MOST_NODES:
		var next: Node = below.pop_front()
		nodes.append({"path": _play.scope.path_of(next), "type": next.get_class()})
		below += next.get_children()
	var properties := _properties(node, PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_EDITOR)
	return {"type": node.get_class(), "properties": properties, "nodes": nodes}


func _player(player: Node) -> Dictionary:
	return {
		"path": _play.scope.path_of(player),
		"position": _play.expressions.plain(player.global_position),
		"variables": _properties(player, PROPERTY_USAGE_SCRIPT_VARIABLE),
	}


func _button(button: Node) -> Dictionary:
	return {"path": _play.scope.path_of(button), "text": _text_of(button)}


func _text_of(control: Node) -> String:
	return _play.screen.text_of(control).left(LONGEST_TEXT)


func _properties(node: Node, usage: int) -> Dictionary:
	var values := {}
	for property in node.get_property_list():
		if property.usage & usage and not property.name.begins_with("_"):
			var value: Variant = node.get(property.name)
			values[property.name] = _play.expressions.plain(value)
	return values
