extends SceneTree
## Boots the game as the engine would, lets it run, then loads the files that the change can affect.

const ErrorLog := preload("../stage/error_log.gd")
const Pipe := preload("../stage/pipe.gd")
const SceneChecks := preload("scene_checks.gd")

const FRAMES_PER_REPORT := 10
const SEED := 1

var _pipe := Pipe.new()
var _log := ErrorLog.new()
var _job: Dictionary
var _frames := 0
var _finished := false


func _init() -> void:
	# Autoloads are compiled before _initialize.
	OS.add_logger(_log)
	seed(SEED)
	_job = _pipe.read()
	_pipe.listen()


func _initialize() -> void:
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	if main_scene.is_empty():
		_job.frames = 0
		return
	_log.subject = ResourceUID.ensure_path(main_scene)
	var scene := load(main_scene) as PackedScene
	var game := scene.instantiate() if scene else null
	if not game:
		push_error("The main scene cannot be started.")
		_job.frames = 0
		return
	_report("structure")
	root.add_child(game)
	current_scene = game


func _process(_delta: float) -> bool:
	if _frames >= _job.frames:
		_finish()
		return false
	_frames += 1
	if _frames % FRAMES_PER_REPORT == 0:
		_report("runtime")
	return false


## Reached first if the game quits by itself.
func _finalize() -> void:
	_finish()


func _finish() -> void:
	if _finished:
		return
	_finished = true
	_report("runtime")
	for path: String in _job.files:
		_log.subject = path
		if not FileAccess.file_exists(path):
			continue
		_pipe.send({"checking": path})
		var resource := load(path)
		if not resource or (resource is Script and resource.get_instance_base_type().is_empty()):
			_pipe.send({"unusable": path})
		if resource is Shader:
			resource.get_shader_uniform_list()  # Compiles it.
		_report("structure", SceneChecks.faults(resource) if resource is PackedScene else [])
	_pipe.send({"done": true})
	# A normal exit would report leaks that healthy games have too.
	OS.kill(OS.get_process_id())


func _report(level: String, faults := []) -> void:
	_pipe.send({"level": level, "errors": _log.take(), "faults": faults, "frames": _frames})
