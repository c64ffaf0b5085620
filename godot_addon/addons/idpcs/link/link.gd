@tool
extends Node
## JSON-RPC with the project's sidecar, which it starts, and starts again if it goes away.

signal connected
signal disconnected
signal notified(method: String, params: Dictionary)
## [member state] or [member problem] is new.
signal state_changed
## The editor has scanned its files and restored its layout. Connecting begins now.
signal editor_loaded

enum State { CONNECTING, CONNECTED, FAILED, MISSING }

const Attention := preload("attention.gd")
const Launcher := preload("launcher.gd")

const BUFFER_BYTES := 1 << 25
const HANDSHAKE_MSEC := 30_000
const FIRST_PAUSE_MSEC := 500
const LONGEST_PAUSE_MSEC := 30_000
## An editor without focus has ten frames a second, so a reply's follow-up is worth a short wait.
const LINGER_MSEC := 5
const LONGEST_LINGER_MSEC := 50
const LINGER_STEP_USEC := 100
const READING := "editor.read_"
## `godot --import` opens the editor too, and quits as soon as the files are scanned.
const SETTLING_FRAMES := 5
const METHOD_NOT_FOUND := -32601
const INTERNAL_ERROR := -32603

var state := State.CONNECTING
## Why there is no connection, for the user.
var problem := ""

var _attention := Attention.new()
var _launcher := Launcher.new()
var _launching := false
var _socket: WebSocketPeer
var _open := false
var _handlers: Dictionary[String, Callable] = {}
var _calls: Dictionary[String, Call] = {}
var _last_id := 0
var _settled_frames := 0
var _pause_msec := FIRST_PAUSE_MSEC
## When to launch again or, during a handshake, to give up.
var _due_msec := 0


class Call:
	signal answered(reply: Dictionary)


func _init() -> void:
	add_child(_attention)
	add_child(_launcher)


func _process(_delta: float) -> void:
	if _socket:
		_poll()
	elif _settled_frames < SETTLING_FRAMES:
		_wait_for_editor()
	elif not _launching and Time.get_ticks_msec() >= _due_msec:
		_launch()


func _exit_tree() -> void:
	if _socket:
		_socket.close()
		_socket = null
		_open = false
	# The engine leaks a function that is left waiting for another.
	_fail_calls()
	_launching = false
	_launcher.stop_waiting()


## Returns {"result": …} or {"error": {"message", "data": {"kind", …}}}.
func request(method: String, params: Dictionary = {}) -> Dictionary:
	if not _open:
		return _failure("The editor is not connected to the IDPCS sidecar.")
	_last_id += 1
	# Text, because Godot reads every JSON number as a float.
	var id := str(_last_id)
	if _send({"id": id, "method": method, "params": params}) != OK:
		return _failure("The request could not be sent to the IDPCS sidecar.")
	var pending := Call.new()
	_calls[id] = pending
	return await pending.answered


## [param handler] takes the parameters and returns a Dictionary. It may be a coroutine.
func serve(method: String, handler: Callable) -> void:
	_handlers[method] = handler


## Takes in what has arrived, without waiting for this node's turn in the frame.
func receive_now() -> void:
	if _open:
		_poll()


## Skips the pause before the next attempt to connect.
func retry() -> void:
	if not _socket:
		_due_msec = 0
		_pause_msec = FIRST_PAUSE_MSEC
		_set_state(State.CONNECTING, "")


func _wait_for_editor() -> void:
	_settled_frames = 0 if EditorInterface.get_resource_filesystem().is_scanning() else _settled_frames + 1
	if _settled_frames == SETTLING_FRAMES:
		editor_loaded.emit()


func _launch() -> void:
	_launching = true
	var address := await _launcher.find_address()
	if not _launching:
		return
	_launching = false
	if address.has("problem"):
		_pause(State.MISSING if address.missing else State.FAILED, address.problem)
		return
	if address.has("notice"):
		push_warning("IDPCS: %s" % address.notice)
	_socket = WebSocketPeer.new()
	_socket.inbound_buffer_size = BUFFER_BYTES
	_socket.outbound_buffer_size = BUFFER_BYTES
	_socket.handshake_headers = ["Authorization: Bearer %s" % address.token]
	_socket.connect_to_url("ws://127.0.0.1:%d" % address.port)
	_due_msec = Time.get_ticks_msec() + HANDSHAKE_MSEC


func _poll() -> void:
	_socket.poll()
	match _socket.get_ready_state():
		WebSocketPeer.STATE_OPEN:
			if not _open:
				_open = true
				_attach()
			_receive_all()
		WebSocketPeer.STATE_CONNECTING:
			if Time.get_ticks_msec() > _due_msec:
				_drop(State.FAILED, "The sidecar does not answer.")
		_:
			if _open:
				_drop(State.CONNECTING, "")
			else:
				_drop(State.FAILED, "The sidecar refused the connection.")


func _attach() -> void:
	var reply := await request("editor.attach", {"godot": OS.get_executable_path()})
	if reply.has("result"):
		_pause_msec = FIRST_PAUSE_MSEC
		_set_state(State.CONNECTED, "")
		connected.emit()
	elif _socket:
		_drop(State.FAILED, reply.error.message)


func _receive_all() -> void:
	var linger_until := _attention.claim_spare_time()
	var frame_due := Time.get_ticks_msec() + LONGEST_LINGER_MSEC
	# A handler that saves or imports runs frames of its own, in which the socket may be dropped.
	while _open:
		if _socket.get_available_packet_count() > 0:
			var message := Launcher.parse_object(_socket.get_packet().get_string_from_utf8())
			_receive(message)
			if message.has_all(["id", "method"]):
				linger_until = mini(Time.get_ticks_msec() + LINGER_MSEC, frame_due)
			if str(message.get("method")).begins_with(READING):
				_attention.pay()
		elif Time.get_ticks_msec() < linger_until:
			OS.delay_usec(LINGER_STEP_USEC)
			_socket.poll()
		else:
			return


func _receive(message: Dictionary) -> void:
	if message.has_all(["id", "method"]):
		_answer(message)
	elif message.has("method"):
		notified.emit(message.method, message.get("params", {}))
	elif message.has("error"):
		var error: Dictionary = message.error
		var data: Dictionary = error.data if error.get("data") is Dictionary else {}
		error.data = data.merged({"kind": "error"})
		_settle(str(message.get("id")), {"error": error})
	else:
		_settle(str(message.get("id")), {"result": message.get("result")})


func _settle(id: String, reply: Dictionary) -> void:
	var pending: Call = _calls.get(id)
	if pending:
		_calls.erase(id)
		pending.answered.emit(reply)


func _answer(message: Dictionary) -> void:
	var asker := _socket
	var reply := {"id": message.id}
	if message.id is float:
		reply.id = int(message.id)
	if message.method in _handlers:
		var result: Variant = await _handlers[message.method].call(message.get("params", {}))
		if result is Dictionary:
			reply.result = result
		else:
			reply.error = {"code": INTERNAL_ERROR, "message": "%s failed in the editor." % message.method}
	else:
		reply.error = {"code": METHOD_NOT_FOUND, "message": "The editor has no %s." % message.method}
	if _socket == asker:
		_send(reply)


func _send(message: Dictionary) -> Error:
	if _socket.get_ready_state() != WebSocketPeer.STATE_OPEN:
		return ERR_CONNECTION_ERROR
	return _socket.send_text(_to_json(message.merged({"jsonrpc": "2.0"})))


func _drop(new_state: State, why: String) -> void:
	var was_connected := state == State.CONNECTED
	_socket = null
	_open = false
	_pause(new_state, why)
	_fail_calls()
	if was_connected:
		disconnected.emit()


func _fail_calls() -> void:
	for id: String in _calls.keys():
		_settle(id, _failure("The connection to the IDPCS sidecar was lost."))


func _pause(new_state: State, why: String) -> void:
	_due_msec = Time.get_ticks_msec() + _pause_msec
	_pause_msec = mini(_pause_msec * 2, LONGEST_PAUSE_MSEC)
	_set_state(new_state, why)


func _set_state(new_state: State, why: String) -> void:
	if new_state != state or why != problem:
		state = new_state
		problem = why
		state_changed.emit()


static func _failure(message: String) -> Dictionary:
	return {"error": {"message": message, "data": {"kind": "setup"}}}


## JSON.stringify leaves control characters as they are and writes "\v", and neither is JSON.
static func _to_json(message: Dictionary) -> String:
	var text := JSON.stringify(message, "", false, true)
	text = text.replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	if text.strip_escapes().length() < text.length():
		for code in range(1, " ".unicode_at(0)):
			text = text.replace(char(code), "\\u%04x" % code)
	return text
