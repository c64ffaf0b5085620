extends Node2D


func _on_pressed() -> void:
	pass
