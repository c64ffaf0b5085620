@tool
extends RefCounted
## Closes and reloads scene tabs, keeping the current tab and its selection.

const UnsavedWork := preload("unsaved_work.gd")

var _current := ""
var _selected: Array[NodePath] = []


func _init() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root:
		_current = root.scene_file_path
		for node in EditorInterface.get_selection().get_selected_nodes():
			_selected.append(root.get_path_to(node))


func reload(paths: Array) -> void:
	for path: String in paths:
		if FileAccess.file_exists(path):
			EditorInterface.reload_scene_from_path(path)
		else:
			await UnsavedWork.show_scene(path)
			EditorInterface.close_scene()
		# The editor ignores a second reload in the same frame.
		await Engine.get_main_loop().process_frame
	if paths and _current and FileAccess.file_exists(_current):
		await UnsavedWork.show_scene(_current)
		_select_again()


func _select_again() -> void:
	var root := EditorInterface.get_edited_scene_root()
	for path in _selected:
		if root and root.has_node(path):
			EditorInterface.get_selection().add_node(root.get_node(path))
