extends RefCounted
## Carries out the steps of a scenario.

const Pilot := preload("pilot.gd")
const Playhead := preload("playhead.gd")

const UNTIL_FRAMES := 600
const GO_TO_FRAMES := 3600

var _play: Playhead
var _step: Dictionary
var _succeeded := true


func _init(play: Playhead) -> void:
	_play = play


## Returns false if an optional step did not get there.
func take(step: Dictionary) -> bool:
	_step = step
	_succeeded = true
	for verb: String in ["press", "hold", "release", "click", "mouse", "type", "go_to", "do", "assert"]:
		if step.has(verb):
			await call("_" + verb, step[verb])
			return _succeeded
	if step.has("mouse_by"):
		_play.inputs.move_by(Vector2(step.mouse_by[0], step.mouse_by[1]))
	elif step.has("until"):
		await _until()
	else:
		await _play.advance(step.get("wait", 0))
	return _succeeded


func _press(names: Array) -> void:
	for strength: float in [_step.get("strength", 1.0), 0.0]:
		_put(names, strength)
		await _play.advance()


func _hold(names: Array) -> void:
	_put(names, _step.get("strength", 1.0))
	if _step.has("until"):
		await _until()
	elif _step.has("frames"):
		await _play.advance(_step.frames)
	else:
		return
	_release(names)


func _release(names: Array) -> void:
	_put(names, 0.0)


func _mouse(target: Variant) -> void:
	var place := _play.screen.place_of(target)
	if _play.screen.problem:
		_fall_short("expectation", _play.screen.problem)
	else:
		_play.inputs.point_at(place)


func _click(target: Variant) -> void:
	_mouse(target)
	await _play.advance()
	var obstacle := _play.screen.why_unclickable(_play.screen.node_of(target)) if target is String else ""
	if obstacle:
		_fall_short("expectation", obstacle)
	if _succeeded:
		await _press(["mouse:left"])


func _type(text: String) -> void:
	for character in text:
		_play.inputs.type(character)
		await _play.advance()


func _do(statements: String) -> void:
	_play.expressions.execute(statements)
	if _play.expressions.problem:
		_play.fail("mistake", _play.expressions.problem)


func _assert(condition: String) -> void:
	if not _play.expressions.holds(condition):
		var why := _play.expressions.explain(condition)
		_play.fail("expectation", "`%s` does not hold. %s" % [condition, why])


func _until() -> void:
	var limit: int = _step.get("within", UNTIL_FRAMES)
	var end := _play.scope.frames + limit
	while not _play.failure and not _play.expressions.holds(_step.until):
		if _play.scope.frames >= end:
			_give_up_waiting(limit)
			return
		await _play.advance()


func _go_to(expression: String) -> void:
	var limit: int = _step.get("within", GO_TO_FRAMES)
	var end := _play.scope.frames + limit
	var pilot := Pilot.new(_play.avatar, _play.inputs, _play.beat, _step.get("near", 0.0))
	var is_chasing := _step.has("until")
	var is_under_way := false
	_release(_play.job.get("controls", []))  # Names a wrong one.
	while not _play.failure and _succeeded and not (is_chasing and _play.expressions.holds(_step.until)):
		if _play.scope.frames >= end and is_chasing:
			_give_up_waiting(limit)
		elif _play.scope.frames >= end:
			_fall_short("expectation", "%s was not reached in %d frames." % [pilot.target_name(), limit])
		elif not _play.avatar.node():
			var advice := _play.scope.why_missing(_play.scope.missing) if _play.scope.missing else ""
			_fall_short("expectation", "There is no player to steer. Name it with `player:`. " + advice)
		else:
			var targets := _targets(expression, is_under_way)
			if pilot.steer(targets, is_chasing) and not is_chasing:
				break
			if pilot.problem:
				_fall_short("dead_end" if pilot.is_dead_end else "expectation", pilot.problem)
			is_under_way = true
			await _play.advance()
	if _play.failure.get("kind") != "mistake":
		pilot.release()


## A target that vanishes on the way has been picked up or beaten, but there must be one to begin with.
func _targets(expression: String, may_be_gone: bool) -> Array:
	var given: Variant = _play.expressions.value(expression)
	var targets := []
	for target: Variant in given if given is Array else [given]:
		var is_flat: bool = target is Node2D or target is Vector2
		if (is_flat or target is Node3D or target is Vector3) and is_flat == (_play.avatar.node() is Node2D):
			targets.append(target)
	if targets.is_empty() and not may_be_gone:
		var why := _play.expressions.problem
		if _play.scope.missing:
			why = _play.scope.why_missing(_play.scope.missing)
		_fall_short("expectation", why if why else "`%s` gives no node or place to go to." % expression)
	return targets


func _put(names: Array, strength: float) -> void:
	for name: String in names:
		var mistake := _play.inputs.why_unknown(name)
		if mistake:
			_play.fail("mistake", mistake)
		else:
			_play.inputs.put(name, strength)


func _give_up_waiting(limit: int) -> void:
	var why := _play.expressions.explain(_step.until)
	_fall_short("expectation", "`%s` did not come true in %d frames. %s" % [_step.until, limit, why])


func _fall_short(kind: String, message: String) -> void:
	_succeeded = false
	if not _step.get("optional"):
		_play.fail(kind, message)
