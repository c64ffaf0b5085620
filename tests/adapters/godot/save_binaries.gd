extends SceneTree
## Saves binary resources and a model into the project, as the engine writes them.


func _init() -> void:
	var gradient := Gradient.new()
	_save(gradient, "res://色 one.res", 0)
	var texture := GradientTexture1D.new()
	texture.gradient = gradient
	var material := StandardMaterial3D.new()
	material.albedo_texture = texture
	_save(material, "res://paint.material", ResourceSaver.FLAG_COMPRESS)

	var box := MeshInstance3D.new()
	box.name = "Box"
	box.mesh = BoxMesh.new()
	box.material_override = material
	var script := GDScript.new()
	script.source_code = (
		"extends Node\nstatic func _static_init():\n"
		+ "\tif OS.has_environment('IDPCS_STAGE'): OS.kill(OS.get_process_id())\n"
	)
	script.reload()
	box.set_script(script)
	var scene := PackedScene.new()
	scene.pack(box)
	_save(scene, "res://box.scn", ResourceSaver.FLAG_COMPRESS)
	ResourceSaver.set_uid("res://色 one.res", ResourceUID.text_to_id("uid://bone"))
	ResourceSaver.set_uid("res://paint.material", ResourceUID.text_to_id("uid://bpaint"))

	var model := Node3D.new()
	var lid := MeshInstance3D.new()
	lid.name = "Lid"
	lid.mesh = BoxMesh.new()
	var painted := StandardMaterial3D.new()
	painted.albedo_texture = ImageTexture.create_from_image(Image.create(4, 4, false, Image.FORMAT_RGB8))
	lid.mesh.material = painted
	model.add_child(lid)
	for path: String in ["res://chest.glb", "res://crate.gltf"]:
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		document.append_from_scene(model, state)
		document.write_to_filesystem(state, path)
	quit()


func _save(resource: Resource, path: String, flags: int) -> void:
	ResourceSaver.save(resource, path, flags)
	resource.take_over_path(path)
