import pytest

from idpcs.operations.scenario import Step, starting_at
from idpcs.records.errors import InputError
from idpcs.verify.play import game as game_module
from idpcs.verify.play.chance import without_chance
from idpcs.verify.play.game import Game
from idpcs.verify.play.runner import run_scenario
from tests.support.venues import edit, scenario


def play(venue, text):
    return run_scenario(venue, scenario(text))


def test_every_kind_of_input_reaches_the_game_on_its_frame(arcade):
    result = play(
        arcade,
        """
        steps:
          - {hold: east, frames: 30}
          - assert: is_equal_approx($Player.position.x, 260) and frame() == 31
          - {hold: "key:A", until: $Player.position.x < 250}
          - press: fire
          - press: key:F
          - press: pad:a
          - press: pad:right_trigger
          - press: mouse:right
          - assert: $Player.shots == 5
          - click: Get a bonus
          - click: Bonus
          - click: [550, 40]
          - assert: bonuses == 3 and emitted($Bonus.pressed) == 3
          - mouse: [30, 200]
          - wait: 1
          - assert: get_global_mouse_position() == Vector2(30, 200)
          - click: "%Nickname"
          - type: Zoë 玩家!
          - press: key:Backspace
          - assert: '%Nickname.text == "Zoë 玩家" and 7 % 4 == 3'
        """,
    )
    assert result.passed, result.message


def test_the_player_is_steered_round_a_wall_and_a_freed_node_keeps_its_signals(arcade):
    result = play(
        arcade,
        """
        steps:
          - do: |
              for gem in group("gems"):
                  gem.modulate = Color.RED
              $Player.speed = 300
          - go_to: group("gems")
          - until: not exists("FarGem")
          - assert: emitted($FarGem.taken) == 1 and emitted("taken") == 2
        """,
    )
    assert result.passed, result.message


def test_the_player_and_its_controls_can_be_named(arcade):
    steps = "steps: [go_to: $NearGem]"
    assert play(arcade, f"{{player: $Player/Shape, controls: [west, east, north, south], {steps}}}").passed
    assert "Did you mean Player?" in play(arcade, f"{{player: $Playr, {steps}}}").message
    assert "Did you mean south?" in play(arcade, f"{{controls: [west, east, north, souht], {steps}}}").message


def test_chance_and_the_clock_follow_the_seed_and_no_file_changes(arcade):
    before = {file: file.read_bytes() for file in arcade.folder.rglob("*") if file.is_file()}
    rolls = [
        play(arcade, f"{{seed: {seed}, telemetry: {{rolls: rolls}}, steps: [wait: 1]}}").telemetry[0]["rolls"]
        for seed in (5, 5, 6)
    ]
    assert rolls[0] == rolls[1]
    assert not set(rolls[0][:3]) & set(rolls[2][:3])
    assert {file: file.read_bytes() for file in arcade.folder.rglob("*") if file.is_file()} == before


def test_a_project_that_turns_warnings_into_errors_is_played(arcade):
    strict = "[debug]\ngdscript/warnings/untyped_declaration=2\ngdscript/warnings/unsafe_method_access=2\n"
    edit(arcade.folder / "project" / "project.godot", "[display]", f"{strict}[display]")
    assert play(arcade, "{strict: true, steps: [assert: rolls.size() == 4]}").passed


def test_only_calls_lose_their_chance():
    text = b'# randomize()\r\nprint("randomize()")\r\nmy_randomize()\r\nrandomize()\r\n'
    assert without_chance(text) == text.replace(b"\nrandomize()", b"\nrandi()")
    assert without_chance(text, project_has_randomize=True) == text


def test_a_failed_step_says_what_was_there_or_what_was_meant(arcade):
    failures = [
        ({"assert": "$Player.shots == 2 and bonuses > 0"}, "$Player.shots is 0, bonuses is 0."),
        ({"until": 'group("gems").size() == 0', "within": 3}, 'in 3 frames. group("gems").size() is 2'),
        ({"assert": "$Playr.shots == 0"}, "There is no node Playr. Did you mean Player?"),
        ({"assert": "$Player.shotts == 0"}, "Did you mean shots?"),
        ({"assert": "bonusses == 0"}, "Did you mean bonuses?"),
        ({"assert": "emitted($FarGem.takken) == 0"}, "Did you mean taken?"),
        ({"assert": "bonuses =="}, "Expected expression"),
        ({"do": "$Player.sped = 3"}, "Did you mean speed?"),
        ({"press": "firre"}, "Did you mean fire?"),
        ({"press": "Space"}, "write key:Space"),
        ({"press": "key:Spaec"}, "There is no input key:Spaec."),
        ({"press": "pad:left_triger"}, "Did you mean left_trigger?"),
        ({"click": "Get a bonnus"}, "Did you mean Get a bonus?"),
        ({"go_to": "$FarGen"}, "Did you mean FarGem?"),
        ({"go_to": "Vector2(900, 100)"}, "No way leads Player"),
    ]
    with Game(arcade, starting_at()) as game:
        for step, said in failures:
            game.take(Step.model_validate(step))
            assert game.failure and said in game.failure.message, (step, game.failure)
        for setup, said in [
            ("%Nickname.position = $Bonus.position", "covered by Nickname"),
            ("$Bonus.disabled = true", "disabled"),
            ("$Bonus.hide()", "cannot be seen"),
        ]:
            game.take(Step(do=setup))
            game.take(Step(click="Bonus"))
            assert said in game.failure.message
    assert game.errors == []


def test_an_old_save_is_read_and_one_that_breaks_the_game_fails(arcade):
    (arcade.folder / "project" / "old.json").write_text('{"record": 7}', encoding="utf-8")
    assert play(
        arcade, "{user_files: {saves/best.json: 'res://old.json'}, steps: [assert: record == 7]}"
    ).passed
    broken = play(arcade, "{user_files: {saves/best.json: '{}'}, steps: [wait: 1]}")
    assert [(finding.file, finding.line) for finding in broken.findings] == [("res://main.gd", 15)]


def test_an_error_fails_unless_the_game_has_it_with_no_input(arcade):
    main = arcade.folder / "project" / "main.gd"
    edit(main, "\trandomize()", '\tpush_error("always")')
    edit(main, "\tbonuses += 1", '\tcall("missing")')
    quiet = play(arcade, "steps: [press: fire]")
    assert quiet.passed and [error.message for error in quiet.earlier] == ["always"]
    assert not play(arcade, "{strict: true, steps: [press: fire]}").passed
    clicked = play(arcade, "steps: [wait: 5, click: Bonus, wait: 5]")
    assert clicked.message.startswith("Step 2, frame 9: res://main.gd:19: ")
    assert play(arcade, "{ignore_errors: missing, steps: [click: Bonus]}").passed


def test_what_must_always_hold_fails_on_its_frame(arcade):
    result = play(arcade, "{always: $Player.position.x < 209, steps: [{hold: east, frames: 50}]}")
    assert (result.failures[0].kind, result.frames) == ("always", 6)


@pytest.mark.parametrize(
    ("handling", "kinds"),
    [("pass", ["fall"]), ("position.y = 400", []), ("get_parent().add_child(Label.new())", [])],
)
def test_a_fall_fails_unless_the_game_does_something_about_it(arcade, handling, kinds):
    (arcade.folder / "project" / "player.gd").write_text(
        "extends CharacterBody2D\nfunc _physics_process(delta: float) -> void:\n"
        "\tmotion_mode = MOTION_MODE_GROUNDED\n\tcollision_mask = 0\n\tvelocity += get_gravity() * delta\n"
        f"\tmove_and_slide()\n\tif position.y > 2000:\n\t\t{handling}\n",
        encoding="utf-8",
    )
    assert [failure.kind for failure in play(arcade, "steps: [wait: 400]").failures] == kinds


@pytest.mark.parametrize(
    ("code", "kind"),
    [("get_tree().quit()", "quit"), ("OS.kill(OS.get_process_id())", "crash"), ("while true: pass", "hang")],
)
def test_a_game_that_ends_or_hangs_fails(arcade, monkeypatch, code, kind):
    edit(arcade.folder / "project" / "main.gd", "bonuses += 1", code)
    if kind == "hang":
        monkeypatch.setattr(game_module, "SILENCE_SECONDS", 3)
    assert [failure.kind for failure in play(arcade, "steps: [click: Bonus, wait: 5]").failures] == [kind]


def test_yaml_cannot_drop_a_negation():
    with pytest.raises(InputError, match=r"test\.yaml:2: YAML drops a leading !"):
        scenario("steps:\n  - assert: ! is_dead\n")


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("steps: [assert: $Player.is_queued_for_deletion]", "does not call it"),
        ("steps: [until: $Player.tree_exited]", "emitted()"),
        ("{user_files: {save: project.godot}, steps: [wait: 1]}", "write res://project.godot"),
    ],
)
def test_a_slip_that_would_always_pass_is_named(arcade, text, words):
    assert words in play(arcade, text).message
