@tool
extends RefCounted
## Whether a signal fits a method.

const Hints := preload("hints.gd")
const Names := preload("names.gd")


## Why the signal could not call the method, or nothing if it can.
static func mismatch(
	source: Object, signal_name: String, target: Object, method: String, binds: int, unbinds: int
) -> String:
	var signals := _by_name(source.get_signal_list())
	if not signal_name in signals:
		return (
			"%s has no signal %s.%s" % [source.name, signal_name, Names.suggest(signal_name, signals.keys())]
		)
	var methods := _by_name(methods_of(target))
	if not method in methods:
		return "%s has no method %s.%s" % [target.name, method, Names.suggest(method, methods.keys())]
	var sent: Array = signals[signal_name].args
	var taken: Array = methods[method].args
	var count := sent.size() - unbinds + binds
	var too_many: bool = count > taken.size() and not methods[method].flags & METHOD_FLAG_VARARG
	if unbinds > sent.size() or too_many or count < taken.size() - methods[method].default_args.size():
		var ends := [show(signals[signal_name]), count, show(methods[method])]
		return "%s would pass %d argument(s), which %s does not take." % ends
	return ""


## Nearest class first. Outside a running game, an object does not list its script's methods itself.
static func methods_of(object: Object) -> Array[Dictionary]:
	var script: Script = object.get_script()
	var methods := ClassDB.class_get_method_list(object.get_class())
	return script.get_script_method_list() + methods if script else methods


static func show(method: Dictionary) -> String:
	var arguments := PackedStringArray()
	var first_default: int = method.args.size() - method.default_args.size()
	for argument: Dictionary in method.args:
		var text := "%s: %s" % [argument.name, Hints.type_name(argument)]
		if arguments.size() >= first_default:
			text += " = " + var_to_str(method.default_args[arguments.size() - first_default])
		arguments.append(text)
	var returned := " -> " + Hints.type_name(method["return"]) if method["return"].type != TYPE_NIL else ""
	return "%s(%s)%s" % [method.name, ", ".join(arguments), returned]


static func _by_name(list: Array[Dictionary]) -> Dictionary[String, Dictionary]:
	var found: Dictionary[String, Dictionary] = {}
	for entry in list:
		found.get_or_add(entry.name, entry)
	return found
