@tool
extends SceneTree
## Saves each scene of res://.jobs/jobs.json before and after an edit, in a headless editor.

const JOBS := "res://.jobs/"
const EDIT_HEAD := """@tool
var root: Node
func at(path: String) -> Node:
	return root.get_node(path)
func add(parent: String, node: Node, name: String, index := -1) -> Node:
	node.name = name
	at(parent).add_child(node)
	at(parent).move_child(node, index)
	node.owner = root
	return node
func instance(path: String) -> Node:
	return load(path).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
func edit() -> void:
	"""


func _initialize() -> void:
	await process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	ResourceLoader.add_resource_format_loader(CSharpStandIn.new())
	var jobs: Array = JSON.parse_string(FileAccess.get_file_as_string(JOBS + "jobs.json"))
	for index in jobs.size():
		_run(jobs[index], JOBS + str(index))
	quit()


func _run(job: Dictionary, output: String) -> void:
	var scene: PackedScene = load(job.scene)
	var node := scene.instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
	_save(node, output + ".before.tscn")
	var script := GDScript.new()
	script.source_code = EDIT_HEAD + job.edit.replace("\n", "\n\t")
	script.reload()
	var editor: Object = script.new()
	editor.root = node
	editor.edit()
	_save(node, output + ".after.tscn")
	node.free()


func _save(node: Node, path: String) -> void:
	var packed := PackedScene.new()
	packed.pack(node)
	ResourceSaver.save(packed, path)


## Without .NET, a scene with a C# script fails to load. This loads the script as an empty one.
class CSharpStandIn:
	extends ResourceFormatLoader

	func _get_recognized_extensions() -> PackedStringArray:
		return ["cs"]

	func _handles_type(type: StringName) -> bool:
		return type == &"Script"

	func _load(_path: String, _original: String, _threads: bool, _cache_mode: int) -> Variant:
		return GDScript.new()
