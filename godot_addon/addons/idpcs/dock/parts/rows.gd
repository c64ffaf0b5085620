@tool
extends RefCounted
## Makes the rows that lists are filled with.

const NOTE := preload("note.tscn")
const CHOICE := preload("choice.tscn")


static func note(icon: String, title: String, detail := "", on_click := Callable()) -> Control:
	return NOTE.instantiate().fill(icon, title, detail, on_click)


## A wide button whose text is handed to [param on_click].
static func choice(text: String, on_click: Callable) -> Control:
	var button: Button = CHOICE.instantiate()
	button.text = text
	button.pressed.connect(on_click.bind(text))
	return button
