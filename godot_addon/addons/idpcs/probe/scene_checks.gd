extends RefCounted
## Finds the faults of a scene that the engine loads without a word.

const AnimationChecks := preload("animation_checks.gd")
const Names := preload("../operations/names.gd")
const Signatures := preload("../operations/signatures.gd")
const StoredValues := preload("stored_values.gd")


## Each fault is {"node", "message"}, with the "signal" of a connection.
static func faults(scene: PackedScene) -> Array:
	var root := scene.instantiate()
	if not root:
		return [{"node": ".", "message": "The scene cannot be instantiated."}]
	var state := scene.get_state()
	var found := []
	for index in state.get_node_count():
		var node := root.get_node_or_null(state.get_node_path(index))
		if node and not _has_broken_script(node, state, index):
			found.append_array(_node_faults(node, state, index))
	for index in state.get_connection_count():
		found.append_array(_connection_faults(root, state, index))
	root.free()
	return found


## A script that does not compile is reported once, not for each of its variables and methods.
static func _has_broken_script(node: Node, state: SceneState, index: int) -> bool:
	for property in state.get_node_property_count(index):
		if state.get_node_property_name(index, property) == "script" and not node.get_script():
			return state.get_node_property_value(index, property) != null
	return _is_broken(node)


static func _is_broken(node: Node) -> bool:
	var script: Script = node.get_script()
	return script != null and not script.can_instantiate()


static func _node_faults(node: Node, state: SceneState, index: int) -> Array:
	var messages := []
	var known := Names.properties(node)
	for property in state.get_node_property_count(index):
		var name := state.get_node_property_name(index, property)
		var value: Variant = state.get_node_property_value(index, property)
		messages.append(StoredValues.fault(node, known, name, value))
		if value is NodePath and name in known and known[name].type == TYPE_OBJECT:
			messages.append(_reference_fault(node, known[name], value))
	if node is AnimationMixer:
		messages.append_array(AnimationChecks.faults(node))
	var path := str(state.get_node_path(index)).trim_prefix("./")
	var found := []
	for message: String in messages:
		if message:
			found.append({"node": path, "message": message})
	return found


static func _reference_fault(node: Node, property: Dictionary, path: NodePath) -> String:
	var target: Node = null if path.is_absolute() else node.get_node_or_null(path)
	if not target or _is_broken(target) or node.get(property.name) == target:
		return ""
	var types := Array(property.hint_string.split(","))
	if types.any(func(type: String) -> bool: return Names.is_a(target, type)):
		return ""
	return "%s: %s is not a valid %s." % [property.name, path, property.hint_string]


static func _connection_faults(root: Node, state: SceneState, index: int) -> Array:
	var source := root.get_node_or_null(state.get_connection_source(index))
	var target := root.get_node_or_null(state.get_connection_target(index))
	var signal_name := state.get_connection_signal(index)
	var message := ""
	if not source or not target:
		var absent := state.get_connection_target(index) if source else state.get_connection_source(index)
		message = "The connection of %s names the missing node %s." % [signal_name, absent]
	elif not _is_broken(source) and not _is_broken(target):
		var binds := state.get_connection_binds(index).size()
		if state.get_connection_flags(index) & CONNECT_APPEND_SOURCE_OBJECT:
			binds += 1
		var method := state.get_connection_method(index)
		message = Signatures.mismatch(
			source, signal_name, target, method, binds, state.get_connection_unbinds(index)
		)
	var path := str(state.get_connection_source(index))
	return [{"node": path, "signal": signal_name, "message": message}] if message else []
