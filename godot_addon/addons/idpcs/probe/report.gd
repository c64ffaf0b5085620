extends RefCounted
## Tells the sidecar each step before it is taken, so that errors, a hang or a crash can be laid to it.

const ErrorLog := preload("../stage/error_log.gd")
const Pipe := preload("../stage/pipe.gd")

const FRAMES_PER_HEARTBEAT := 5

var job: Dictionary
var frames := 0
var tree: SceneTree
## The functions that were forced so far.
var called: Dictionary[String, bool] = {}

var _pipe := Pipe.new()
var _log := ErrorLog.new()
var _deadline := 0
var _boot_seconds := 0.0


func _init() -> void:
	OS.add_logger(_log)
	job = _pipe.read()
	_pipe.listen()


## The phase says how far errors can be trusted. Those that name no place are laid to the file.
func turn_to(file: String, phase: String) -> void:
	send({"step": "", "phase": phase, "file": file})
	_log.subject = file


## False if the step is not to be taken: it is known to end the run, or the time is up.
func may(step: String) -> bool:
	if step in job.skipped or is_late():
		return false
	if not job.pokes:
		return step == "waiting"
	send({"step": step})
	return true


## Gives the next steps a part of the job's time. That grows with the boot's, as it does on a busy machine.
func start_clock(part := 1.0) -> void:
	_boot_seconds = _boot_seconds if _boot_seconds else Time.get_ticks_msec() / 1000.0
	var seconds := maxf(job.seconds, job.boots * _boot_seconds)
	_deadline = Time.get_ticks_msec() + int(part * seconds * 1000)


func is_late() -> bool:
	return Time.get_ticks_msec() > _deadline


func wait(count: int) -> void:
	for _frame in count:
		await tree.process_frame
		frames += 1
		if frames % FRAMES_PER_HEARTBEAT == 0 or is_late():
			send({})
		if is_late():
			return


func send(message: Dictionary) -> void:
	_pipe.send(message.merged({"errors": _log.take(), "frames": frames}))


## A normal exit would report leaks that healthy games have too.
func end(ending: String) -> void:
	send({"ending": ending})
	OS.kill(OS.get_process_id())
