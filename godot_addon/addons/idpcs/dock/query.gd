@tool
extends RefCounted
## Asks the sidecar one kind of question again and again, and drops answers that are out of date.

## [param reply] has a "result" or an "error".
signal answered(reply: Dictionary)

const Link := preload("../link/link.gd")

var _link: Link
var _wanted := []
var _asked := 0
var _answered := 0


func _init(link: Link) -> void:
	_link = link


func ask(method: String, params := {}) -> void:
	_asked += 1
	_wanted = [method, params]
	var number := _asked
	var reply := await _link.request(method, params)
	if number > _answered and _wanted == [method, params]:
		_answered = number
		answered.emit(reply)


## Drops the answers that are still to come.
func forget() -> void:
	_answered = _asked
