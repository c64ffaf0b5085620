extends RefCounted
## Puts an old save where the game looks for it, and notes what the project's loaders make of it.

const Report := preload("report.gd")

const DEEPEST := 5


static func put_in_place(save: Dictionary) -> void:
	for place: String in save.places:
		DirAccess.make_dir_recursive_absolute(place.get_base_dir())
		DirAccess.copy_absolute(save.fixture, place)


static func try_loaders(report: Report, save: Dictionary) -> void:
	for loader: Dictionary in save.loaders:
		report.turn_to(loader.script, "saves")
		var script := load(loader.script) as GDScript
		if not script or not script.can_instantiate() or script.is_abstract():
			continue
		put_in_place(save)
		var holder: Object = script.new()
		var defaults := _values(holder)
		var result: Variant = holder.callv(loader.method, [save.places[0]] if loader.takes_path else [])
		var taken := _values(holder).merged(_values(result, "result") if _holds_data(result) else {})
		for key: String in defaults:
			if taken.get(key) == defaults[key]:
				taken.erase(key)
		report.send({"read": {"loader": loader.name, "refusal": _refusal(result, loader), "values": taken}})


static func _holds_data(result: Variant) -> bool:
	return result is Dictionary or result is Array or result is Object


static func _refusal(result: Variant, loader: Dictionary) -> String:
	if result is int and loader.returns == "Error" and result != OK:
		return error_string(result)
	return "false" if result is bool and not result else ""


## Every plain value inside, as text, by its path.
static func _values(value: Variant, path := "", depth := 0) -> Dictionary:
	var parts := {}
	if value is Dictionary:
		parts = value
	elif value is Array:
		for index: int in value.size():
			parts[index] = value[index]
	elif typeof(value) == TYPE_OBJECT and is_instance_valid(value):
		parts = _variables(value)
	else:
		return {} if value == null else {path: str(value).trim_suffix(".0")}
	var found := {}
	if depth < DEEPEST:
		for key: Variant in parts:
			found.merge(_values(parts[key], ("%s.%s" % [path, key]).trim_prefix("."), depth + 1))
	return found


static func _variables(object: Object) -> Dictionary:
	var found := {}
	if object is ConfigFile:
		for section: String in object.get_sections():
			for key: String in object.get_section_keys(section):
				found["%s.%s" % [section, key]] = object.get_value(section, key)
	for property in object.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			found[property.name] = object.get(property.name)
	return found
