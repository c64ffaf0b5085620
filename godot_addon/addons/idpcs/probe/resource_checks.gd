extends RefCounted
## Finds the values of resources, built-in ones too, that the engine drops or converts without a word.

const Names := preload("../operations/names.gd")
const StoredValues := preload("stored_values.gd")


## `sections` is what the file's text says: each has a `path` and `values` with a `name`, a `line`, and
## either a `text` or the `path` and `type` of a resource. Each fault is {"line", "message"}.
static func faults(sections: Array) -> Array:
	var found := []
	for section: Dictionary in sections:
		var resource := ResourceLoader.get_cached_ref(section.path)
		var script: Script = resource.get_script() if resource else null
		if not resource or (script and not script.can_instantiate()):
			continue
		var known := Names.properties(resource)
		for stored: Dictionary in section["values"]:
			var value: Variant = _resource_of(stored) if stored.has("path") else str_to_var(stored.text)
			var message := StoredValues.fault(resource, known, stored.name, value)
			if message:
				found.append({"line": stored.line, "message": message})
	return found


## One that its property refused is gone already, and another of its class stands in.
static func _resource_of(stored: Dictionary) -> Object:
	var resource := ResourceLoader.get_cached_ref(stored.path)
	if resource or not "::" in stored.path:
		return resource if resource or not ResourceLoader.exists(stored.path) else load(stored.path)
	var is_plain: bool = stored.type != "Resource" and ClassDB.is_parent_class(stored.type, "Resource")
	return ClassDB.instantiate(stored.type) if is_plain and ClassDB.can_instantiate(stored.type) else null
