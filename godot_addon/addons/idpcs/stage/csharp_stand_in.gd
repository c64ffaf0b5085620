@tool
extends ResourceFormatLoader
## Lets a Godot without .NET open scenes that have C# scripts. Their stored values stay in the scene's text.


func _get_recognized_extensions() -> PackedStringArray:
	return ["cs"]


func _handles_type(type: StringName) -> bool:
	return type == &"Script"


func _load(_path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	return GDScript.new()
