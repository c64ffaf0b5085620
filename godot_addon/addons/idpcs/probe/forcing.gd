extends RefCounted
## Reaches the code that play did not: calls the changed functions, and emits the signals near the change.
##
## The game may never be in such a state, so the sidecar believes few kinds of the errors that follow.

const Focus := preload("focus.gd")
const Report := preload("report.gd")

const MOST_SIGNALS := 40
const SECONDS_PER_FRAME := 1.0 / 60
## The engine's own signals about a node's life, which it would be hurt by.
const LIFE_SIGNALS := ["ready", "tree_", "child_", "renamed", "replacing_by", "script_changed", "draw"]

var _report: Report
var _job: Dictionary
var _top: Node
var _done: Dictionary[String, bool] = {}


func _init(report: Report, top: Node) -> void:
	_report = report
	_job = report.job
	_top = top


func force() -> void:
	_report.send({"step": "", "phase": "forcing"})
	if _report.is_late() or not _job.forces:
		return
	var near := Focus.below(_top, "Node").filter(
		func(node: Node) -> bool: return Focus.is_near(node, _job.changed)
	)
	for node: Variant in near:
		if _is_usable(node):
			await _call_changed_functions(node, _is_usable)
	var calls := _done.size()
	for node: Variant in near:
		if _is_usable(node) and _done.size() - calls < MOST_SIGNALS:
			await _emit_signals(node)


## For the scripts that no scene runs. Such an object is in no tree.
func force_new_objects() -> void:
	for path: String in _job.functions if _job.forces else {}:
		var script := load(path) as GDScript
		if not script or not script.can_instantiate() or script.is_abstract():
			continue
		if ClassDB.is_parent_class(script.get_instance_base_type(), "MainLoop"):
			continue
		if _job.functions[path].keys().all(func(name: String) -> bool: return path + name in _report.called):
			continue
		_report.turn_to(path, "forcing")
		var arguments: Variant = _arguments_for(script, "_init")
		if _report.may("making an object(...) of " + path):
			var object: Object = script.new.callv(arguments if arguments else [])
			if object:
				await _call_changed_functions(object, is_instance_valid)


## Each is called again for each action that it names, with that held.
func _call_changed_functions(object: Variant, is_usable: Callable) -> void:
	for path in Focus.scripts_of(object):
		for name: String in _job.functions.get(path, {}):
			if not is_usable.call(object):
				return
			var arguments: Variant = _arguments_for(object.get_script(), name)
			var is_made_up: bool = arguments or not _is_usable(object)
			var step := "calling %s(%s) of %s" % [name, "..." if is_made_up else "", path]
			if arguments != null and _is_first(step):
				_report.called[path + name] = true
				object.callv(name, arguments)
				await _report.wait(1)
				for action: String in _job.functions[path][name].filter(InputMap.has_action):
					if is_usable.call(object):
						Input.action_press(action)
						object.callv(name, arguments)
						Input.action_release(action)
						await _report.wait(1)


## Null if the script has no such method.
func _arguments_for(script: Script, name: String) -> Variant:
	for method in script.get_script_method_list():
		if method.name == name:
			return method.args.slice(0, method.args.size() - method.default_args.size()).map(_made_up)
	return null


func _emit_signals(node: Variant) -> void:
	for each: Dictionary in node.get_signal_list():
		if not _is_usable(node):
			return
		var name: String = each.name
		if LIFE_SIGNALS.any(name.begins_with) or not _has_scripted_receiver(node, name):
			continue
		if _is_first("emitting %s(%s) of %s" % [name, "..." if each.args else "", Focus.name_of(node)]):
			node.emit_signal.callv([name] + each.args.map(_made_up))
			await _report.wait(1)


func _has_scripted_receiver(node: Node, signal_name: String) -> bool:
	for connection in node.get_signal_connection_list(signal_name):
		var receiver: Object = connection.callable.get_object()
		# A scripted node also has the engine's own receivers, which are no methods of its script.
		if Focus.scripts_of(receiver) and not "::" in connection.callable.get_method():
			return true
	return false


func _is_first(step: String) -> bool:
	if step in _done:
		return false
	_done[step] = true
	return _report.may(step)


func _is_usable(node: Variant) -> bool:
	return (
		is_instance_valid(node)
		and node is Node
		and node.is_inside_tree()
		and not node.is_queued_for_deletion()
	)


## Null where the type is open: a guess could put a value of the wrong type into the game.
func _made_up(argument: Dictionary) -> Variant:
	if argument.name.trim_prefix("_") == "delta":
		return SECONDS_PER_FRAME if argument.type in [TYPE_NIL, TYPE_FLOAT] else _empty(argument)
	if argument.type == TYPE_OBJECT:
		return _instance_of(argument["class_name"])
	if argument.type in [TYPE_INT, TYPE_FLOAT, TYPE_BOOL] and not argument["class_name"]:
		return type_convert(1, argument.type)
	return _empty(argument)


func _empty(argument: Dictionary) -> Variant:
	# An empty text, taken for a path, could mean the whole project.
	return "made_up" if argument.type == TYPE_STRING else type_convert(null, argument.type)


func _instance_of(global_class: String) -> Node:
	if global_class and not ClassDB.class_exists(global_class):
		for node in Focus.below(_report.tree.root, "Node"):
			if node.get_script() and node.get_script().get_global_name() == global_class:
				return node
	return null
