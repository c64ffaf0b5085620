@tool
extends RefCounted
## Godot opens a new column at its narrowest, and squeezes the Inspector for it. A diff needs more room.

const DOCK_WIDTH := 400
const DOCK_SHARE := 0.23
const INSPECTOR_WIDTH := 280
const INSPECTOR_SHARE := 0.16


## Does nothing unless the dock is in the last of several columns, as in Godot 4.6.
static func give(dock: Control) -> void:
	var columns := dock.find_parent("DockHSplitMain") as SplitContainer
	if columns == null or "split_offsets" not in columns or not dock.find_parent("DockSlotRightUR"):
		return
	var offsets: PackedInt32Array = columns.get("split_offsets")
	var scale := EditorInterface.get_editor_scale()
	offsets[-1] = -roundi(minf(DOCK_WIDTH * scale, DOCK_SHARE * columns.size.x))
	if offsets.size() > 1 and offsets[-2] < 0:
		offsets[-2] = offsets[-1] - roundi(minf(INSPECTOR_WIDTH * scale, INSPECTOR_SHARE * columns.size.x))
	columns.set("split_offsets", offsets)
