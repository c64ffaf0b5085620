extends SceneTree
## Starts a probe as the main loop, so that the project needs no change.

const Lenient: GDScript = preload("../stage/lenient.gd")

var _driver: RefCounted


func _init() -> void:
	# Autoloads are compiled before _initialize, and the driver must hear of their errors.
	var driver: GDScript = Lenient.call(&"load_script", self, "driver.gd")
	_driver = driver.new()


func _initialize() -> void:
	_driver.call(&"start", self, true)


func _finalize() -> void:
	_driver.call(&"report_quit")
