@tool
extends RefCounted
## Reads a unified diff, or a plain text, a page at a time. Nothing is left out, however long a line is.

enum Kind { SAME, ADDED, REMOVED, GAP }

const PAGE_ROWS := 150
const PAGE_CHARACTERS := 10_000
const ROW_CHARACTERS := 500
const KINDS := {" ": Kind.SAME, "+": Kind.ADDED, "-": Kind.REMOVED}

var _text: String
var _unified: bool
var _offset := 0
var _kind := Kind.SAME
var _next_line := 1


func _init(text: String, unified: bool) -> void:
	_text = text
	_unified = unified


## Where a line of the changed file is in the file as it was: the line that it replaces, or where it would go.
static func line_before(diff: String, line: int) -> int:
	var old := 1
	var new := 1
	var unreplaced := 0
	var replaces := false
	for row in diff.split("\n"):
		match row.left(1):
			"@":
				if _start_of(row, "+") > line:
					break
				old = _start_of(row, "-")
				new = _start_of(row, "+")
			"-":
				old += 1
				unreplaced += 1
				replaces = true
			"+" when new == line:
				return maxi(1, old - maxi(unreplaced, int(replaces)))
			"+":
				new += 1
				unreplaced = maxi(0, unreplaced - 1)
			" " when new == line:
				break
			" ":
				old += 1
				new += 1
				unreplaced = 0
				replaces = false
	return maxi(1, old + line - new)


func has_more() -> bool:
	return _offset < _text.length()


func percent_read() -> int:
	return floori(100.0 * _offset / _text.length())


## Whether the pages so far go past this line of the changed file.
func has_passed(line: int) -> bool:
	return _next_line > line or not has_more()


## Each row has "kind", "text", and "line", which is 0 if no line of the changed file starts there.
func next_page() -> Array[Dictionary]:
	var rows: Array[Dictionary] = []
	var limit := _offset + PAGE_CHARACTERS
	while has_more() and rows.size() < PAGE_ROWS and _offset < limit:
		var first := _offset == 0
		var row := _next_row()
		if not (first and row.text == "⋯" and row.kind == Kind.GAP):
			rows.append(row)
	return rows


func _next_row() -> Dictionary:
	var continues := _offset > 0 and _text[_offset - 1] != "\n"
	var text := _text.substr(_offset, ROW_CHARACTERS)
	var end := text.find("\n")
	_offset += text.length() if end < 0 else end + 1
	# A lone carriage return would vanish, and with it the fact that a line ends there.
	text = (text if end < 0 else text.left(end)).trim_suffix("\r").replace("\r", "␍")
	if continues:
		return {"kind": _kind, "text": text, "line": 0}
	if _unified:
		_kind = KINDS.get(text.left(1), Kind.GAP)
		if text.begins_with("@@"):
			_next_line = _start_of(text, "+")
			text = "⋯"
		elif _kind != Kind.GAP:
			text = text.substr(1)
	if _kind in [Kind.REMOVED, Kind.GAP]:
		return {"kind": _kind, "text": text, "line": 0}
	_next_line += 1
	return {"kind": _kind, "text": text, "line": _next_line - 1}


static func _start_of(hunk_header: String, side: String) -> int:
	return hunk_header.get_slice(side, 1).get_slice(" ", 0).get_slice(",", 0).to_int()
