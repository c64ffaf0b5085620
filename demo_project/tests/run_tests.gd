extends SceneTree
## Runs every [code]test_*[/code] method of every [code]*_test.gd[/code] in this folder:
## [codeblock lang=text]
## godot --headless --fixed-fps 60 --script res://tests/run_tests.gd
## [/codeblock]
## Exits with 1 if a test fails, checks nothing, or makes the engine log an error or a warning.

const FOLDER: String = "res://tests"
const TestCase := preload("res://tests/support/test_case.gd")
const ErrorLog := preload("res://tests/support/error_log.gd")

var _errors := ErrorLog.new()
var _passed: int = 0
var _failed: int = 0


func _initialize() -> void:
	OS.add_logger(_errors)
	await process_frame
	for file: String in DirAccess.get_files_at(FOLDER):
		if file.ends_with("_test.gd"):
			await _run_file(file)
	OS.remove_logger(_errors)
	print("%d passed, %d failed" % [_passed, _failed])
	quit(0 if _failed == 0 and _passed > 0 else 1)


func _run_file(file: String) -> void:
	var script: GDScript = load(FOLDER.path_join(file))
	if script == null or not script.can_instantiate():
		_report(file, _errors.take() + PackedStringArray(["The script does not compile."]))
		return
	for method: Dictionary in script.get_script_method_list():
		var method_name: String = method["name"]
		if method_name.begins_with("test_"):
			var test: TestCase = script.new()
			root.add_child(test)
			var failures := await test.run(method_name)
			test.free()
			_report("%s %s" % [file, method_name], failures + _errors.take())


func _report(title: String, failures: PackedStringArray) -> void:
	if failures.is_empty():
		_passed += 1
		print("PASS ", title)
	else:
		_failed += 1
		print("FAIL ", title, "\n  ", "\n  ".join(failures))
