extends RefCounted
## Names a node as checks do: SCENE for a root, and else SCENE:NODE.

var _lineages: Dictionary[String, PackedStringArray] = {}


## Every name of the node: in the outermost scene first, and in the scene that creates it last.
func of(node: Node) -> Array:
	var sites := []
	var top := node
	while top:
		if top.scene_file_path:
			var suffix := "" if top == node else ":%s" % top.get_path_to(node)
			var scenes := Array(_lineage(top.scene_file_path))
			sites = scenes.map(func(scene: String) -> String: return scene + suffix) + sites
		top = top.get_parent()
	return sites if sites else [str(node.get_path())]


## A scene, and those that it inherits.
func _lineage(path: String) -> PackedStringArray:
	if path not in _lineages:
		var paths := PackedStringArray()
		var scene := load(path) as PackedScene
		while scene:
			paths.append(scene.resource_path)
			scene = scene.get_state().get_node_instance(0)
		_lineages[path] = paths
	return _lineages[path]
