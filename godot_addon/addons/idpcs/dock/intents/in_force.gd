@tool
extends RefCounted
## The intents that guard the project, and those that an edit by hand has broken.

signal changed

const Link := preload("../../link/link.gd")
const Query := preload("../query.gd")

## A change that reaches one of these may have brought an intent into force, or lifted one.
const LANDED: Array[String] = ["applied", "undone", "kept", "rolled_back"]

var intents := []
## The broken intents that the user has not dismissed, by id, oldest first.
var alarms: Dictionary[String, Dictionary] = {}

var _query: Query
var _dismissed: Dictionary[String, bool] = {}


func _init(link: Link) -> void:
	_query = Query.new(link)
	_query.answered.connect(_on_answered)
	link.connected.connect(refresh)
	link.notified.connect(_on_notified)


func refresh() -> void:
	_query.ask("intent.in_force")


func dismiss(id: String) -> void:
	_dismissed[id] = true
	alarms.erase(id)
	changed.emit()


func _on_notified(method: String, params: Dictionary) -> void:
	if method == "intent.broken":
		_dismissed.erase(params.intent)
		alarms[params.intent] = params
	elif method == "intent.mended":
		alarms.erase(params.intent)
	elif not (method == "change.updated" and params.state in LANDED and not params.progress):
		return
	changed.emit()
	_query.forget()
	refresh()


func _on_answered(reply: Dictionary) -> void:
	if reply.has("error"):
		return
	intents = reply.result.intents
	var still: Dictionary[String, Dictionary] = {}
	for intent: Dictionary in intents:
		if intent.status != "holds" and intent.intent in alarms:
			still[intent.intent] = alarms[intent.intent]
		elif intent.status == "broken" and intent.intent not in _dismissed:
			still[intent.intent] = intent
	alarms = still
	changed.emit()
