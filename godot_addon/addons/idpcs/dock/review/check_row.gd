@tool
extends VBoxContainer
## One check: how it went, a box that pins it and, if only a person can judge it, a score.

const Session := preload("../session.gd")
const Words := preload("../words.gd")

const SUBJECTIVE := "score"
const SCORED_STATES: Array[String] = ["review", "applied", "kept"]


func fill(check: Dictionary, session: Session) -> Control:
	var look: Array = Words.CHECKS[check.status]
	var is_own: bool = not check.intent
	var can_pin: bool = is_own and "approve" in session.change.actions
	%Check.fill(look[0], check.name + look[1], check.detail)
	%Pin.visible = can_pin or (is_own and check.pinned)
	%Pin.disabled = not can_pin
	%Pin.button_pressed = session.approval.is_pinned(check) if can_pin else check.pinned
	%Pin.accessibility_name = "Pin " + check.name
	%Pin.toggled.connect(session.approval.pin.bind(check.name))
	%Scores.visible = is_own and check.kind == SUBJECTIVE and session.change.state in SCORED_STATES
	for button: Button in %Scores.find_children("*", "Button"):
		button.pressed.connect(session.act.bind("score", {"check": check.name, "score": int(button.text)}))
	return self
