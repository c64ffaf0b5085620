@tool
extends Timer
## Says when its view should ask again: after the project has changed, and only while the view is on show.

signal due

const Link := preload("../../link/link.gd")

var _link: Link
var _is_stale := true


func watch(link: Link) -> void:
	_link = link
	link.connected.connect(outdate)
	link.notified.connect(_on_notified)
	get_parent().visibility_changed.connect(_refresh)
	timeout.connect(_refresh)


## Changes that come in a burst, as in a branch switch, make one refresh.
func outdate() -> void:
	_is_stale = true
	if is_stopped():
		start()


func _on_notified(method: String, _params: Dictionary) -> void:
	if method == "graph.updated":
		outdate()


func _refresh() -> void:
	if _is_stale and get_parent().is_visible_in_tree() and _link.state == Link.State.CONNECTED:
		_is_stale = false
		due.emit()
