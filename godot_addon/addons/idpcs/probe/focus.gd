extends RefCounted
## Finds nodes, and tells those that the change bears on.


## The node and all below it, in tree order. Nothing if it is gone.
static func below(top: Variant, type: String) -> Array[Node]:
	if not is_instance_valid(top) or not top.is_inside_tree():
		return []
	var found: Array[Node] = top.find_children("*", type, true, false)
	if top.is_class(type):
		found.push_front(top)
	return found


## The paths of an object's script and of those that it extends.
static func scripts_of(object: Object) -> Array[String]:
	var paths: Array[String] = []
	var script: Script = object.get_script() if is_instance_valid(object) else null
	while script:
		paths.append(script.resource_path)
		script = script.get_base_script()
	return paths


static func runs_any(object: Object, files: Array) -> bool:
	return scripts_of(object).any(func(path: String) -> bool: return path.get_slice("::", 0) in files)


## Whether the node, or the scene that it is part of, comes from one of the files or runs one.
static func is_near(node: Node, files: Array) -> bool:
	for each: Node in [node, node.owner]:
		if each and (each.scene_file_path in files or runs_any(each, files)):
			return true
	return false


## Whether a signal of the object leads to one of the scripts.
static func signals_any(object: Object, files: Array) -> bool:
	if files.is_empty():
		return false
	for each in object.get_signal_list():
		for connection in object.get_signal_connection_list(each.name):
			if runs_any(connection.callable.get_object(), files):
				return true
	return false


## The same from run to run, and for each instance of a scene.
static func name_of(node: Node) -> String:
	if node.owner and node.owner.scene_file_path:
		return "%s in %s" % [node.owner.get_path_to(node), node.owner.scene_file_path]
	var text: Variant = node.get("text")
	var is_unnamed := node.name.begins_with("@")
	return "%s %s" % [node.get_class(), text if text else ""] if is_unnamed else String(node.name)
