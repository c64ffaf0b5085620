extends RefCounted
## Does what a player could: presses actions, keys and visible controls, and lets running timers run out.

const Focus := preload("focus.gd")
const Report := preload("report.gd")

const COMMON_ACTIONS := ["ui_right", "ui_left", "ui_up", "ui_down", "ui_accept", "ui_cancel"]
const MOST_ACTIONS := 24
const MOST_CONTROLS := 24
const MOST_TIMERS := 8
## A tree this large is slow, so only what is near the change is tried, and once.
const MANY_NODES := 2000
const ROUNDS := 3
const HELD_FRAMES := 3
const RESTING_FRAMES := 20
const WANDERING_FRAMES := 30

var _report: Report
var _job: Dictionary
var _top: Node
var _random := RandomNumberGenerator.new()
var _only_near := false
var _pressed: Dictionary[String, bool] = {}


func _init(report: Report, top: Node) -> void:
	_report = report
	_job = report.job
	_top = top
	_random.seed = _job.seed


func play_game() -> void:
	_only_near = _report.tree.get_node_count() > MANY_NODES
	for _round in 1 if _only_near else ROUNDS:
		await _play_round(_actions(_only_near))


## Holds one action after another for a while, so that the game gets somewhere.
func wander(last_frame: int) -> void:
	var actions := _actions(_only_near) if _job.gives_input and not _job.only_values else []
	while actions and last_frame - _report.frames > 2 * WANDERING_FRAMES and not _report.is_late():
		var action: String = actions[_random.randi() % actions.size()]
		if InputMap.has_action(action) and _report.may("holding the action " + action):
			await _tap(_event_of(action), WANDERING_FRAMES)
		else:
			actions.erase(action)
	if _report.may("waiting"):
		await _report.wait(last_frame - _report.frames)


func play_scene() -> void:
	await _report.wait(HELD_FRAMES)
	await _play_round(_actions(true))


func _play_round(actions: Array) -> void:
	await _run_timers_out()
	if _job.gives_input:
		for action: String in actions:
			await _press_action(action)
		for name: String in _job.keys:
			await _press_key(name)
		await _use_mouse()
	for _count in MOST_CONTROLS:
		var control := _next_control() if not _report.is_late() else null
		if not control:
			break
		await _use_control(control)
	if _report.may("waiting"):
		await _report.wait(RESTING_FRAMES)


## Those that the scripts near the change name come first.
func _actions(only_named: bool) -> Array:
	var named := []
	var others := []
	for action: String in InputMap.get_actions():
		if action in _job.words:
			named.append(action)
		elif not only_named and (not action.begins_with("ui_") or action in COMMON_ACTIONS):
			others.append(action)
	return (_shuffled(named) + _shuffled(others)).slice(0, MOST_ACTIONS)


func _press_action(action: String) -> void:
	if not InputMap.has_action(action) or not _report.may("pressing the action " + action):
		return
	var was_paused := _report.tree.paused
	await _tap(_event_of(action))
	if _report.tree.paused and not was_paused:
		await _tap(_event_of(action))


## The event that the action is bound to, since scripts may read its key or position.
func _event_of(action: String) -> InputEvent:
	for event in InputMap.action_get_events(action):
		if event is InputEventKey or event is InputEventMouseButton or event is InputEventJoypadButton:
			var copy: InputEvent = event.duplicate()
			copy.device = maxi(copy.device, 0)
			if copy is InputEventMouseButton:
				copy.position = _point()
			return copy
	var unbound := InputEventAction.new()
	unbound.action = action
	return unbound


func _press_key(name: String) -> void:
	var event := InputEventKey.new()
	event.keycode = OS.find_keycode_from_string(name)
	event.physical_keycode = event.keycode
	if event.keycode != KEY_NONE and _report.may("pressing the key " + name):
		await _tap(event)


func _use_mouse() -> void:
	if not _report.may("using the mouse"):
		return
	var motion := InputEventMouseMotion.new()
	motion.position = _point()
	motion.relative = Vector2(4, 2)
	motion.screen_relative = motion.relative
	Input.parse_input_event(motion)
	var click := InputEventMouseButton.new()
	click.position = motion.position
	click.button_index = MOUSE_BUTTON_LEFT
	await _tap(click)


func _tap(event: InputEvent, frames := HELD_FRAMES) -> void:
	for is_down: bool in [true, false]:
		var copy := event.duplicate()
		copy.set("pressed", is_down)
		Input.parse_input_event(copy)
		Input.flush_buffered_events()
		await _report.wait(frames if is_down else 1)


## Looks anew each time, since a button can bring up a menu or another scene.
func _next_control() -> Control:
	var windows := _report.tree.root.get_embedded_subwindows()
	windows.reverse()
	# Nothing behind a dialog can be pressed until that is closed.
	for window in windows:
		if window.exclusive or window.popup_window:
			var inside := _next_control_in(window)
			if inside:
				return inside
			window.hide()
	return _next_control_in(_top if is_instance_valid(_top) else null)


func _next_control_in(holder: Node) -> Control:
	var other: Control = null
	for control: Control in Focus.below(holder, "BaseButton") + Focus.below(holder, "Slider"):
		if not control.is_visible_in_tree() or not control.can_process() or control.get("disabled"):
			continue
		if Focus.name_of(control) in _pressed or Focus.signals_any(control, _job.spared):
			continue
		if Focus.is_near(control, _job.near):
			return control
		if not other and not _only_near:
			other = control
	return other


func _use_control(control: Control) -> void:
	var name := Focus.name_of(control)
	_pressed[name] = true
	if not _report.may("pressing " + name):
		return
	if control is Slider:
		control.ratio = 0.25 if control.ratio > 0.5 else 0.75
	elif control is OptionButton:
		var index: int = (control.selected + 1) % maxi(control.item_count, 1)
		if control.item_count and not (control.is_item_disabled(index) or control.is_item_separator(index)):
			control.select(index)
			control.item_selected.emit(index)
	else:
		_click(control)
	await _report.wait(2)


func _click(button: BaseButton) -> void:
	button.button_down.emit()
	if is_instance_valid(button) and button.toggle_mode:
		button.button_pressed = not button.button_pressed or button.button_group != null
	for name: String in ["pressed", "button_up"]:
		if is_instance_valid(button):
			button.emit_signal(name)


## In the order in which they would have run out.
func _run_timers_out() -> void:
	var running := Focus.below(_top, "Timer").filter(
		func(timer: Timer) -> bool:
			return not timer.is_stopped() and (not _only_near or Focus.is_near(timer, _job.near))
	)
	running.sort_custom(func(a: Timer, b: Timer) -> bool: return a.time_left < b.time_left)
	for timer: Variant in running.slice(0, MOST_TIMERS):
		if not is_instance_valid(timer) or not timer.is_inside_tree() or timer.is_stopped():
			continue
		if not Focus.signals_any(timer, _job.spared) and _report.may("waiting for " + Focus.name_of(timer)):
			var period: float = timer.wait_time
			timer.start(0.001)
			timer.wait_time = period
			await _report.wait(2)


func _point() -> Vector2:
	var share := Vector2(_random.randf_range(0.4, 0.6), _random.randf_range(0.4, 0.6))
	return Vector2(_report.tree.root.size) * share


func _shuffled(items: Array) -> Array:
	var mixed := []
	for item: Variant in items:
		mixed.insert(_random.randi_range(0, mixed.size()), item)
	return mixed
