extends RefCounted
## Finds the faults of a scene that the engine loads without a word.

const Hints := preload("../operations/hints.gd")
const Names := preload("../operations/names.gd")
const Signatures := preload("../operations/signatures.gd")
const Stored := preload("../operations/stored.gd")


## Each fault is {"node", "message"}, with "property" or "signal" to say where in the file it is.
static func faults(scene: PackedScene) -> Array:
	var root := scene.instantiate()
	if not root:
		return [{"node": ".", "message": "The scene cannot be instantiated."}]
	var state := scene.get_state()
	var found := []
	for index in state.get_node_count():
		var node := root.get_node_or_null(state.get_node_path(index))
		if node and not _has_broken_script(node, state, index):
			found.append_array(_property_faults(node, state, index))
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


static func _property_faults(node: Node, state: SceneState, index: int) -> Array:
	var found := []
	var known := Names.properties(node)
	var path := str(state.get_node_path(index)).trim_prefix("./")
	for property in state.get_node_property_count(index):
		var name := state.get_node_property_name(index, property)
		var value: Variant = state.get_node_property_value(index, property)
		var message := ""
		if name in known:
			message = _type_fault(known[name], value)
		elif not name in node and not "/" in name:
			message = "%s has no such property.%s" % [node.get_class(), Names.suggest(name, known.keys())]
		if message:
			found.append({"node": path, "property": name, "message": "%s: %s" % [name, message]})
	return found


static func _type_fault(property: Dictionary, value: Variant) -> String:
	var wanted: int = property.type
	var fits := wanted in [TYPE_NIL, typeof(value)] or value == null
	if value is Resource and property.hint == PROPERTY_HINT_RESOURCE_TYPE and property.hint_string:
		var types := Array(property.hint_string.split(","))
		fits = types.any(func(type: String) -> bool: return Names.is_a(value, type))
	elif not fits and not value is Object:
		# A node reference is stored as a path, and other values may convert with nothing lost.
		var is_reference := wanted == TYPE_OBJECT and value is NodePath
		var keeps_kind := Stored.is_text(value) == Stored.is_text(type_convert(value, wanted))
		fits = (
			is_reference
			or (keeps_kind and Stored.same(type_convert(type_convert(value, wanted), typeof(value)), value))
		)
	var given: String = value.get_class() if value is Object else var_to_str(value).left(40)
	return "" if fits else "%s is not a valid %s." % [given, Hints.type_name(property)]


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
