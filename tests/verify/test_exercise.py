"""What running the game finds that starting it does not, and what it rightly lets pass."""

import pytest

from tests.support.plans import edit, write

BUTTON = """
[node name="{name}" type="Button" parent="Hud"]
visible = {visible}
"""
ALONE = """[gd_scene format=3]

[ext_resource type="Script" path="res://bat.gd" id="1"]

[node name="Bat" type="Node2D"]
script = ExtResource("1")
"""
BREAK = "var nothing = [null][0]\n\tnothing.queue_free()"


def add_button(user, name, body, visible="true"):
    button = BUTTON.format(name=name, visible=visible)
    connection = f'[connection signal="pressed" from="Hud/{name}" to="." method="_on_{name}"]\n'
    user.write(
        "main.tscn", user.read("main.tscn").replace("\n[connection", f"{button}\n[connection", 1) + connection
    )
    user.write("main.gd", user.read("main.gd") + f"\n\nfunc _on_{name}() -> void:\n\t{body}\n")


def only_finding(change):
    (finding,) = change["findings"]
    return finding


def runtime_level(change):
    return next(level for level in change["evidence"]["levels"] if level["level"] == "runtime")


def test_an_action_is_pressed(user):
    code = f'func _input(event):\n\tif not event.is_action_pressed("ui_accept"):\n\t\treturn\n\t{BREAK}\n\n\n'
    change = user.plan(edit("hero.gd", "func walk", code + "func walk"), status=1)
    assert "queue_free" in only_finding(change)["message"]


def test_buttons_are_pressed_though_one_of_them_quits(user):
    add_button(user, "quit", "get_tree().quit()")
    add_button(user, "play", 'print("playing")')
    change = user.plan(edit("main.gd", 'print("playing")', 'push_error("no way in")'), status=1)
    assert only_finding(change)["message"] == "no way in"


def test_a_long_timer_runs_out(user):
    user.replace("main.tscn", "autostart = true", "wait_time = 600.0\nautostart = true")
    change = user.plan(
        edit("main.gd", "timeout() -> void:\n\tpass", 'timeout() -> void:\n\tpush_error("late")'), status=1
    )
    assert only_finding(change)["message"] == "late"


def test_a_changed_function_that_nothing_reaches_is_called(user):
    body = 'func _on_hurt(amount: int) -> void:\n\tvar total = amount\n\tprint("Lost " + total)'
    change = user.plan(edit("main.gd", "func _on_hurt(_amount: int) -> void:\n\tpass", body), status=1)
    assert "Invalid operands" in only_finding(change)["message"]


def test_endless_recursion(user):
    change = user.plan(
        edit("main.gd", "func _on_hurt", "func again():\n\tagain()\n\n\nfunc _on_hurt"), status=1
    )
    assert "without end. It was calling again()" in only_finding(change)["message"]


def test_a_scene_outside_the_game_runs_but_is_not_blamed_for_being_alone(user):
    user.write("bat.tscn", ALONE)
    user.write(
        "bat.gd",
        "extends Node2D\n\nvar prey\n\n\nfunc hunt(node):\n\tprey = node\n\n\nfunc _process(_d):\n\tpass\n",
    )
    change = user.plan(edit("bat.gd", "pass", "position = prey.position"))
    assert "Scenes also run alone: 1" in runtime_level(change)["detail"]
    assert only_finding(user.plan(edit("bat.gd", "pass", BREAK), status=1))["file"] == "res://bat.gd"


def test_a_game_that_refuses_unknown_options_still_runs(user):
    refusal = "func _ready():\n\tif OS.get_cmdline_args():\n\t\tget_tree().quit()\n\n\nfunc _process"
    user.replace("main.gd", "func _process", refusal)
    change = user.plan(
        edit("main.gd", "timeout() -> void:\n\tpass", 'timeout() -> void:\n\tpush_error("ran")'), status=1
    )
    assert only_finding(change)["message"] == "ran"


def test_an_old_error_that_depends_on_chance_is_not_blamed_on_a_change(user):
    # The runs are seeded, so which of them meet the error depends only on the speed.
    chance = (
        'func _ready():\n\tseed(randi() + SALT)\n\tif randi() % 2:\n\t\tpush_error("at times")\n\n\nfunc walk'
    )
    user.replace("hero.gd", "func walk", chance.replace("SALT", "int(speed)"))
    for speed in (121, 122, 123):
        user.plan(edit("hero.tscn", "speed = 120.0", f"speed = {speed}.0"))


@pytest.mark.parametrize(
    ("operation", "line", "cause"),
    [
        (edit("hero.tscn", "radius = 8.0", 'radius = "wide"'), 7, "not a valid float"),
        (edit("hero.tscn", "radius = 8.0", "raduis = 8.0"), 7, "raduis"),
        (edit("hero.tscn", "speed = 120.0", "mood = 7"), 9, "none of its choices"),
        (
            write(
                "box.tres",
                '[gd_resource type="AtlasTexture" format=3]\n\n[sub_resource type="Gradient" id="a"]\n\n'
                '[resource]\natlas = SubResource("a")\n',
            ),
            6,
            "Gradient is not a valid Texture2D",
        ),
    ],
    ids=["type", "name", "choice", "resource"],
)
def test_a_value_that_loads_as_something_else(user, operation, line, cause):
    finding = only_finding(user.plan(operation, status=1))
    assert cause in finding["message"]
    assert finding["line"] == line


def test_an_asset_that_does_not_import(user):
    change = user.plan(edit("icon.svg", "<svg", "<nothing"), status=1)
    assert change["findings"][0]["level"] in ("integration", "structure")
    assert "icon.svg" in str(change["findings"])


@pytest.mark.heavy
def test_a_gross_slowdown_is_a_finding(user):
    change = user.plan(edit("hero.gd", "steps += 1", "OS.delay_msec(40)"), status=1)
    assert "A frame takes" in only_finding(change)["message"]
    assert change["evidence"]["measures"]["frame_ms_after"] >= 40


@pytest.mark.heavy
def test_a_hang_behind_a_button_says_which(user):
    add_button(user, "play", "pass")
    change = user.plan(
        edit("main.gd", "play() -> void:\n\tpass", "play() -> void:\n\twhile hero:\n\t\tpass"), status=1
    )
    assert "hangs. It was pressing Hud/play" in only_finding(change)["message"]
