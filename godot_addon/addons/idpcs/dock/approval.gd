@tool
extends RefCounted
## What the user has ticked in a review. It goes along with Approve.

signal changed

## The kind of check that only a person can judge.
const SCORE := "score"

var _change := {}
var _pins: Dictionary[String, bool] = {}
var _may_weaken := false


## A score is given once, and an earlier intent's check is pinned already.
static func can_pin(check: Dictionary) -> bool:
	return not check.intent and check.kind != SCORE


## Leave to weaken holds for what was on show when it was given, and for nothing else.
func follow(change: Dictionary) -> void:
	if change.change != _change.get("change"):
		_pins.clear()
	for field: String in ["change", "weakens", "files"]:
		_may_weaken = _may_weaken and change.get(field) == _change.get(field)
	_change = change


func is_pinned(check: Dictionary) -> bool:
	return _pins.get(check.name, check.suggested or check.pinned)


func pin(pinned: bool, name: String) -> void:
	_pins[name] = pinned


func may_weaken() -> bool:
	return _may_weaken


func allow_weakening(allowed: bool) -> void:
	_may_weaken = allowed
	changed.emit()


func is_complete() -> bool:
	return _may_weaken or _change.get("weakens", []).is_empty()


func params() -> Dictionary:
	var chosen := {"weaken": true} if _may_weaken else {}
	if _pins:
		chosen.pin = []
		for check: Dictionary in _change.checks:
			if can_pin(check) and is_pinned(check):
				chosen.pin.append(check.name)
	return chosen
