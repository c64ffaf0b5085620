@tool
extends RefCounted
## Reads the editor's selection, and takes the user to a place in the project.


## The protocol's `selection`.
static func selection() -> Dictionary:
	var root := EditorInterface.get_edited_scene_root()
	if root == null or root.scene_file_path.is_empty():
		return {"scene": null, "nodes": []}
	var nodes: Array[String] = []
	for node in EditorInterface.get_selection().get_selected_nodes():
		if node == root or root.is_ancestor_of(node):
			nodes.append(str(root.get_path_to(node)))
	return {"scene": root.scene_file_path, "nodes": nodes}


static func describe_selection() -> String:
	var selected := selection()
	if selected.scene == null:
		return "Nothing selected"
	var names := PackedStringArray()
	for path: String in selected.nodes:
		names.append(str(EditorInterface.get_edited_scene_root().name) if path == "." else path.get_file())
	var scene: String = selected.scene.get_file()
	return "%s in %s" % [", ".join(names), scene] if names else scene


## Returns false if the project has no such file. [param line] counts from 1; 0 is no line.
static func open(path: String, line := 0) -> bool:
	if not path.begins_with("res://") or not FileAccess.file_exists(path):
		return false
	if path.get_extension() in ["tscn", "scn"]:
		EditorInterface.open_scene_from_path(path)
		_select_node_at(path, line)
		return true
	var resource: Resource = load(path) if ResourceLoader.exists(path) else null
	if resource is Script:
		EditorInterface.set_main_screen_editor("Script")
		EditorInterface.edit_script(resource, line if line > 0 else -1)
		_center_caret()
	elif resource:
		EditorInterface.edit_resource(resource)
	elif EditorInterface.get_resource_filesystem().get_file_type(path):
		EditorInterface.select_file(path)
	else:
		return false
	return true


## The script editor has its size only once it has been on show.
static func _center_caret() -> void:
	var scripts := EditorInterface.get_script_editor()
	await scripts.get_tree().process_frame
	await scripts.get_tree().process_frame
	if scripts.get_current_editor() and scripts.get_current_editor().get_base_editor() is TextEdit:
		scripts.get_current_editor().get_base_editor().center_viewport_to_caret()


## The editor shows no scene as text, so the nearest thing to a line is the node that it describes.
static func _select_node_at(scene: String, line: int) -> void:
	var root := EditorInterface.get_edited_scene_root()
	if line < 1 or scene.get_extension() != "tscn" or root == null or root.scene_file_path != scene:
		return
	var above := "\n".join(FileAccess.get_file_as_string(scene).split("\n").slice(0, line))
	var header := RegEx.create_from_string(r'^\[node name="([^"]*)"(?:.* parent="([^"]*)")?')
	var found := header.search(above.substr(above.rfind("\n[") + 1))
	if found:
		var parent := found.get_string(2)
		var node := root.get_node_or_null(parent.path_join(found.get_string(1))) if parent else root
		if node:
			EditorInterface.get_selection().clear()
			EditorInterface.get_selection().add_node(node)
