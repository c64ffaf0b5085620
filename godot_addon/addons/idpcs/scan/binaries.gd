extends SceneTree
## Tells the type, uid and dependencies of binary resources. It loads none, so no code in them runs.

const Pipe := preload("../stage/pipe.gd")

const UNPACKED := "user://unpacked"
## Byte order, width of reals, and three version numbers.
const BYTES_BEFORE_TYPE := 20
const HAS_UID := 2


func _init() -> void:
	var pipe := Pipe.new()
	var files: Array = pipe.read().files
	pipe.send({"ready": true})
	for path: String in files:
		var answer := _header(path)
		answer.dependencies = ResourceLoader.get_dependencies(path) if answer else []
		pipe.send(answer)
	quit()


## Only an editor would tell the uid of a file that it has not scanned.
func _header(path: String) -> Dictionary:
	var file := _open(path)
	if not file:
		return {}
	file.seek(file.get_position() + BYTES_BEFORE_TYPE)
	var type := file.get_buffer(mini(file.get_32(), file.get_length())).get_string_from_utf8()
	file.get_64()
	var has_uid := file.get_32() & HAS_UID
	var uid := file.get_64()
	if file.eof_reached():
		return {}
	return {"type": type, "uid": ResourceUID.id_to_text(uid) if has_uid and uid >= 0 else ""}


## The file, uncompressed and just past its mark. Null if it is no resource.
func _open(path: String) -> FileAccess:
	var file := FileAccess.open(path, FileAccess.READ)
	var mark := file.get_buffer(4).get_string_from_ascii()
	if mark != "RSCC":
		return file if mark == "RSRC" else null
	# Scripts can only open compressed files that have this other mark.
	var copy := FileAccess.open(UNPACKED, FileAccess.WRITE)
	copy.store_string("GCPF")
	copy.store_buffer(file.get_buffer(file.get_length() - 4))
	copy.close()
	return FileAccess.open_compressed(UNPACKED, FileAccess.READ)
