extends SceneTree
## Loads all of a project, and prints which of its references lead somewhere. It uses nothing of IDPCS.

const LOADED := ["gd", "tscn", "scn", "tres", "res", "gdshader"]

var _held := {}
var _dangling := {}
var _in_code := RegEx.create_from_string(
	(
		r'(?m)#.*|(?:\$|(?<![\w.])get_node\(\^?)"([^"]+)"(?!\s*[%+])|'
		+ r'"(?:[^"\\\n]|\\.)*"|\$([\w/%]+)|[\s(](%[A-Za-z_][\w/]*)'
	)
)
var _file_path := RegEx.create_from_string(r'"(res://[^"%{*]+)"')
var _action := RegEx.create_from_string(r'(?:_action\w*|get_axis|get_vector)\(((?:\s*&?"[^"]+",?)+)')
var _quoted := RegEx.create_from_string(r'"([^"]+)"')


func _initialize() -> void:
	await process_frame
	for path in _files("res://"):
		var resource := load(path)
		_note(
			"files",
			resource != null and (not resource is GDScript or resource.get_instance_base_type()),
			path
		)
		if resource is GDScript:
			_check_strings(resource)
		elif resource is PackedScene and resource.can_instantiate():
			_check_scene(resource)
	print("JUDGED ", JSON.stringify({"held": _held, "dangling": _dangling}))
	OS.kill(OS.get_process_id())


func _note(kind: String, holds: bool, what: String) -> void:
	_held[kind] = _held.get(kind, 0) + int(holds)
	if not holds:
		_dangling.get_or_add(kind, []).append(what)


func _files(folder: String) -> Array[String]:
	var found: Array[String] = []
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return found
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in LOADED:
			found.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		found.append_array(_files(folder.path_join(inner)))
	return found


func _check_strings(script: GDScript) -> void:
	for found in _file_path.search_all(script.source_code):
		var path := found.get_string(1)
		var exists := FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path)
		_note("file paths", exists, "%s: %s" % [script.resource_path, path])
	for call in _action.search_all(script.source_code):
		for found in _quoted.search_all(call.get_string(1)):
			var action := found.get_string(1)
			_note("actions", InputMap.has_action(action), "%s: %s" % [script.resource_path, action])


func _check_scene(scene: PackedScene) -> void:
	var top := scene.instantiate()
	if not top:
		return
	var state := scene.get_state()
	var place := scene.resource_path + ": "
	for index in state.get_node_count():
		var path := state.get_node_path(index)
		var node := top.get_node_or_null(path)
		_note("nodes", node != null, place + str(path))
		for property in state.get_node_property_count(index) if node else 0:
			var name := state.get_node_property_name(index, property)
			var value: Variant = state.get_node_property_value(index, property)
			_note("properties", name in node, "%s%s:%s" % [place, path, name])
			for item: Variant in value if value is Array else [value]:
				if item is NodePath and item:
					_note("node paths", node.has_node(item), "%s%s:%s" % [place, path, name])
	for index in state.get_connection_count():
		var source := top.get_node_or_null(state.get_connection_source(index))
		var target := top.get_node_or_null(state.get_connection_target(index))
		var method := state.get_connection_method(index)
		var emits := source != null and source.has_signal(state.get_connection_signal(index))
		_note("connections", emits and target != null and target.has_method(method), place + method)
	for node: Node in [top] + top.find_children("*", "", true, false):
		_check_code(node, place)
		if node is AnimationMixer:
			_check_tracks(node, place)


func _check_code(node: Node, place: String) -> void:
	var script := node.get_script() as GDScript
	while script:
		for found in _in_code.search_all(script.source_code):
			var path := found.get_string(1) + found.get_string(2) + found.get_string(3)
			if path and not path.begins_with("/"):
				_note("paths in code", node.has_node(path), "%s%s: %s" % [place, node.name, path])
		script = script.get_base_script()


func _check_tracks(mixer: AnimationMixer, place: String) -> void:
	var top := mixer.get_node_or_null(mixer.root_node)
	for name in mixer.get_animation_list():
		var animation := mixer.get_animation(name)
		for track in animation.get_track_count():
			var path := animation.track_get_path(track)
			var node := top.get_node_or_null(path) if top else null
			var holds := node != null
			if holds and animation.track_get_type(track) in [Animation.TYPE_VALUE, Animation.TYPE_BEZIER]:
				holds = path.get_subname_count() > 0 and path.get_subname(0) in node
			elif holds and animation.track_get_type(track) == Animation.TYPE_METHOD:
				for key in animation.track_get_key_count(track):
					holds = holds and node.has_method(animation.method_track_get_name(track, key))
			_note("tracks", holds, "%s%s: %s" % [place, name, path])
