@tool
extends VBoxContainer
## The ways in which an open wish was read, side by side. The pressed one is the review below.

const Rows := preload("../parts/rows.gd")
const Session := preload("../session.gd")
const Words := preload("../words.gd")

const VARIANT := preload("variant.tscn")
const NARROWEST := 96
const SUMMARY_CHARACTERS := 160

var _session: Session
var _shown := []


func start(session: Session) -> void:
	_session = session
	resized.connect(_arrange, CONNECT_DEFERRED)


func fill(change: Dictionary) -> void:
	var by_id := {}
	for variant: Dictionary in change.get("variants", []) + [change]:
		by_id[variant.change] = [variant.change, variant.summary, variant.verdict]
	var variants := by_id.values()
	variants.sort()
	visible = variants.size() > 1 and change.state in Session.WAITING
	if variants != _shown:
		_shown = variants
		Rows.clear(%Cards)
		for variant: Array in variants if variants.size() > 1 else []:
			%Cards.add_child(_card(variant[0], variant[1], variant[2]))
		_arrange()
	for card: Button in %Cards.get_children():
		card.set_pressed_no_signal(card.get_meta("change") == change.change)


func _card(id: String, summary: String, verdict: Variant) -> Button:
	var status := Words.status({"state": "review" if verdict else "rehearsing", "verdict": verdict})
	var card: Button = VARIANT.instantiate()
	card.set_meta("change", id)
	card.text = Words.clip(summary, SUMMARY_CHARACTERS)
	card.tooltip_text = status.title
	card.icon = get_theme_icon(status.icon, "EditorIcons")
	card.pressed.connect(_open.bind(card))
	return card


func _open(card: Button) -> void:
	# It is pressed for good once its change is on show.
	card.set_pressed_no_signal(card.get_meta("change") == _session.change.change)
	_session.open(card.get_meta("change"))


func _arrange() -> void:
	var fitting := floori(size.x / (NARROWEST * EditorInterface.get_editor_scale()))
	%Cards.columns = maxi(1, mini(fitting, %Cards.get_child_count()))
