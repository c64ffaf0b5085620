@tool
extends VBoxContainer
## The intent's acceptance checks, and those that earlier intents have pinned.

const Session := preload("../session.gd")

const CHECK_ROW := preload("check_row.tscn")

var _session: Session
var _shown := []


func start(session: Session) -> void:
	_session = session


func fill(change: Dictionary) -> void:
	var checks: Array = change.get("checks", [])
	if _shown == [change.change, change.state, checks]:
		return
	_shown = [change.change, change.state, checks]
	var own := checks.filter(func(check: Dictionary) -> bool: return not check.intent)
	var earlier := checks.filter(func(check: Dictionary) -> bool: return check.intent != null)
	var passed := earlier.filter(func(check: Dictionary) -> bool: return check.status == "passed")
	var others := earlier.filter(func(check: Dictionary) -> bool: return check.status != "passed")
	visible = not checks.is_empty()
	%Own.fill("Acceptance checks", own, _row)
	%PinHint.visible = not own.is_empty() and "approve" in change.actions
	%Earlier.fill("Checks of earlier intents", others + passed, _row)


func _row(check: Dictionary) -> Control:
	return CHECK_ROW.instantiate().fill(check, _session)
