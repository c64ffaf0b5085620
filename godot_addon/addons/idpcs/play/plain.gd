@tool
extends RefCounted
## Turns a value into what JSON can hold, the same in every run.

const DEEPEST := 4
const MOST_ITEMS := 100


## [param name_of] takes an object and returns its name.
static func of(given: Variant, name_of: Callable, depth := 0) -> Variant:
	match typeof(given):
		TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_STRING:
			return given
		TYPE_FLOAT:
			return given if is_finite(given) else str(given)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return of([given.x, given.y], name_of)
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return of([given.x, given.y, given.z], name_of)
		TYPE_OBJECT:
			return name_of.call(given) if is_instance_valid(given) else null
		TYPE_DICTIONARY:
			var entries := {}
			for key: Variant in given.keys().slice(0, MOST_ITEMS) if depth < DEEPEST else []:
				entries[str(of(key, name_of, depth + 1))] = of(given[key], name_of, depth + 1)
			return entries
	if typeof(given) < TYPE_ARRAY:
		return str(given)
	var items := []
	for item: Variant in given.slice(0, MOST_ITEMS) if depth < DEEPEST else []:
		items.append(of(item, name_of, depth + 1))
	return items
