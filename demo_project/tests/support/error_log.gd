extends Logger
## Collects what the engine logs as an error or a warning, since neither stops a script's caller.

var _messages: PackedStringArray = []


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	_messages.append("%s:%d: %s %s" % [file, line, code, rationale])


## The messages since the last call.
func take() -> PackedStringArray:
	var taken := _messages
	_messages = []
	return taken
