@tool
extends Label
## A line of text that is there only while it has something to say.

const Words := preload("../words.gd")


func say(words: String) -> void:
	text = Words.clip(words)
	visible = not words.is_empty()
