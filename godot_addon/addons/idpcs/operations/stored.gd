@tool
extends RefCounted
## What a file would store of an object, in a form that compares across copies of it.

const DEEPEST := 8


static func properties(object: Object, depth := 0) -> Dictionary:
	var values := {}
	for property in object.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			values[property.name] = plain(object.get(property.name), object, depth)
	return values


## What saving the scene would write: its nodes, their properties and its connections.
static func scene(top: Node) -> Dictionary:
	var packed := PackedScene.new()
	packed.pack(top)
	var state := packed.get_state()
	var saved := {}
	for index in state.get_node_count():
		var path := str(state.get_node_path(index)).trim_prefix("./")
		var instance := state.get_node_instance(index)
		saved[path] = instance.resource_path if instance else String(state.get_node_type(index))
		for property in state.get_node_property_count(index):
			var key := "%s:%s" % [path, state.get_node_property_name(index, property)]
			saved[key] = plain(state.get_node_property_value(index, property))
	for index in state.get_connection_count():
		var from := "%s:%s" % [state.get_connection_source(index), state.get_connection_signal(index)]
		var to := "%s:%s" % [state.get_connection_target(index), state.get_connection_method(index)]
		saved[from + " " + to] = state.get_connection_flags(index)
	return saved


## Replaces objects by their paths. Built-in resources are opened up `depth` levels deep.
static func plain(value: Variant, holder: Object = null, depth := 0) -> Variant:
	if typeof(value) == TYPE_OBJECT and not is_instance_valid(value):
		return null
	if value is Resource:
		if not value.is_built_in():
			return value.resource_path
		return properties(value, depth - 1) if depth > 0 else value.get_class()
	if value is Node and holder is Node:
		return holder.get_path_to(value)
	if value is Object:
		return value.get_class()
	if value is Array:
		var items := []
		for item: Variant in value:
			items.append(plain(item, holder, depth))
		return items
	if value is Dictionary:
		var entries := {}
		for key: Variant in value:
			entries[plain(key, holder)] = plain(value[key], holder, depth)
		return entries
	return value


## Equality of plain values, allowing for the precision that a file loses.
static func same(a: Variant, b: Variant) -> bool:
	if typeof(a) != typeof(b):
		if (a is int or a is float) and (b is int or b is float):
			return is_equal_approx(a, b)
		return is_text(a) and is_text(b) and str(a) == str(b)
	match typeof(a):
		TYPE_FLOAT:
			return is_equal_approx(a, b)
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR4, TYPE_RECT2, TYPE_COLOR, TYPE_QUATERNION:
			return a.is_equal_approx(b)
		TYPE_BASIS, TYPE_TRANSFORM2D, TYPE_TRANSFORM3D, TYPE_AABB, TYPE_PLANE:
			return a.is_equal_approx(b)
		TYPE_ARRAY:
			return a.size() == b.size() and range(a.size()).all(func(i: int) -> bool: return same(a[i], b[i]))
		TYPE_DICTIONARY:
			return differences(a, b).is_empty()
	return a == b


## The keys under which two dictionaries of plain values differ.
static func differences(a: Dictionary, b: Dictionary) -> Array:
	return a.merged(b).keys().filter(func(key: Variant) -> bool: return not same(a.get(key), b.get(key)))


static func is_text(value: Variant) -> bool:
	return value is String or value is StringName or value is NodePath
