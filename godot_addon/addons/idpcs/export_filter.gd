@tool
extends EditorExportPlugin
## Keeps the add-on out of exported games.

var _folder: String = get_script().resource_path.get_base_dir() + "/"


func _get_name() -> String:
	# Export plugins run in the order of their names, and "GDScript" packs every script that it sees.
	return "Exclude IDPCS"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with(_folder):
		skip()
