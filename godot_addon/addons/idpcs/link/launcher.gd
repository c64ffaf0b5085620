@tool
extends "program.gd"
## Finds the sidecar that matches this add-on, and asks it for its address.

const CONNECT_SECONDS := 120
const SHOWN_ERROR_CHARACTERS := 1000


## Returns "port" and "token", or else "problem" and whether an install would solve it ("missing").
## [param command] runs idpcs; left out, it is the one that idpcs last recorded for this version.
func find_address(command := PackedStringArray()) -> Dictionary:
	if command.is_empty():
		command = _recorded_command()
	if command.is_empty() or not FileAccess.file_exists(command[0]):
		return _problem("This computer does not have the IDPCS sidecar %s yet." % version(), true)
	var project := ProjectSettings.globalize_path("res://")
	var ran := await run(command + PackedStringArray(["connect", "--project", project]), CONNECT_SECONDS)
	var answer := parse_object(ran.output)
	if answer.get("error") is Dictionary:
		return _problem(str(answer.error.get("message")), false)
	if not answer.has_all(["port", "token", "version"]):
		var said: String = ran.errors if ran.errors else ran.output
		return _problem("The sidecar did not start.\n" + said.right(SHOWN_ERROR_CHARACTERS), true)
	if answer.version != version():
		var advice := "Install the matching sidecar, or run `idpcs init` to replace the add-on."
		var versions := "The sidecar is version %s, but this add-on is %s. " % [answer.version, version()]
		return _problem(versions + advice, true)
	return answer


func version() -> String:
	return read_setting("plugin.cfg", "plugin", "version")


## Reads from a file in the add-on's folder. What is not there is empty.
func read_setting(file: String, section: String, key: String) -> String:
	var config := ConfigFile.new()
	config.load(get_script().resource_path.get_base_dir().get_base_dir().path_join(file))
	return str(config.get_value(section, key, ""))


## Unlike JSON.parse_string, prints nothing about bad input.
static func parse_object(text: String) -> Dictionary:
	var json := JSON.new()
	return json.data if json.parse(text) == OK and json.data is Dictionary else {}


func _recorded_command() -> PackedStringArray:
	var path := OS.get_config_dir().path_join("idpcs/launchers/%s.json" % version().validate_filename())
	if not FileAccess.file_exists(path):
		return []
	var command: Variant = parse_object(FileAccess.get_file_as_string(path)).get("command")
	return PackedStringArray(command if command is Array else [])


static func _problem(message: String, missing: bool) -> Dictionary:
	return {"problem": message.strip_edges(), "missing": missing}
