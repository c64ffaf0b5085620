@tool
extends VBoxContainer
## What the sidecar knows of the project: search, impact and health.

const Link := preload("../../link/link.gd")


func start(link: Link) -> void:
	for pair: Array in [[%ShowSearch, %Search], [%ShowImpact, %Impact], [%ShowHealth, %Health]]:
		pair[0].toggled.connect(pair[1].set_visible)
		pair[1].start(link)
	%ShowSearch.pressed.connect(focus)
	%Search.impact_requested.connect(show_impact)


func focus() -> void:
	if %Search.visible:
		%Search.focus()


func show_impact(id: String) -> void:
	%Impact.centre_on(id)
	%ShowImpact.button_pressed = true
	%ShowImpact.grab_focus()
