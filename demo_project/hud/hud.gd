class_name Hud
extends CanvasLayer
## Shows health, coins, monsters left, the controls and the banner that ends a round.

signal restart_requested

## The banner's title after a win.
@export var victory_title: String = "Victory!"
## The banner's title after a loss.
@export var defeat_title: String = "Defeated"
## The colour of the title after a win.
@export var victory_color: Color = Color("ffd45e")
## The colour of the title after a loss.
@export var defeat_color: Color = Color("ff7a85")

@onready var _health_bar: ProgressBar = %HealthBar
@onready var _health_label: Label = %HealthLabel
@onready var _coins_label: Label = %CoinsLabel
@onready var _monsters_label: Label = %MonstersLabel
@onready var _banner: Control = %Banner
@onready var _title: Label = %Title
@onready var _detail: Label = %Detail
@onready var _animation: AnimationPlayer = $AnimationPlayer


func show_health(hp: int, max_hp: int) -> void:
	_health_bar.max_value = max_hp
	_health_bar.value = hp
	_health_label.text = "%d / %d" % [hp, max_hp]


func show_coins(collected: int, total: int) -> void:
	_coins_label.text = "%d / %d" % [collected, total]


func show_monsters(left: int) -> void:
	_monsters_label.text = "%d left" % left


## Tints the screen red for a moment.
func flash_damage() -> void:
	_animation.play(&"damage")


func show_victory(seconds: float, best_seconds: float) -> void:
	_show_banner(victory_title, victory_color, "Cleared in %.1f s. Best: %.1f s." % [seconds, best_seconds])


func show_defeat() -> void:
	_show_banner(defeat_title, defeat_color, "A hit breaks off a slime's bite.")


func _show_banner(title: String, color: Color, detail: String) -> void:
	_title.text = title
	_title.add_theme_color_override(&"font_color", color)
	_detail.text = detail
	_banner.show()


func _on_restart_button_pressed() -> void:
	restart_requested.emit()
