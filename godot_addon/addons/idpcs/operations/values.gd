@tool
extends RefCounted
## Writes a plan's JSON values to properties, checking each against the property's type and hint.

const Hints := preload("hints.gd")
const Names := preload("names.gd")
const Stored := preload("stored.gd")

## How many numbers make each of the types that can be given as a list of numbers.
const SIZES: Dictionary[int, int] = {
	TYPE_VECTOR2: 2,
	TYPE_VECTOR2I: 2,
	TYPE_VECTOR3: 3,
	TYPE_VECTOR3I: 3,
	TYPE_VECTOR4: 4,
	TYPE_VECTOR4I: 4,
	TYPE_RECT2: 4,
	TYPE_RECT2I: 4,
	TYPE_QUATERNION: 4,
	TYPE_PLANE: 4,
	TYPE_COLOR: 4,
	TYPE_AABB: 6,
	TYPE_TRANSFORM2D: 6,
	TYPE_BASIS: 9,
	TYPE_TRANSFORM3D: 12,
	TYPE_PROJECTION: 16,
}
const PACKED_ITEMS: Dictionary[int, int] = {
	TYPE_PACKED_BYTE_ARRAY: TYPE_INT,
	TYPE_PACKED_INT32_ARRAY: TYPE_INT,
	TYPE_PACKED_INT64_ARRAY: TYPE_INT,
	TYPE_PACKED_FLOAT32_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_FLOAT64_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_STRING_ARRAY: TYPE_STRING,
	TYPE_PACKED_VECTOR2_ARRAY: TYPE_VECTOR2,
	TYPE_PACKED_VECTOR3_ARRAY: TYPE_VECTOR3,
	TYPE_PACKED_VECTOR4_ARRAY: TYPE_VECTOR4,
	TYPE_PACKED_COLOR_ARRAY: TYPE_COLOR,
}
const WHOLE_TYPES: Array[int] = [TYPE_VECTOR2I, TYPE_VECTOR3I, TYPE_VECTOR4I, TYPE_RECT2I]
const IDENTITY: PackedStringArray = ["name", "owner", "scene_file_path", "resource_path"]
const LAYOUT_BY_POSITION := 0
const LAYOUT_BY_ANCHORS := 1

## Why the last call failed; empty while all is well.
var error := ""


func write_all(object: Object, values: Dictionary) -> void:
	# The script brings properties that the others may name.
	if values.has("script"):
		_write(object, "script", values.script)
	for name: String in values:
		if name != "script" and not error:
			_write(object, name, values[name])


## `holder` is the object that gets the value: node paths start there.
func to_type(given: Variant, property: Dictionary, holder: Object = null) -> Variant:
	var type: int = property.type
	var value: Variant = null
	if type == TYPE_NIL:
		return _to_any(given)
	if type == TYPE_OBJECT:
		return _to_object(given, property, holder)
	if type == TYPE_BOOL and given is bool:
		value = given
	elif type == TYPE_INT or type == TYPE_FLOAT:
		value = _to_number(given, property, holder)
	elif type in [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]:
		value = _to_text(given, property, holder)
	elif given is String:
		value = _to_color(given) if type == TYPE_COLOR else _from_literal(given, type)
	elif given is Array and type in SIZES:
		value = _from_numbers(given, type)
	elif given is Array and (type == TYPE_ARRAY or type in PACKED_ITEMS):
		value = _to_array(given, property, holder)
	elif given is Dictionary and type == TYPE_DICTIONARY:
		value = _to_dictionary(given, property, holder)
	if value == null:
		_fail("%s is not a valid %s." % [JSON.stringify(given), type_string(type)])
	return value


func _write(object: Object, name: String, given: Variant) -> void:
	if object is Control and name.begins_with("anchor") and object.layout_mode == LAYOUT_BY_POSITION:
		object.layout_mode = LAYOUT_BY_ANCHORS  # As in the inspector, anchors count only in this mode.
	elif object is Control and name.begins_with("anchor") and object.get_parent() is Container:
		_fail("%s is in a container, which places it. Use its size flags instead." % object.name)
	var property := _find_property(object, name)
	if error:
		return
	var clears: bool = given == null and property.get("usage", 0) & PROPERTY_USAGE_CHECKABLE
	var value: Variant = null if clears else to_type(given, property, object)
	if name == "script" and value and not error:
		_check_script(object, value)
	if not error:
		_assign(object, name, value, property.get("usage", PROPERTY_USAGE_STORAGE))
	if error:
		error = "%s: %s" % [name, error]


func _assign(object: Object, name: String, value: Variant, usage: int) -> void:
	var wanted: Variant = Stored.plain(value, object)
	# Such a property as rotation_degrees is stored by way of another.
	var is_indirect := not usage & (PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_CHECKABLE)
	var must_show := is_indirect and not Stored.same(Stored.plain(object.get(name), object), wanted)
	var stored := Stored.properties(object) if must_show else {}
	object.set(name, _typed_like(object.get(name), value))
	var read: Variant = Stored.plain(object.get(name), object)
	if not Stored.same(read, wanted):
		_fail("The engine did not take %s; it reads back as %s." % [var_to_str(wanted), var_to_str(read)])
	elif must_show and Stored.same(stored, Stored.properties(object)):
		_fail("A scene does not store this property here. A script or the node's container must set it.")


func _find_property(object: Object, name: String) -> Dictionary:
	var known := Names.properties(object)
	if name in IDENTITY:
		_fail("%s cannot be set as a property." % name)
	elif name.begins_with("metadata/"):
		return Hints.of_type(TYPE_NIL)
	elif name == "script":
		return Hints.of_type(TYPE_OBJECT, PROPERTY_HINT_RESOURCE_TYPE, "Script")
	elif name in known:
		return known[name]
	else:
		var script: Script = object.get_script()
		var hint := Names.suggest(name, known.keys())
		if (
			script
			and script.get_script_property_list().any(func(p: Dictionary) -> bool: return p.name == name)
		):
			hint = " The variable is not exported, so a scene cannot store it."
		elif script and script.get_instance_base_type().is_empty():
			hint = " Its script %s does not compile." % script.resource_path
		_fail("%s has no property %s.%s" % [object.get_class(), name, hint])
	return {}


func _check_script(object: Object, script: Script) -> void:
	var base := script.get_instance_base_type()
	if base and not object.is_class(base):
		_fail("%s extends %s, so it does not fit a %s." % [script.resource_path, base, object.get_class()])


func _typed_like(current: Variant, value: Variant) -> Variant:
	if (current is Array or current is Dictionary) and typeof(current) == typeof(value):
		var typed: Variant = current.duplicate()
		typed.assign(value)
		return typed
	return value


func _to_number(given: Variant, property: Dictionary, holder: Object) -> Variant:
	var choices := Hints.choices(property)
	if choices and property.type == TYPE_INT:
		if given is String and holder and not Hints.is_label(given, choices):
			var constant: Variant = Hints.constant_of(given, holder, property.get("name", ""))
			given = given if constant == null else constant
		return _to_choice(given, choices, property.hint == PROPERTY_HINT_FLAGS)
	if not (given is int or given is float) or (property.type == TYPE_INT and given != floor(given)):
		return null
	var limits := Hints.limits(property)
	var nearest := clampf(given, limits[0], limits[1])
	if not is_equal_approx(nearest, given):
		_fail("%s is outside the range %s to %s." % [given, limits[0], limits[1]])
	return type_convert(given, property.type)


func _to_choice(given: Variant, choices: Dictionary[String, int], are_flags: bool) -> Variant:
	if given is int and (are_flags or given in choices.values()):
		return given
	var total := 0
	for name: Variant in given if are_flags and given is Array else [given]:
		var number: Variant = Hints.number_of(name, choices) if name is String else null
		if number == null:
			return _fail("%s is not one of: %s." % [JSON.stringify(name), ", ".join(choices.keys())])
		total |= number
	return total


func _to_text(given: Variant, property: Dictionary, holder: Object) -> Variant:
	if not given is String:
		return _fail("%s is not text; put it in quotes." % JSON.stringify(given))
	var choices := Hints.choices(property)
	# The engine fills its own lists of names as it runs, so only a script's list is complete.
	if choices and property.get("usage", 0) & PROPERTY_USAGE_SCRIPT_VARIABLE and not given in choices:
		_fail('"%s" is not one of: %s.' % [given, ", ".join(choices.keys())])
	var is_relative: bool = property.type == TYPE_NODE_PATH and given and not given.begins_with("/")
	if is_relative and holder is Node:
		_to_node(given, holder)
	return type_convert(given, property.type)


func _to_color(given: String) -> Variant:
	var color := Color.from_string(given, Color(-1, -1, -1))
	return color if color.r >= 0 else _from_literal(given, TYPE_COLOR)


func _from_literal(given: String, type: int) -> Variant:
	# The engine's parser would also make objects and load files.
	if not given.begins_with(type_string(type) + "(") or "Object(" in given or "Resource(" in given:
		return null
	if type in SIZES:
		var numbers: Variant = str_to_var(
			"[%s]" % given.trim_prefix(type_string(type) + "(").trim_suffix(")")
		)
		return _from_numbers(numbers, type) if numbers is Array else null
	return str_to_var(given)


func _from_numbers(given: Array, type: int) -> Variant:
	var numbers := given + [1] if type == TYPE_COLOR and given.size() == 3 else given
	for number: Variant in numbers:
		if not (number is int or number is float) or (type in WHOLE_TYPES and number != floor(number)):
			return null
	if numbers.size() != SIZES[type]:
		return _fail("A %s takes %d numbers, not %d." % [type_string(type), SIZES[type], given.size()])
	return str_to_var("%s(%s)" % [type_string(type), ", ".join(numbers.map(var_to_str))])


func _to_array(given: Array, property: Dictionary, holder: Object) -> Variant:
	var is_packed: bool = property.type in PACKED_ITEMS
	var item := Hints.of_type(PACKED_ITEMS[property.type]) if is_packed else Hints.item(property)
	var items := given.map(func(value: Variant) -> Variant: return to_type(value, item, holder))
	return null if error else type_convert(items, property.type)


func _to_dictionary(given: Dictionary, property: Dictionary, holder: Object) -> Dictionary:
	var key_type := Hints.item(property, 0)
	var entries := {}
	for key: String in given:
		# JSON has only text keys.
		var given_key: Variant = key.to_int() if key_type.type == TYPE_INT and key.is_valid_int() else key
		entries[to_type(given_key, key_type, holder)] = to_type(given[key], Hints.item(property, 1), holder)
	return entries


func _to_any(given: Variant) -> Variant:
	if given is Array:
		return given.map(_to_any)
	if given is Dictionary:
		return _to_dictionary(given, Hints.of_type(TYPE_DICTIONARY), null)
	for type in SIZES if given is String else {}:
		if given.begins_with(type_string(type) + "("):
			return to_type(given, Hints.of_type(type))
	return given


func _to_object(given: Variant, property: Dictionary, holder: Object) -> Object:
	var object: Object = null
	if given is String and property.hint == PROPERTY_HINT_NODE_TYPE and holder is Node:
		object = _to_node(given, holder)
	elif given is String and (given.begins_with("res://") or given.begins_with("uid://")):
		object = load_resource(given)
	elif given is Dictionary and given.get("type") is String and given.get("properties", {}) is Dictionary:
		object = _new_resource(given)
	elif given != null:
		var forms := 'a res:// path, or {"type": …, "properties": {…}}'
		_fail("%s is not a valid %s. Give %s." % [JSON.stringify(given), Hints.type_name(property), forms])
	var wanted: Array = Array(property.hint_string.split(",", false))
	if object and wanted and not wanted.any(func(type: String) -> bool: return Names.is_a(object, type)):
		_fail("%s is a %s, not a %s." % [JSON.stringify(given), object.get_class(), " or ".join(wanted)])
	return object


func load_resource(path: String) -> Resource:
	var file := ResourceUID.ensure_path(path)
	if not FileAccess.file_exists(file):
		return _fail("%s does not exist." % path)
	var resource := load(file)
	return resource if resource else _fail("%s cannot be loaded." % path)


func _new_resource(given: Dictionary) -> Resource:
	for key: String in given:
		if not key in ["type", "properties"]:
			return _fail('Put %s inside "properties".' % key)
	_fail(Names.why_not_creatable(given.type, "Resource"))
	if error:
		return null
	var resource: Resource = Names.create(given.type)
	write_all(resource, given.get("properties", {}))
	return resource


func _to_node(path: String, holder: Node) -> Node:
	var node := holder.get_node_or_null(path)
	return node if node else _fail("There is no node at %s, seen from %s." % [path, holder.name])


func _fail(message: String) -> Variant:
	if not error:
		error = message
	return null
