@tool
extends RefCounted
## Turns operations on project settings into the text that project.godot stores.
## Each function gives {"name", "text"}, where null text removes the setting, or {"error"}.

const Hints := preload("hints.gd")
const Names := preload("names.gd")
const Values := preload("values.gd")

const ALL_DEVICES := -1


static func setting(operation: Dictionary) -> Dictionary:
	var name: String = operation.name
	var known := Names.properties(ProjectSettings)
	# "name.mobile" overrides a setting for one feature, and has that setting's type.
	var property: Dictionary = known.get(name, known.get(name.get_basename(), {}))
	var is_open_ended := name.begins_with("autoload/") or name.begins_with("global_group/")
	if name.begins_with("input/") and operation.value != null:
		return {"error": "Use input.set for input actions."}
	if property.is_empty() and (operation.value == null or not (operation.custom or is_open_ended)):
		var hint := Names.suggest(name, known.keys())
		return {"error": "There is no setting %s.%s To create one, set custom: true." % [name, hint]}
	if operation.value == null:
		return {"name": name, "text": null}
	var values := Values.new()
	var fallback := Hints.of_type(TYPE_STRING if is_open_ended else TYPE_NIL)
	var value: Variant = values.to_type(operation.value, property if property else fallback)
	if not values.error and name.begins_with("autoload/"):
		values.load_resource(value.trim_prefix("*"))
	elif not values.error and name == "application/run/main_scene" and value:
		if not values.load_resource(value) is PackedScene and not values.error:
			return {"error": "%s is not a scene." % value}
	return {"error": values.error} if values.error else {"name": name, "text": var_to_str(value)}


static func input_action(operation: Dictionary) -> Dictionary:
	var events := []
	for key: String in operation["keys"]:
		var code := OS.find_keycode_from_string(key)
		if code & KEY_CODE_MASK == KEY_NONE:
			return {"error": 'There is no key "%s".' % key}
		var event := InputEventKey.new()
		event.physical_keycode = (code & KEY_CODE_MASK) as Key
		event.shift_pressed = code & KEY_MASK_SHIFT
		event.ctrl_pressed = code & KEY_MASK_CTRL
		event.alt_pressed = code & KEY_MASK_ALT
		event.meta_pressed = code & KEY_MASK_META
		events.append(event)
	for button: int in operation.mouse_buttons:
		var event := InputEventMouseButton.new()
		event.button_index = button as MouseButton
		events.append(event)
	for button: int in operation.pad_buttons:
		var event := InputEventJoypadButton.new()
		event.button_index = button as JoyButton
		events.append(event)
	for event: InputEvent in events:
		event.device = ALL_DEVICES
	var action := {"deadzone": float(operation.deadzone), "events": events}
	return {"name": "input/" + operation.action, "text": var_to_str(action)}
