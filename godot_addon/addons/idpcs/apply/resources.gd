@tool
extends RefCounted
## Brings an editor's file list, settings and loaded resources up to date with files that were just written.

const EditorParts := preload("editor_parts.gd")

const BUS_LAYOUT := "audio/buses/default_bus_layout"
## A shader can also be in a .tres file, whose text is not its code.
const SHADER_TEXTS: PackedStringArray = ["gdshader", "gdshaderinc"]
## Loading does clear their tracks, layers and items, which a blank one cannot be asked for.
const SELF_CLEARING: Array[String] = [
	"Animation",
	"AnimationNodeBlendTree",
	"AnimationNodeStateMachine",
	"ArrayMesh",
	"MeshLibrary",
	"SceneReplicationConfig",
	"Skin",
	"Theme",
	"TileSet",
	"TileSetAtlasSource",
]

static var _built_in_shader := RegEx.create_from_string('\\[sub_resource type="VisualShader" id="([^"]+)"')
## Kept for the stage, where finding them means walking the whole editor.
static var _progress_dialogs: Array[Node] = []


## `update` has the `files` in the order to load them, the `dropped` properties of each resource, the changed
## `settings`, the files to `reimport`, and whether only a full `scan` can find all that is new.
## `in_place` lists the scenes whose nodes, in open scenes, are about to be edited to match.
static func refresh(update: Dictionary, in_place := []) -> void:
	var file_system := EditorInterface.get_resource_filesystem()
	await settle()
	var needs_scan: bool = update.scan
	for path: String in update.files:
		var folder := path.get_base_dir()
		var is_listed := file_system.get_filesystem_path(folder) != null
		needs_scan = needs_scan or is_listed != DirAccess.dir_exists_absolute(folder)
	for path: String in update.files:
		file_system.update_file(path)
	if needs_scan:
		file_system.scan()
		await file_system.sources_changed
		await Engine.get_main_loop().process_frame
		await settle()
	if update.reimport:
		file_system.reimport_files(update.reimport)
	_refresh_settings(update.settings)
	for path: String in update.dropped:
		_reset(ResourceLoader.get_cached_ref(path), update.dropped[path])
	for path: String in update.files + update.dependent_scripts:
		var is_loaded := ResourceLoader.has_cached(path) or path in in_place
		if is_loaded and FileAccess.file_exists(path) and not path in update.reimport:
			_reload(path, path in in_place)
	_refresh_audio_buses(update)


## The code editor's checks leave a list of the scripts that a script needs, and its next compilation loads
## them all. This uses the lists up, before any of those scripts is moved or deleted.
static func recompile(paths: Array) -> void:
	for path: String in paths:
		var script := ResourceLoader.get_cached_ref(path) as GDScript
		if script:
			script.reload(true)


## Gives what is loaded from moved files their new paths, so that nothing saves or names the old ones.
static func follow(moves: Dictionary) -> void:
	for old: String in moves:
		var resource := ResourceLoader.get_cached_ref(old)
		if resource:
			resource.take_over_path(moves[old])
		EditorInterface.get_file_system_dock().files_moved.emit(old, moves[old])


static func settle() -> void:
	while is_busy():
		await Engine.get_main_loop().process_frame


## Frames go on during an import, which shows only by its progress dialog.
static func is_busy() -> bool:
	if _progress_dialogs.is_empty():
		_progress_dialogs = EditorParts.of_class("ProgressDialog")
	var is_shown := func(dialog: Node) -> bool: return dialog.visible
	return EditorInterface.get_resource_filesystem().is_scanning() or _progress_dialogs.any(is_shown)


## Call it just before loading over a file, which would add each visual shader's graph to the one in memory.
static func empty_shader_graphs(path: String) -> void:
	if not path.get_extension() in ["tscn", "tres"]:
		return
	var paths := [path]
	for found in _built_in_shader.search_all(FileAccess.get_file_as_string(path)):
		paths.append("%s::%s" % [path, found.get_string(1)])
	for shader: Resource in paths.map(ResourceLoader.get_cached_ref):
		for property: Dictionary in shader.get_property_list() if shader is VisualShader else []:
			if property.name.begins_with("varyings/"):
				shader.remove_varying(property.name.get_file())
		for function in VisualShader.TYPE_MAX if shader is VisualShader else 0:
			for id: int in shader.get_node_list(function):
				if id != VisualShader.NODE_ID_OUTPUT:
					shader.remove_node(function, id)


static func _reload(path: String, in_place: bool) -> void:
	var resource := ResourceLoader.get_cached_ref(path)
	if resource and resource.is_class("TextFile"):
		return  # Only its tab holds it, and no loader knows it.
	empty_shader_graphs(path)
	if resource is GDScript:
		resource.source_code = FileAccess.get_file_as_string(path)
		resource.reload(true)
	elif path.get_extension() in SHADER_TEXTS:
		resource.code = FileAccess.get_file_as_string(path)
	elif in_place and resource and not resource.get_state().get_node_instance(0):
		_reload_under_instances(resource)
	else:
		resource = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	if resource and EditorInterface.has_method("set_object_edited"):  # Godot 4.5 has none.
		EditorInterface.call("set_object_edited", resource, false)


## An instance saves whatever differs from the SceneState that it was made from, and loading over a scene
## makes a new state. This refills the old one. An inherited scene's state has caches that can't be cleared.
static func _reload_under_instances(scene: PackedScene) -> void:
	var path := scene.resource_path
	scene.resource_path = ""
	var fresh := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	if fresh:
		scene.reset_state()
		scene.set("_bundled", fresh.get("_bundled"))
	scene.take_over_path(path)


## Loading over a resource leaves alone the properties that its file no longer mentions.
static func _reset(resource: Resource, properties: Array) -> void:
	if not resource:
		return
	var blank: Resource = ClassDB.instantiate(resource.get_class())
	blank.set_script(resource.get_script())
	var clears_itself := SELF_CLEARING.any(resource.is_class)
	for name: String in properties:
		if clears_itself and "/" in name and not name.begins_with("metadata/"):
			continue
		if resource is VisualShader and name.get_slice("/", 0) in ["nodes", "varyings"]:
			continue
		resource.set(name, null if name == "script" else blank.get(name))


static func _refresh_settings(settings: Dictionary) -> void:
	for name: String in settings:
		if settings[name] != null:
			ProjectSettings.set_setting(name, str_to_var(settings[name]))
		elif ProjectSettings.has_setting(name):
			ProjectSettings.set_setting(name, ProjectSettings.property_get_revert(name))
	var sections := settings.keys().map(func(name: String) -> String: return name.get_slice("/", 0))
	if "autoload" in sections:
		_call_editor("EditorAutoloadSettings", "update_autoload")
	if "input" in sections:
		_call_editor("ProjectSettingsEditor", "_update_action_map_editor")
	if "internationalization" in sections:
		_call_editor("LocalizationEditor", "update_translations")


## The editor's mixer works on the audio server, and would save its old buses over the new file.
static func _refresh_audio_buses(update: Dictionary) -> void:
	var path := ResourceUID.ensure_path(ProjectSettings.get_setting(BUS_LAYOUT))
	if path in update.files or BUS_LAYOUT in update.settings:
		var layout: AudioBusLayout
		if FileAccess.file_exists(path):
			layout = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as AudioBusLayout
		AudioServer.set_bus_layout(layout if layout else AudioBusLayout.new())


static func _call_editor(type: String, method: String) -> void:
	var parts := EditorParts.of_class(type)
	if parts and parts[0].has_method(method):
		parts[0].call(method)
	else:
		push_warning("IDPCS changed the project settings. Reload the project to see them in the editor.")
