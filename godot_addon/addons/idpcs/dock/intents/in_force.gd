@tool
extends RefCounted
## The intents that guard the project, and those that an edit by hand has broken.

signal changed

const Link := preload("../../link/link.gd")

## A change that reaches one of these may have brought an intent into force, or lifted one.
const LANDED: Array[String] = ["applied", "undone", "kept", "rolled_back"]

var intents := []
## The broken intents that the user has not dismissed, by id, oldest first.
var alarms: Dictionary[String, Dictionary] = {}

var _link: Link
var _is_stale := false
var _is_asking := false
var _dismissed: Dictionary[String, bool] = {}


func _init(link: Link) -> void:
	_link = link
	link.connected.connect(refresh)
	link.notified.connect(_on_notified)


## One request at a time, however many intents are checked in a burst.
func refresh() -> void:
	_is_stale = true
	if _is_asking:
		return
	_is_asking = true
	var reply := {}
	while _is_stale:
		_is_stale = false
		reply = await _link.request("intent.in_force")
	_is_asking = false
	if reply.has("result"):
		_take(reply.result.intents)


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
	elif method != "intent.checked" and not (method == "change.updated" and _has_landed(params)):
		return
	changed.emit()
	refresh()


static func _has_landed(change: Dictionary) -> bool:
	return change.state in LANDED and not change.progress


func _take(listed: Array) -> void:
	intents = listed
	var still: Dictionary[String, Dictionary] = {}
	for intent: Dictionary in intents:
		if intent.status != "holds" and intent.intent in alarms:
			still[intent.intent] = alarms[intent.intent]
		elif intent.status == "broken" and intent.intent not in _dismissed:
			still[intent.intent] = intent
	alarms = still
	changed.emit()
