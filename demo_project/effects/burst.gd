class_name Burst
extends CPUParticles3D
## A puff of cubes. It is hidden until played, so that its gizmo doesn't cover the model in the editor.


func play() -> void:
	show()
	restart(true)
