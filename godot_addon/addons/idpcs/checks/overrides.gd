extends RefCounted
## Finds what other scenes set on the instances of a protected node.

const Sites := preload("sites.gd")
const Values := preload("values.gd")

## Where an instance stands is the business of the scene that holds it.
const PLACEMENT: Array[String] = [
	"position",
	"rotation",
	"scale",
	"skew",
	"transform",
	"layout_mode",
	"anchor*",
	"offset_*",
	"grow_*",
	"size_flags_*"
]


## For each instance of the node and of those below it, by SCENE:NODE: a digest, or "" if nothing is set.
static func of(scene: String, path: String, holders: Array) -> Dictionary:
	var site := scene if path == "." else "%s:%s" % [scene, path]
	var below := site + (":" if path == "." else "/")
	var sites := Sites.new()
	var found := {}
	for holder: String in holders:
		var packed := load(holder) as PackedScene
		var root := packed.instantiate() if packed else null
		if not root:
			continue
		var written := _written_in(packed.get_state(), root)
		for node: Node in [root] + root.find_children("*", "", true, false):
			var names := sites.of(node)
			if names.any(func(name: String) -> bool: return name == site or name.begins_with(below)):
				var own: Dictionary = written.get(node, {})
				if scene in names:
					_drop_placement(own)
				found[names[0]] = Values.digest(own) if own else ""
		root.free()
	return found


## What the scene itself sets on the nodes that it does not create.
static func _written_in(state: SceneState, root: Node) -> Dictionary[Node, Dictionary]:
	var written: Dictionary[Node, Dictionary] = {}
	for index in state.get_node_count():
		var node := root.get_node_or_null(state.get_node_path(index))
		if not node or state.get_node_type(index):
			continue
		var own := {}
		for number in state.get_node_property_count(index):
			var name := str(state.get_node_property_name(index, number))
			if not name.begins_with("metadata/_"):
				own[name] = Values.plain(state.get_node_property_value(index, number))
		for group in state.get_node_groups(index):
			own["group " + group] = true
		written[node] = own
	return written


static func _drop_placement(own: Dictionary) -> void:
	for name: String in own.keys():
		if PLACEMENT.any(func(pattern: String) -> bool: return name.match(pattern)):
			own.erase(name)
