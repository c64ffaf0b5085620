@tool
extends Node
## Hands over the pictures that are pasted into a text box, or dropped on it.

signal file_received(path: String)
signal image_received(image: Image)

var _box: TextEdit


func watch(box: TextEdit) -> void:
	_box = box
	box.gui_input.connect(_on_input)
	box.set_drag_forwarding(Callable(), _has_files, _take_files)
	# The dock may be made floating, in a window of its own.
	tree_entered.connect(_watch_window)
	tree_exiting.connect(func() -> void: get_window().files_dropped.disconnect(_on_files_dropped))
	_watch_window()


func _watch_window() -> void:
	get_window().files_dropped.connect(_on_files_dropped)


func _on_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_paste", false, true) and DisplayServer.clipboard_has_image():
		_box.accept_event()
		image_received.emit(DisplayServer.clipboard_get_image())


func _has_files(_at: Vector2, dragged: Variant) -> bool:
	return dragged is Dictionary and dragged.get("type") == "files"


func _take_files(at: Vector2, dragged: Variant) -> void:
	if _has_files(at, dragged):
		for path: String in dragged.files:
			file_received.emit(path)


## From outside the editor.
func _on_files_dropped(paths: PackedStringArray) -> void:
	var area := _box.get_screen_transform() * Rect2(Vector2.ZERO, _box.size)
	if _box.is_visible_in_tree() and area.has_point(DisplayServer.mouse_get_position()):
		for path in paths:
			file_received.emit(path)
