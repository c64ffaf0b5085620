@tool
extends Node
## Keeps each instanced scene loaded for as long as its instance lives in the editor.
##
## An instance can be updated in place only through the PackedScene that it was made from, and the editor lets
## go of that as soon as a scene is open.


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)


func _on_node_added(node: Node) -> void:
	if node.scene_file_path.is_empty() or node == EditorInterface.get_edited_scene_root():
		return
	if not node.renamed.is_connected(_hold):
		var scene := ResourceLoader.get_cached_ref(node.scene_file_path)
		if scene:
			# Unlike metadata, this connection is never saved, and it ends with the node.
			node.renamed.connect(_hold.bind(scene))


func _hold(_scene: Resource) -> void:
	pass
