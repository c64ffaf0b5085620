extends SceneTree
## Starts a probe as the main loop, so that the project needs no change.

const Driver := preload("driver.gd")

# Autoloads are compiled before _initialize, and the driver must hear of their errors.
var _driver := Driver.new()


func _initialize() -> void:
	_driver.start(self, true)


func _finalize() -> void:
	_driver.report.end("quit")
