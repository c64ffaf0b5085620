@tool
extends ScrollContainer
## The intents that later changes must keep to, the broken ones first.

const InForce := preload("in_force.gd")
const Link := preload("../../link/link.gd")
const Messages := preload("../messages.gd")
const Phrases := preload("../phrases.gd")
const Rows := preload("../parts/rows.gd")
const Words := preload("../words.gd")

const INTENT_CARD := preload("intent_card.tscn")
## Icon, card and words, in the order of the list.
const STATUSES := {
	"broken": ["StatusError", "IdpcsCardBad", &"Broken"],
	"unchecked": ["GuiRadioUnchecked", "IdpcsCardPlain", &"Not checked"],
	"holds": ["ImportCheck", "IdpcsCardPlain", &"Holds"],
}

var _in_force: InForce
var _shown := []


func start(in_force: InForce, link: Link) -> void:
	_in_force = in_force
	in_force.changed.connect(_update)
	visibility_changed.connect(_update)
	%Refresher.watch(link)
	%Refresher.due.connect(in_force.refresh)


func _update() -> void:
	if not is_visible_in_tree() or _in_force.intents == _shown:
		return
	_shown = _in_force.intents
	var sorted := []
	for status: String in STATUSES:
		sorted += _shown.filter(func(intent: Dictionary) -> bool: return intent.status == status)
	%InForce.fill(Phrases.say(&"Intents in force"), sorted, _card)


func _card(intent: Dictionary) -> Control:
	var look: Array = STATUSES[intent.status]
	var card: Control = INTENT_CARD.instantiate()
	var about := "%s · %s · %s" % [Phrases.say(look[2]), Words.name_of(intent.type), intent.intent]
	var checks: Array = intent.checks.filter(func(check: String) -> bool: return check != intent.statement)
	card.theme_type_variation = look[1]
	card.get_node("%Intent").fill(look[0], intent.statement, about)
	card.get_node("%Why").say(Messages.say(intent.message))
	card.get_node("%Edited").fill("", intent.files, Rows.file)
	card.get_node("%Checks").fill("", checks, _check_row)
	return card


func _check_row(title: String) -> Control:
	return Rows.note("Pin", Messages.say(title))
