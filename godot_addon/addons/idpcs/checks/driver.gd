extends RefCounted
## Runs scenes one after another, and reports the values that the intents' checks are about.
##
## A subject has a `property`, and a `site` (SCENE or SCENE:NODE), a `script` or both.

const Chance := preload("../play/chance.gd")
const Overrides := preload("overrides.gd")
const Pipe := preload("../stage/pipe.gd")
const Sites := preload("sites.gd")
const Values := preload("values.gd")

const SEED := 1
const MOST_VALUES := 8

var _tree: SceneTree
var _pipe := Pipe.new()
var _sites := Sites.new()
var _job: Dictionary
## Each has a `subject`'s index, the `object`, its `sites` and the `values` that it has had.
var _watched: Array[Dictionary] = []


## Runs before the autoloads are loaded.
func _init(tree: SceneTree) -> void:
	_tree = tree
	_job = _pipe.read()
	Chance.take_over(_job.pack, SEED)
	_pipe.listen()


func run() -> void:
	await _tree.process_frame
	for shape: Dictionary in _job.shapes:
		var overrides := Overrides.of(shape.scene, shape.node, shape.holders)
		_pipe.send({"digests": Values.of_tree(shape.scene, shape.node), "overrides": overrides})
	_tree.node_added.connect(_consider)
	for source: Dictionary in _job.sources:
		Chance.take_over("", SEED)
		_watched.clear()
		await _read(source.path, source.frames)
		_pipe.send({"done": source.path})
	report_quit()


## The sidecar sees how far the reading got.
func report_quit() -> void:
	OS.kill(OS.get_process_id())


func _read(path: String, frames: int) -> void:
	var resource := load(path)
	if resource is PackedScene:
		await _run(resource, frames)
	elif resource is Script:
		_read_script(resource)
	elif resource:
		_watch(resource, [path])
		_report(false)


func _run(scene: PackedScene, frames: int) -> void:
	var lasting := _tree.root.get_children()
	for node in _tree.root.find_children("*", "", true, false):
		_consider(node)
	var top := scene.instantiate()
	if not top:
		return
	_tree.root.add_child(top)
	_tree.current_scene = top
	_report(false)
	for frame in frames:
		await _tree.process_frame
		_report(true)
	_tree.paused = false
	for node in _tree.root.get_children():
		if node not in lasting:
			node.queue_free()
	await _tree.process_frame


## For a class that no scene uses.
func _read_script(script: Script) -> void:
	var needs_arguments := script.get_script_method_list().any(
		func(method: Dictionary) -> bool:
			return method.name == "_init" and method.args.size() > method.default_args.size()
	)
	var object: Object = script if needs_arguments or not script.can_instantiate() else script.new()
	_watch(object, [script.resource_path])
	if object is Node:
		_tree.root.add_child(object)
	_report(false)
	if object is Node:
		object.queue_free()


func _consider(node: Node) -> void:
	var held := Values.held_resources(node)
	var is_likely := func(subject: Dictionary) -> bool: return _has(node, subject)
	if held.is_empty() and not _job.subjects.any(is_likely):
		return
	var sites := _sites.of(node)
	_watch(node, sites)
	for name: String in held:
		var resource: Resource = held[name]
		var inside := sites.map(func(site: String) -> String: return "%s:%s" % [site, name])
		_watch(resource, inside if resource.is_built_in() else [resource.resource_path])


func _watch(object: Object, sites: Array) -> void:
	for index: int in _job.subjects.size():
		var subject: Dictionary = _job.subjects[index]
		var is_meant: bool = subject.site in sites or _has_script(object, subject.script)
		var is_new := func(each: Dictionary) -> bool:
			return each.subject != index or not is_same(each.object, object)
		if is_meant and _has(object, subject) and _watched.all(is_new):
			_watched.append({"subject": index, "object": object, "sites": sites, "values": []})


func _report(is_later: bool) -> void:
	for entry in _watched:
		if not is_instance_valid(entry.object) or entry.values.size() >= MOST_VALUES:
			continue
		var property: String = _job.subjects[entry.subject].property
		var value: Variant = entry.object.get_indexed(property.replace(".", ":"))
		var plain: Variant = Values.plain(value)
		if var_to_str(plain) not in entry.values:
			entry.values.append(var_to_str(plain))
			var reading := {"subject": entry.subject, "sites": entry.sites, "is_later": is_later}
			reading.merge({"value": plain, "label": Values.label(entry.object, property, value)})
			_pipe.send(reading)


func _has(object: Object, subject: Dictionary) -> bool:
	return subject.property.get_slice(".", 0) in object


func _has_script(object: Object, path: String) -> bool:
	var script: Script = object if object is Script else object.get_script()
	while script and script.resource_path != path:
		script = script.get_base_script()
	return script != null
