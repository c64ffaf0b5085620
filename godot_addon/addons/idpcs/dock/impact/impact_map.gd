@tool
extends Control
## The elements in rings around their target. The branches below it say the same, and take the keyboard.

signal centre_requested(id: String)
## -1 when the pointer is on none.
signal pointed(index: int)

const Chains := preload("chains.gd")
const Words := preload("../words.gd")

const HEIGHTS := Vector2(150, 280)
const MARGIN := Vector2(30, 28)
const RADIUS := 12.0
const DOT_RADIUS := 3.5
const NAME_CHARACTERS := 20

var _chains := Chains.new()
var _points := PackedVector2Array()
var _radii := PackedFloat32Array()
var _lit := PackedInt32Array()
var _scale := EditorInterface.get_editor_scale()


func _ready() -> void:
	resized.connect(_arrange)
	mouse_exited.connect(pointed.emit.bind(-1))


func _draw() -> void:
	draw_style_box(get_theme_stylebox("panel", "IdpcsMap"), Rect2(Vector2.ZERO, size))
	var accent := get_theme_color("Info", "Idpcs")
	var faint := get_theme_color("Line", "Idpcs")
	for index in _points.size():
		var parent := _chains.parents[index]
		if parent >= 0:
			var lit := index in _lit
			var width := _scale * (2.0 if lit else 0.7)
			draw_line(_points[parent], _points[index], accent if lit else faint, width, true)
	for index in _points.size():
		var color := accent if index in _lit or _chains.parents[index] < 0 else faint
		_draw_element(index, color)
	_draw_names()


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		var index := _index_at(event.position)
		mouse_default_cursor_shape = CURSOR_POINTING_HAND if index >= 0 else CURSOR_ARROW
		if index != (_lit[0] if _lit else -1):
			pointed.emit(index)
	elif event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		if _index_at(event.position) >= 0:
			centre_requested.emit(_chains.elements[_index_at(event.position)].id)


func _get_tooltip(at: Vector2) -> String:
	return Words.clip(_chains.explain(_index_at(at)))


func fill(chains: Chains) -> void:
	_chains = chains
	_lit.clear()
	_arrange()


func highlight(index: int) -> void:
	_lit = _chains.chain(index)
	queue_redraw()


func point_of(id: String) -> Vector2:
	return _points[_chains.elements.find_custom(func(element: Dictionary) -> bool: return element.id == id)]


## Each branch gets a slice of the circle, as wide as it has leaves.
func _arrange() -> void:
	var count := _chains.elements.size()
	if count == 0:
		return
	custom_minimum_size.y = minf(HEIGHTS.x + 6 * count, HEIGHTS.y) * _scale
	var leaves := PackedFloat32Array()
	leaves.resize(count)
	var all_leaves := 0.0
	for index in range(count - 1, -1, -1):
		if leaves[index] == 0:
			leaves[index] = 1
			all_leaves += 1
		if _chains.parents[index] >= 0:
			leaves[_chains.parents[index]] += leaves[index]
	var inner := 0.0 if _chains.targets == 1 else 0.6
	var passed := 0.0
	_points.resize(count)
	for index in count:
		var angle := TAU * (passed + leaves[index] / 2) / all_leaves - PI / 2
		var ring := pow((_chains.depths[index] + inner) / maxf(1, _chains.deepest + inner), 0.75)
		_points[index] = Vector2.from_angle(angle) * ring
		if index + 1 == count or _chains.parents[index + 1] != index:
			passed += 1
	_stretch()
	_size_elements()
	queue_redraw()


func _stretch() -> void:
	var bounds := Rect2()
	for point in _points:
		bounds = bounds.expand(point)
	var room := Vector2(size.x, custom_minimum_size.y) - 2 * MARGIN * _scale
	var factor := room / bounds.size.max(Vector2.ONE)
	var middle := Vector2(size.x / 2, custom_minimum_size.y / 2 - 5 * _scale)
	for index in _points.size():
		_points[index] = middle + (_points[index] - bounds.get_center()) * factor


## Where icons would overlap, those nearer the target keep theirs and the others become dots.
func _size_elements() -> void:
	var large := PackedVector2Array()
	_radii.resize(_points.size())
	for index: int in _nearest_first():
		var fits := true
		for other in large:
			fits = fits and other.distance_to(_points[index]) > 2 * RADIUS * _scale
		_radii[index] = (RADIUS if fits else DOT_RADIUS) * _scale
		if fits:
			large.append(_points[index])


func _nearest_first() -> Array:
	var order := range(_points.size())
	var depths := _chains.depths
	order.sort_custom(func(a: int, b: int) -> bool: return [depths[a], a] < [depths[b], b])
	return order


func _draw_element(index: int, color: Color) -> void:
	if _radii[index] < RADIUS * _scale / 2:
		draw_circle(_points[index], _radii[index], color, true, -1, true)
		return
	draw_circle(_points[index], _radii[index], get_theme_color("Base", "Idpcs"), true, -1, true)
	draw_circle(_points[index], _radii[index], color, false, _scale, true)
	var icon := get_theme_icon(Words.icon_of(_chains.elements[index]), "EditorIcons")
	draw_texture(icon, (_points[index] - icon.get_size() / 2).round())


## A name is left out where it would cover another or an icon, unless it is on the lit chain.
func _draw_names() -> void:
	var font := get_theme_font("font", "Label")
	var font_size := get_theme_font_size("font_size", "IdpcsDim")
	var icons: Array[Rect2] = []
	for index in _points.size():
		icons.append(Rect2(_points[index], Vector2.ZERO).grow(_radii[index] * 0.75))
	var names: Array[Rect2] = []
	var named := {}
	for index: int in Array(_lit) + _nearest_first():
		if index in named or (index not in _lit and _radii[index] < RADIUS * _scale / 2):
			continue
		var text := Words.clip(_chains.elements[index].name, NAME_CHARACTERS)
		var extent := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
		var insists := index in _lit or _chains.depths[index] == 0
		var box := _find_room(index, extent, icons + names)
		if not box.has_area() and insists:
			box = _find_room(index, extent, names)
		if box.has_area():
			named[index] = true
			names.append(box)
			draw_style_box(get_theme_stylebox("name", "IdpcsMap"), box)
			var color := get_theme_color("font_color", "IdpcsStrong" if insists else "IdpcsDim")
			var start := box.position + Vector2(0, font.get_ascent(font_size))
			draw_string(font, start.round(), text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color)


func _find_room(index: int, extent: Vector2, taken: Array) -> Rect2:
	var reach := extent / 2 + Vector2(_radii[index] + 3 * _scale, _radii[index])
	for side: Vector2 in [Vector2.DOWN, Vector2.UP, Vector2.RIGHT, Vector2.LEFT]:
		var box := Rect2(_points[index] + side * reach - extent / 2, extent)
		if side.x == 0:
			box.position.x = clampf(box.position.x, 2 * _scale, size.x - extent.x - 2 * _scale)
		var is_covered := taken.any(func(other: Rect2) -> bool: return other.intersects(box))
		if not is_covered and Rect2(Vector2.ZERO, size).encloses(box):
			return box
	return Rect2()


func _index_at(at: Vector2) -> int:
	var nearest := -1
	var distance := RADIUS * _scale
	for index in _points.size():
		if _points[index].distance_to(at) < distance:
			distance = _points[index].distance_to(at)
			nearest = index
	return nearest
