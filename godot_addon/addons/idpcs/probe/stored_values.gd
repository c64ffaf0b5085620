extends RefCounted
## Whether a value that a file stores arrives in the property that it is meant for.

const Hints := preload("../operations/hints.gd")
const Names := preload("../operations/names.gd")
const Stored := preload("../operations/stored.gd")

const UNIFORM := "shader_parameter/"


## What is wrong, or nothing. `known` holds the object's properties by name.
static func fault(object: Object, known: Dictionary, name: String, value: Variant) -> String:
	var message := ""
	# The engine's private storage does not keep to the types that it declares.
	if name in known and (known[name].usage & PROPERTY_USAGE_INTERNAL or "/_" in "/" + name):
		return ""
	if name in known:
		message = (
			_uniform_fault(known[name], value) if name.begins_with(UNIFORM) else _fault(known[name], value)
		)
	elif name.begins_with(UNIFORM) and object is ShaderMaterial and object.shader:
		message = "The shader has no such uniform.%s" % Names.suggest(name, known.keys())
	elif not name in object and not "/" in name and not _is_older_name(object, name, value):
		message = "%s has no such property.%s" % [object.get_class(), Names.suggest(name, known.keys())]
	return "%s: %s" % [name, message] if message else ""


## The engine still reads some names that its earlier versions saved, though it lists them no more.
static func _is_older_name(object: Object, name: String, value: Variant) -> bool:
	if not ClassDB.can_instantiate(object.get_class()):
		return false
	var blank: Object = ClassDB.instantiate(object.get_class())
	var defaults := Stored.properties(blank)
	blank.set(name, value)
	var is_taken := not Stored.differences(defaults, Stored.properties(blank)).is_empty()
	if blank is Node:
		blank.free()
	return is_taken


## The renderer converts freely between numbers, and between vectors and colours.
static func _uniform_fault(property: Dictionary, value: Variant) -> String:
	var numbers := [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]
	var kind_of := func(type: int) -> int:
		return TYPE_FLOAT if type in numbers else type if type in [TYPE_OBJECT, TYPE_STRING] else TYPE_COLOR
	var is_alike: bool = kind_of.call(property.type) == kind_of.call(typeof(value))
	return "" if is_alike and not value is Object else _fault(property, value)


static func _fault(property: Dictionary, value: Variant) -> String:
	if not _fits(property, value):
		var given: String = value.get_class() if value is Object else var_to_str(value).left(40)
		return "%s is not a valid %s." % [given, Hints.type_name(property)]
	if value is int and property.type == TYPE_INT and property.hint == PROPERTY_HINT_ENUM:
		var choices := Hints.choices(property)
		# The engine hides some values from the inspector, but those are negative or come right after.
		var is_script_enum: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE
		if choices and value > choices.values().max() + (0 if is_script_enum else 2):
			return "%d is none of its choices." % value
	return ""


static func _fits(property: Dictionary, value: Variant) -> bool:
	var wanted: int = property.type
	if value is Resource and property.hint == PROPERTY_HINT_RESOURCE_TYPE and property.hint_string:
		return Array(property.hint_string.split(",")).any(
			func(type: String) -> bool: return Names.is_a(value, type)
		)
	if wanted in [TYPE_NIL, typeof(value)] or value == null:
		return true
	if value is Object:
		return false
	# A node reference is stored as a path, and other values may convert with nothing lost.
	if wanted == TYPE_OBJECT:
		return value is NodePath
	var converted: Variant = type_convert(value, wanted)
	var keeps_kind := Stored.is_text(value) == Stored.is_text(converted)
	return keeps_kind and Stored.same(type_convert(converted, typeof(value)), value)
