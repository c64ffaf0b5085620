@tool
extends RefCounted
## Carries out a plan's operations on one scene, without opening it in the editor.

const Names := preload("names.gd")
const Signatures := preload("signatures.gd")
const Stored := preload("stored.gd")
const Transplant := preload("transplant.gd")
const Values := preload("values.gd")

var root: Node

var _path: String
var _values := Values.new()
## Nodes that come from an instanced or inherited scene.
var _borrowed: Dictionary[Node, bool] = {}
## For each node that was written to, its stored properties before the first write.
var _touched: Dictionary[Node, Dictionary] = {}
var _appended := []


func _init(path: String) -> void:
	_path = path


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and root:
		root.free()


## Each of these returns why it failed, or nothing.
func open() -> String:
	var scene := _values.load_resource(_path) as PackedScene
	root = scene.instantiate(PackedScene.GEN_EDIT_STATE_MAIN) if scene else null
	if not root:
		return _values.error if _values.error else "%s cannot be instantiated." % _path
	for node in Transplant.subtree(root):
		_borrowed[node] = true
	var state := scene.get_state()
	for index in state.get_node_count():
		if (
			state.get_node_type(index)
			or state.get_node_instance(index)
			or state.is_node_instance_placeholder(index)
		):
			_borrowed.erase(root.get_node_or_null(state.get_node_path(index)))
	return ""


func perform(operation: Dictionary) -> String:
	var nodes: Dictionary[String, Node] = {}
	for role: String in ["node", "parent", "to"]:
		if operation.has(role):
			nodes[role] = root.get_node_or_null(operation[role])
			if not nodes[role]:
				return Names.unknown_node(root, operation[role])
	match operation.op:
		"scene.create":
			return _create(operation)
		"node.add":
			return _add(nodes.parent, operation)
		"node.set":
			return _write(nodes.node, operation.properties)
		"node.remove":
			return _remove(nodes.node)
		"node.duplicate":
			return _duplicate(nodes.node, operation)
		"signal.connect":
			return _connect(nodes.node, nodes.to, operation)
		"signal.disconnect":
			return _disconnect(nodes.node, nodes.to, operation)
	return "This add-on does not know the operation %s." % operation.op


## The scene as the engine saves it.
func save() -> String:
	DirAccess.make_dir_recursive_absolute(_path.get_base_dir())
	var saved := ResourceSaver.save(_pack(), _path)
	var lines := FileAccess.get_file_as_string(_path).split("\n") if saved == OK else PackedStringArray()
	for node: Variant in _appended:
		# The engine counts a dialog's own hidden children into the index, and then can't load it.
		if is_instance_valid(node) and node.get_index(true) != node.get_index():
			for number in lines.size():
				if lines[number].begins_with('[node name="%s" ' % node.name):
					lines[number] = lines[number].replace(' index="%d"' % node.get_index(true), "")
	return "\n".join(lines)


## Reads the scene's file back, and lists what it lacks of this draft.
func missing_from_file() -> PackedStringArray:
	var scene: PackedScene = ResourceLoader.load(_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var saved := scene.instantiate(PackedScene.GEN_EDIT_STATE_MAIN) if scene else null
	if not saved:
		return ["everything"]
	var missing := PackedStringArray(Stored.differences(_outline(root), _outline(saved)))
	for node in _touched:
		var path := root.get_path_to(node)
		var twin := saved.get_node_or_null(path)
		var wanted := Stored.properties(node)
		for name: String in Stored.differences(_touched[node], wanted) if twin else []:
			if name in wanted and not Stored.same(wanted[name], Stored.plain(twin.get(name), twin)):
				missing.append("%s of %s" % [name, path])
	saved.free()
	return missing


func _pack() -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	return scene


## The saved nodes and connections, in words.
func _outline(top: Node) -> Dictionary:
	var parts := {}
	for node in Transplant.subtree(top):
		# What a tool script makes as it loads has a new name each time.
		if node == top or (node.owner and not "@" in str(top.get_path_to(node))):
			parts["the node %s" % top.get_path_to(node)] = true
			for connection in node.get_incoming_connections():
				var source: Object = connection["signal"].get_object()
				if connection.flags & CONNECT_PERSIST and source is Node:
					var ends := [
						top.get_path_to(source),
						connection["signal"].get_name(),
						connection.callable.get_method()
					]
					parts["the connection from %s.%s to %s" % ends] = true
	return parts


func _create(operation: Dictionary) -> String:
	var problem := Names.why_not_creatable(operation.type, "Node") + _name_problem(null, operation.name)
	if problem:
		return problem
	root = Names.create(operation.type)
	root.name = operation.name
	return _write(root, operation.properties)


func _add(parent: Node, operation: Dictionary) -> String:
	var problem := _name_problem(parent, operation.name)
	problem += (
		Names.why_not_creatable(operation.type, "Node")
		if operation.type
		else _instance_problem(operation.instance)
	)
	if operation.index != null and operation.index > parent.get_child_count():
		problem += "The index can be %d at most." % parent.get_child_count()
	if problem:
		return problem
	var node: Node
	if operation.type:
		node = Names.create(operation.type)
		node.name = operation.type
	else:
		node = load(operation.instance).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
		for part in node.find_children("*", "", true, false):
			_borrowed[part] = true
	if operation.name:
		node.name = operation.name
	_make_editable(parent)
	parent.add_child(node, true)
	node.owner = root
	if operation.index != null:
		parent.move_child(node, operation.index)
	else:
		_appended.append(node)
	for group: String in operation.groups:
		node.add_to_group(group, true)
	return _write(node, operation.properties)


func _instance_problem(path: String) -> String:
	var scene := _values.load_resource(path)
	if not scene is PackedScene:
		return _values.error if _values.error else "%s is not a scene." % path
	return "%s contains this scene, so it cannot be added to it." % path if _contains_this(scene) else ""


func _contains_this(scene: PackedScene) -> bool:
	var state := scene.get_state()
	for index in state.get_node_count():
		if state.get_node_instance(index) and _contains_this(state.get_node_instance(index)):
			return true
	return scene.resource_path == _path


func _name_problem(parent: Node, name: Variant) -> String:
	if name == null:
		return ""
	if name.is_empty() or name != name.validate_node_name():
		return "A node's name cannot be empty or hold any of . : @ / \" %."
	return (
		"%s already has a child named %s." % [parent.name, name] if parent and parent.has_node(name) else ""
	)


func _write(node: Node, properties: Dictionary) -> String:
	if properties.is_empty():
		return ""
	_make_editable(node)
	_touched.get_or_add(node, Stored.properties(node))
	_values.write_all(node, properties)
	return _values.error


func _remove(node: Node) -> String:
	if node == root:
		return "The root cannot be removed; delete the scene instead."
	if node in _borrowed:
		return "%s belongs to an instanced or inherited scene; remove it there." % node.name
	Transplant.release(root, Transplant.subtree(node))
	for part in Transplant.subtree(node):
		_touched.erase(part)
		_borrowed.erase(part)
	node.free()
	return ""


func _duplicate(node: Node, operation: Dictionary) -> String:
	if node == root:
		return "The root cannot be duplicated; add an instance of the scene instead."
	if node in _borrowed:
		return "%s belongs to an instanced or inherited scene; duplicate it there." % node.name
	for part in Transplant.subtree(node):
		var script: Script = part.get_script()
		if script is GDScript and script.resource_path.ends_with(".cs"):
			return "%s has a C# script, whose values only a .NET build of Godot can copy." % part.name
	var problem := _name_problem(node.get_parent(), operation.name)
	if problem:
		return problem
	# Node.duplicate() would turn all the values of an instance into overrides.
	var donor := _pack().instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
	var copy := donor.get_node(root.get_path_to(node))
	Transplant.new(donor, root).move(copy, node.get_parent(), operation.name if operation.name else node.name)
	donor.free()
	node.get_parent().move_child(copy, node.get_index() + 1)
	for part in Transplant.subtree(copy):
		if part.owner != root:
			_borrowed[part] = true
	return _write(copy, operation.properties)


func _connect(source: Node, target: Node, operation: Dictionary) -> String:
	var binds: Array = _values.to_type(operation.binds, {"type": TYPE_NIL})
	var signal_name: String = operation["signal"]
	var problem := (
		_values.error
		+ Signatures.mismatch(source, signal_name, target, operation.method, binds.size(), operation.unbinds)
	)
	if problem:
		return problem
	if binds and operation.unbinds:
		return "A scene cannot store both binds and unbinds."
	if Transplant.find_connection(source, signal_name, target, operation.method):
		return "They are already connected."
	_make_editable(source)
	_make_editable(target)
	var flags := CONNECT_PERSIST
	flags |= CONNECT_DEFERRED if operation.deferred else 0
	flags |= CONNECT_ONE_SHOT if operation.one_shot else 0
	source.connect(
		signal_name, Transplant.callable_for(target, operation.method, binds, operation.unbinds), flags
	)
	return ""


func _disconnect(source: Node, target: Node, operation: Dictionary) -> String:
	var connection := Transplant.find_connection(source, operation["signal"], target, operation.method)
	if not connection:
		return "There is no such connection."
	source.disconnect(operation["signal"], connection.callable)
	return ""


## A scene saves nothing about the inside of an instance unless its children are editable.
func _make_editable(node: Node) -> void:
	var holder := node.owner
	while holder and holder != root:
		root.set_editable_instance(holder, true)
		holder = holder.owner
