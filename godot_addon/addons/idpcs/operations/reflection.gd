@tool
extends RefCounted
## Describes classes and nodes for the planner.

const Hints := preload("hints.gd")
const Names := preload("names.gd")
const Signatures := preload("signatures.gd")
const Stored := preload("stored.gd")

const LONGEST_VALUE := 200


static func of_object(object: Object) -> Dictionary:
	var description := _describe(object.get_class(), object.get_script())
	for property: Dictionary in Names.properties(object).values():
		if property.usage & (PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_EDITOR):
			description.properties.append(
				_property(property, Stored.plain(object.get(property.name), object))
			)
	return description


static func of_class(type: String) -> Dictionary:
	var script := Names.script_of_class(type)
	var native := String(script.get_instance_base_type()) if script else type
	if not ClassDB.class_exists(native):
		return {"error": Names.why_not_creatable(type, "Object")}
	# Only an instance lists such properties as theme overrides.
	if not Names.why_not_creatable(type, "Node"):
		var node := Names.create(type)
		var of_node := of_object(node)
		node.free()
		return of_node
	var description := _describe(native, script)
	for property in script.get_script_property_list() if script else []:
		if property.usage & PROPERTY_USAGE_STORAGE:
			description.properties.append(
				_property(property, script.get_property_default_value(property.name))
			)
	for property in ClassDB.class_get_property_list(native):
		if not property.usage & Names.HEADINGS:
			description.properties.append(
				_property(property, ClassDB.class_get_property_default_value(native, property.name))
			)
	return description


static func _describe(native: String, script: Script) -> Dictionary:
	var inherits := PackedStringArray()
	var base := ClassDB.get_parent_class(native)
	while base:
		inherits.append(base)
		base = ClassDB.get_parent_class(base)
	var signals := ClassDB.class_get_signal_list(native)
	var methods := ClassDB.class_get_method_list(native)
	if script:
		signals = script.get_script_signal_list() + signals
		methods = script.get_script_method_list() + methods
	return {
		"type": native,
		"inherits": inherits,
		"script": script.resource_path if script else null,
		"properties": [],
		"signals": signals.map(Signatures.show),
		"methods": methods.map(Signatures.show),
		"constants": ClassDB.class_get_integer_constant_list(native, true),
	}


static func _property(property: Dictionary, value: Variant) -> Dictionary:
	return {
		"name": property.name,
		"type": Hints.type_name(property),
		"value": var_to_str(Stored.plain(value)).left(LONGEST_VALUE),
		"choices": Hints.choices(property).keys(),
	}
