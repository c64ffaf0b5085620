@tool
extends VBoxContainer
## One check: how it went, a box that pins it and, if only a person can judge it, a score.

const Approval := preload("../approval.gd")
const Messages := preload("../messages.gd")
const Phrases := preload("../phrases.gd")
const Session := preload("../session.gd")
const Words := preload("../words.gd")

const SCORED_STATES: Array[String] = ["review", "applied"]


func fill(check: Dictionary, session: Session) -> Control:
	var is_own: bool = not check.intent
	var can_pin: bool = Approval.can_pin(check) and "approve" in session.change.actions
	show_result(check)
	%Pin.visible = can_pin or (is_own and check.pinned)
	%Pin.disabled = not can_pin
	%Pin.button_pressed = session.approval.is_pinned(check) if can_pin else check.pinned
	%Pin.accessibility_name = Phrases.say(&"Pin {check}", [Messages.say(check.name)])
	%Pin.toggled.connect(session.approval.pin.bind(check.name))
	%Scores.visible = is_own and check.kind == Approval.SCORE and session.change.state in SCORED_STATES
	for button: Button in %Scores.find_children("*", "Button"):
		button.pressed.connect(session.act.bind("score", {"check": check.name, "score": int(button.text)}))
	return self


func show_result(check: Dictionary) -> void:
	var look: Array = Words.CHECKS[check.status]
	%Check.fill(look[0], Phrases.say(look[1], [Messages.say(check.name)]), Messages.say(check.detail))
