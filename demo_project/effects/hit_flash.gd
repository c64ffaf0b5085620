class_name HitFlash
extends Timer
## Covers a model with a bright material for [member Timer.wait_time] seconds.

## The node whose meshes flash.
@export var model: Node3D
## What covers them.
@export var material: Material


func _ready() -> void:
	timeout.connect(_cover.bind(null))


## Starts the flash, or prolongs it.
func flash() -> void:
	_cover(material)
	start()


func _cover(overlay: Material) -> void:
	for mesh: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		mesh.material_overlay = overlay
