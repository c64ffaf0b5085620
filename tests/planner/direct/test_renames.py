import json

import pytest

from idpcs.graph.project_graph import ProjectGraph
from idpcs.planner.direct.commands import compile_command
from idpcs.planner.direct.completion import complete
from idpcs.planner.direct.errors import MayBeProseError
from idpcs.planner.direct.grammar import parse_command
from idpcs.records.errors import InputError
from idpcs.records.intent import Selection
from idpcs.system.file_index import FileIndex
from idpcs.system.project import Project
from tests.support.user import YARD


class Bench:
    """These commands need nothing of the engine."""

    project = Project(YARD.parents[1] / "planner" / "arena")
    graph = ProjectGraph(project)
    graph.update(FileIndex(project.root).scan())


def steps(text):
    command = parse_command(text)
    assert parse_command(str(command)) == command
    return [operation.describe() for operation in compile_command(command, Selection(), Bench())]


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("rename Player/Sprite to Body", "Rename Sprite in player.tscn to Body"),
        ("rename Player to Knight", "Rename Player in main.tscn to Knight"),
        ("rename player.tscn:. to Knight", "Rename the root in player.tscn to Knight"),
        ('RENAME Glow TO "Soft glow"', "Rename Glow in coin.tscn to Soft glow"),
        ("rename Player.speed to run_speed", "Rename speed of player.gd to run_speed"),
        ("rename player.gd.hit to struck", "Rename hit of player.gd to struck"),
        ("rename Hero._on_hit() to suffer()", "Rename _on_hit of player.gd to suffer"),
        (
            "rename Game.lives to tries anyway",
            "Rename lives of game.gd to tries, leaving uncertain uses as they are",
        ),
        ("rename hud.tscn to overlay.tscn", "Move ui/hud.tscn to ui/overlay.tscn"),
        ("rename spin.gd to turn.gd", "Move spin.gd to turn.gd"),
        ("rename res://ui to screens", "Move ui to screens"),
        ("move Button under HUD", "Move Button under HUD in main.tscn"),
        (
            "move Label under hud.tscn everywhere",
            "Move Panel/Label under the root in ui/hud.tscn, uncertain uses included",
        ),
        ("move res://spin.gd to res://b/", "Move spin.gd to b/spin.gd"),
        ("move spin.gd to ui", "Move spin.gd to ui/spin.gd"),
        ("move hud.tscn to res://", "Move ui/hud.tscn to hud.tscn"),
        ("move ui/ to res://game/screens", "Move ui to game/screens"),
        ("delete res://spin.gd", "Delete spin.gd"),
        ("delete res://ui", "Delete ui/hud.tscn"),
        ("delete Coin1", "Remove Coin1 in main.tscn"),
    ],
)
def test_a_command_becomes_one_operation(text, step):
    assert steps(text) == [step]


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("rename Sprite to Body", ["rename coin.tscn:Sprite to Body", "rename player.tscn:Sprite to Body"]),
        ("rename coin.tscn to Gem", ["rename coin.tscn to Gem.tscn", "rename coin.tscn:. to Gem"]),
        ("rename Player.sped to pace", ["rename Player.speed to pace"]),
        ("move Button to Player", ["move Button under Player"]),
        ("move spin.gd to scripts", ["move spin.gd to res://scripts/"]),
        ("rename action jump to leap", []),
    ],
)
def test_a_command_never_guesses(text, candidates):
    with pytest.raises(InputError) as raised:
        steps(text)
    assert raised.value.details["candidates"] == candidates


@pytest.mark.parametrize("text", ["move enemies to cover", "delete everything", "rename things to taste"])
def test_ordinary_words_are_left_to_a_model(text):
    with pytest.raises(MayBeProseError):
        steps(text)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("ren", "rename "),
        ("rename Player.he", "rename Player.health to "),
        ("rename spin.g", "rename spin.gd to "),
        ("move Butt", "move Button under "),
        ("move Button under Pla", "move Button under Player"),
        ("move spin.gd to u", "move spin.gd to res://ui/"),
        ("delete res://sp", "delete res://spin.gd"),
    ],
)
def test_commands_are_completed(text, line):
    assert line in complete(text, Selection(), Bench())


def test_a_node_of_an_imported_model_is_never_meant_or_offered(tmp_path):
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "Orb"}, {"name": "Halo"}],
    }
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "model.gltf").write_text(json.dumps(model))
    (tmp_path / "game.tscn").write_text(
        '[gd_scene format=3]\n\n[ext_resource type="PackedScene" path="res://model.gltf" id="1"]\n\n'
        '[node name="Game" type="Node"]\n\n[node name="Orb" type="Node" parent="."]\n\n'
        '[node name="Statue" parent="." instance=ExtResource("1")]\n'
    )
    bench = Bench()
    bench.project = Project(tmp_path)
    bench.graph = ProjectGraph(bench.project)
    bench.graph.update(FileIndex(tmp_path).scan())
    for text in ("rename Orb to Ball", "remove Orb", "duplicate Orb"):
        [step] = compile_command(parse_command(text), Selection(), bench)
        assert (step.scene, step.node) == ("res://game.tscn", "Orb")
    for text in (
        "rename Halo to Ring",
        "rename model.gltf:Halo to Ring",
        "rename res://model.gltf:Halo to Ring",
        "delete res://model.gltf:Halo",
        "move model.gltf:Halo under Orb",
        "set model.gltf:Halo.visible to false",
    ):
        with pytest.raises(InputError, match=r"^Halo is part of the imported model\.gltf, .* export"):
            compile_command(parse_command(text), Selection(), bench)
    bench.reflect_node = lambda scene, path: None  # The engine knows the nodes inside an instance.
    with pytest.raises(InputError, match="Statue/Halo is part of the imported"):
        compile_command(parse_command("rename game.tscn:Statue/Halo to Ring"), Selection(), bench)
    with pytest.raises(InputError, match="The root is part of"):
        compile_command(parse_command("rename model.gltf:. to Ring"), Selection(), bench)
    with pytest.raises(InputError, match=r"no file named modl\.gltf\. Did you mean model\.gltf"):
        compile_command(parse_command("rename modl.gltf:Halo to Ring"), Selection(), bench)
