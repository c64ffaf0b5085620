@tool
extends ScrollContainer
## What the dock is for, with examples to start from.

signal edit_requested(example: String)
signal settings_requested
signal project_requested
signal play_requested

const Rows := preload("../parts/rows.gd")

const COMMANDS: Array[String] = [
	"set this.visible to false",
	"add a Timer named Cooldown to this",
	"duplicate this",
]
const SENTENCES: Array[String] = [
	"Let the player jump once more in mid-air",
	"Add a pause menu that opens with Escape",
]


func start() -> void:
	%Commands.fill("Commands need no model", COMMANDS, Rows.choice.bind(edit_requested.emit))
	%Sentences.fill("With a model, say anything", SENTENCES, Rows.choice.bind(edit_requested.emit))
	%ChooseModel.pressed.connect(settings_requested.emit)
	%OpenProject.pressed.connect(project_requested.emit)
	%OpenPlay.pressed.connect(play_requested.emit)
