extends RefCounted
## Counts the signals that scripts declare, and those of the engine that a scenario names.

const MOST_RECENT := 40

## By node path, then by signal. A freed node keeps its counts.
var counts: Dictionary[String, Dictionary] = {}

var _tree: SceneTree
var _named: Dictionary[String, bool] = {}
var _recent: Dictionary[String, int] = {}


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.node_added.connect(_watch)


func also_watch(names: Array) -> void:
	var known := _named.size()
	for name: String in names:
		_named[name] = true
	if _named.size() > known and _tree.root.is_inside_tree():
		for node in _tree.root.find_children("*", "", true, false):
			_watch(node)


## What was emitted since the last call, and how often.
func take_recent() -> Dictionary:
	var recent := _recent
	_recent = {}
	return recent


func _watch(node: Node) -> void:
	# Taking the method as a value would run the node's own _get.
	var names := _named.keys().filter(func(name: String) -> bool: return node.has_signal(name))
	var script := node.get_script() as Script
	for declared: Dictionary in script.get_script_signal_list() if script else []:
		names.append(declared.name)
	for name: String in names:
		var path := str(node.get_path())
		var counter := _count.bind(path, name)
		counts.get_or_add(path, {}).get_or_add(name, 0)
		if node.is_connected(name, counter):
			node.disconnect(name, counter)  # The node has moved, or is back in the tree.
		node.connect(name, counter)


func _count(...arguments: Array) -> void:
	counts[arguments[-2]][arguments[-1]] += 1
	var key := "%s.%s" % [arguments[-2], arguments[-1]]
	if key in _recent or _recent.size() < MOST_RECENT:
		_recent[key] = _recent.get(key, 0) + 1
