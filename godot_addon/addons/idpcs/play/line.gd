extends "../stage/pipe.gd"
## The pipe to the sidecar, for a game that stands still until the next request.

var _requests: Array[Dictionary] = []
var _arrived := Semaphore.new()
var _lock := Mutex.new()
var _thread := Thread.new()


## Reading on a thread ends even a game that hangs, once the sidecar is gone.
func _init() -> void:
	_thread.start(_collect)


## Blocks.
func next() -> Dictionary:
	_arrived.wait()
	_lock.lock()
	var request: Dictionary = _requests.pop_front()
	_lock.unlock()
	return request


func _collect() -> void:
	while true:
		var request := read()
		_lock.lock()
		_requests.append(request)
		_lock.unlock()
		_arrived.post()
