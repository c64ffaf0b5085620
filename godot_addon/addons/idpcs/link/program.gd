@tool
extends Node
## Runs one program at a time, with no shell, and without making the editor wait.

signal printed(errors_so_far: String)
signal ended(status: int)

const CHUNK_BYTES := 65_536
const UNFINISHED := -1

var _child := {}
var _output := PackedByteArray()
var _errors := PackedByteArray()
var _deadline_msec := 0


func _process(_delta: float) -> void:
	if _child.is_empty():
		return
	# Asked before reading, so that the program's last words are not missed.
	var running := OS.is_process_running(_child.pid)
	_output.append_array(_drain(_child.stdio))
	var errors := _drain(_child.stderr)
	if not errors.is_empty():
		_errors.append_array(errors)
		printed.emit(_errors.get_string_from_utf8())
	if not running:
		_end(OS.get_process_exit_code(_child.pid))
	elif Time.get_ticks_msec() > _deadline_msec:
		OS.kill(_child.pid)
		_errors.append_array("\nIt took too long and was stopped.".to_utf8_buffer())
		_end(UNFINISHED)


## Returns "ok", "output" and "errors". The first word of [param command] is an absolute path.
## [param search_path], if given, is the program's PATH.
func run(command: PackedStringArray, timeout_seconds: int, search_path := "") -> Dictionary:
	_output.clear()
	_errors.clear()
	_deadline_msec = Time.get_ticks_msec() + timeout_seconds * 1000
	# A child can only inherit its environment.
	var own_path := OS.get_environment("PATH")
	if search_path:
		OS.set_environment("PATH", search_path)
	_child = OS.execute_with_pipe(command[0], command.slice(1), false)
	if search_path:
		OS.set_environment("PATH", own_path)
	if _child.is_empty():
		return {"ok": false, "output": "", "errors": "%s could not be started." % command[0]}
	var status: int = await ended
	return {
		"ok": status == 0,
		"output": _output.get_string_from_utf8().strip_edges(),
		"errors": _errors.get_string_from_utf8().strip_edges(),
	}


## Makes [method run] return now. The program goes on.
func stop_waiting() -> void:
	_end(UNFINISHED)


func _end(status: int) -> void:
	_child = {}
	ended.emit(status)


static func _drain(pipe: FileAccess) -> PackedByteArray:
	var all := PackedByteArray()
	var chunk := pipe.get_buffer(CHUNK_BYTES)
	while not chunk.is_empty():
		all.append_array(chunk)
		chunk = pipe.get_buffer(CHUNK_BYTES)
	return all
