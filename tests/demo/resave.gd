@tool
extends SceneTree
## Has the editor save the project's settings and each scene or resource named after `--`.

const START_FRAMES: int = 10


func _initialize() -> void:
	for _frame: int in START_FRAMES:
		await process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	for path: String in OS.get_cmdline_user_args():
		if path.ends_with(".tscn"):
			EditorInterface.open_scene_from_path(path)
			await process_frame
			EditorInterface.save_scene_as(path, false)
			await process_frame
		else:
			ResourceSaver.save(load(path), path)
	ProjectSettings.save()
	quit()
