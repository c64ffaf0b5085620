extends SceneTree
## Either boots the game as the engine would and lets it run, or loads the files that a change can affect.

const ErrorLog := preload("../stage/error_log.gd")
const Pipe := preload("../stage/pipe.gd")
const SceneChecks := preload("scene_checks.gd")

const FRAMES_PER_REPORT := 10
const SEED := 1

var _pipe := Pipe.new()
var _log := ErrorLog.new()
## Has either the `frames` to play or the `files` to load.
var _job: Dictionary
var _frames := 0


func _init() -> void:
	# Autoloads are compiled before _initialize.
	OS.add_logger(_log)
	seed(SEED)
	_job = _pipe.read()
	_pipe.listen()


func _initialize() -> void:
	if _job.has("files"):
		return
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	_log.subject = ResourceUID.ensure_path(main_scene)
	var scene := load(main_scene) as PackedScene if main_scene else null
	var game := scene.instantiate() if scene else null
	_report("structure")
	if not game:
		_end("no_main_scene")
	root.add_child(game)
	current_scene = game


func _process(_delta: float) -> bool:
	if _job.has("files"):
		_load_files()
	_frames += 1
	if _frames % FRAMES_PER_REPORT == 0:
		_report("runtime")
	if _frames >= _job.frames:
		_report("runtime")
		_end("finished")
	return false


func _finalize() -> void:
	_report("runtime")
	_end("quit")


func _load_files() -> void:
	_report("autoloads")
	for path: String in _job.files:
		_log.subject = path
		_pipe.send({"checking": path})
		var resource := load(path)
		if not resource or (resource is Script and resource.get_instance_base_type().is_empty()):
			_pipe.send({"unusable": path})
		if resource is Shader:
			resource.get_shader_uniform_list()  # Compiles it.
		_report("structure", SceneChecks.faults(resource) if resource is PackedScene else [])
	_end("finished")


func _report(level: String, faults := []) -> void:
	_pipe.send({"level": level, "errors": _log.take(), "faults": faults, "frames": _frames})


## A normal exit would report leaks that healthy games have too.
func _end(ending: String) -> void:
	_pipe.send({"ending": ending})
	OS.kill(OS.get_process_id())
