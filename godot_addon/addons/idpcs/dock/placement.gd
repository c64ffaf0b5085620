@tool
extends RefCounted
## Where the dock goes until the user moves it.

## On a narrower screen, one more column pushes the editor over the edge.
const SCREEN_FOR_A_COLUMN := 1400
const DOCK_WIDTH := 400
const DOCK_SHARE := 0.23
const INSPECTOR_WIDTH := 280
const INSPECTOR_SHARE := 0.16


## A column of its own keeps the Inspector in sight. Without room for one, the two share a column as tabs.
static func slot() -> EditorPlugin.DockSlot:
	var width := DisplayServer.screen_get_usable_rect().size.x / EditorInterface.get_editor_scale()
	return (
		EditorPlugin.DOCK_SLOT_RIGHT_UR if width >= SCREEN_FOR_A_COLUMN else EditorPlugin.DOCK_SLOT_RIGHT_UL
	)


## Godot opens a new column at its narrowest, and squeezes the Inspector for it. A diff needs more room.
## Does nothing unless the dock is in the last of several columns, as in Godot 4.6.
static func widen(dock: Control) -> void:
	var columns := dock.find_parent("DockHSplitMain") as SplitContainer
	if columns == null or "split_offsets" not in columns or not dock.find_parent("DockSlotRightUR"):
		return
	var offsets: PackedInt32Array = columns.get("split_offsets")
	var scale := EditorInterface.get_editor_scale()
	offsets[-1] = -roundi(minf(DOCK_WIDTH * scale, DOCK_SHARE * columns.size.x))
	if offsets.size() > 1 and offsets[-2] < 0:
		offsets[-2] = offsets[-1] - roundi(minf(INSPECTOR_WIDTH * scale, INSPECTOR_SHARE * columns.size.x))
	columns.set("split_offsets", offsets)
