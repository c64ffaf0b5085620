import pytest


def complete(dock, text, nodes=()):
    selection = {"scene": "res://main.tscn", "nodes": nodes}
    return dock.call("command.complete", text=text, selection=selection)["completions"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("", "set "),
        ("DU", "duplicate "),
        ("set pla", "set Player."),
        ("set Spr", "set coin.tscn:Sprite."),
        ("set hud.tscn:Pa", "set hud.tscn:Panel."),
        ('set "Quit B', 'set "Quit Button".'),
        ('set "Quit Button".disa', 'set "Quit Button".disabled to '),
        ("set Player.spe", "set Player.speed to "),
        ("set Player.grav", "set Player.GRAVITY to "),
        ("set Game.li", "set Game.lives to "),
        ("set Player.visible to f", "set Player.visible to false"),
        ("set Label.horizontal_alignment to c", "set Label.horizontal_alignment to Center"),
        ("set setting main_sc", "set setting application/run/main_scene to "),
        ("add Tim", "add Timer "),
        ("add coin", "add coin.tscn "),
        ("add Timer named Clock to Ma", "add Timer named Clock to Main"),
        ("remove Coin", "remove Coin1"),
        ("connect Button.pres", "connect Button.pressed to "),
        ("connect Button.pressed to Main._on", "connect Button.pressed to Main._on_pressed"),
        ("attach sp", "attach spin.gd to "),
    ],
)
def test_the_best_completion_comes_first(dock, text, first):
    assert complete(dock, text)[0] == first


def test_the_selection_is_offered_with_its_properties(dock):
    assert complete(dock, "remove ", ["Player"])[0] == "remove this"
    assert complete(dock, "set this.hea", ["Player"]) == ["set this.health to "]


def test_there_are_at_most_twelve(dock):
    assert len(complete(dock, "set Player.")) == 12


@pytest.mark.parametrize("text", ["make it ", "add a ", "add a double j", "set Nobody.", "x " * 300])
def test_free_text_and_unknown_names_have_none(dock, text):
    assert complete(dock, text) == []
