@tool
extends RefCounted
## The editor's file dialog, made when it is needed.


## Calls [param on_chosen] with the path. [param filter] is as in "*.png, *.jpg".
static func open(title: String, filter: String, on_chosen: Callable, folder := "") -> void:
	var dialog := _make(filter, on_chosen)
	dialog.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	dialog.current_dir = ProjectSettings.globalize_path(_existing(folder))
	_pop_up(dialog, title)


## Asks where in the project a file should go.
static func save(title: String, filter: String, on_chosen: Callable, suggestion: String) -> void:
	var dialog := _make(filter, on_chosen)
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	dialog.current_path = _existing(suggestion.get_base_dir()).path_join(suggestion.get_file())
	_pop_up(dialog, title)


static func _existing(folder: String) -> String:
	return folder if folder and DirAccess.dir_exists_absolute(folder) else "res://"


static func _make(filter: String, on_chosen: Callable) -> EditorFileDialog:
	var dialog := EditorFileDialog.new()
	EditorInterface.get_base_control().add_child(dialog)
	dialog.add_filter(filter)
	dialog.file_selected.connect(on_chosen)
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	return dialog


static func _pop_up(dialog: EditorFileDialog, title: String) -> void:
	dialog.title = title
	dialog.popup_file_dialog()
