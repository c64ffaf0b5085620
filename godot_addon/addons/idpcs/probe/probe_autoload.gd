extends Node
## Starts a probe as an autoload, for a game that will not run with --script on its command line.

const Driver := preload("driver.gd")

var _driver: Driver


func _init() -> void:
	# Other processes read the same settings while this one runs.
	if not "--script" in OS.get_cmdline_args():
		_driver = Driver.new()


func _enter_tree() -> void:
	if _driver:
		_driver.start(get_tree(), false)
	else:
		queue_free()


func _exit_tree() -> void:
	if _driver:
		_driver.report.end("quit")
