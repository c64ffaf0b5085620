import pytest

from tests.support.provider import Provider, calls

SECRET = "correct-horse"


@pytest.fixture
def answers(dock):
    """What the model is told for these calls, all made in one turn."""

    def ask(*named_arguments):
        with Provider(calls(*named_arguments), calls(("decline", {"message": "Seen."}))) as provider:
            dock.use(provider)
            change = dock.do("look around")
        assert "Seen." in change["message"]
        assert SECRET not in provider.told(0)[0]
        return provider.told(1)

    return ask


def test_each_tool(dock, answers):
    files, lines, texts, tree, node, engine_class, script_class = answers(
        ("find_files", {"pattern": "**/*coin.tscn"}),
        ("search_text", {"texts": ["HEALTH -", "gravity"], "files": None, "context": 0}),
        ("read_files", {"paths": ["main.gd", "res://playr.gd"]}),
        ("scene_tree", {"scene": "player.tscn"}),
        ("node_properties", {"scene": "res://main.tscn", "node": "Player"}),
        ("class_reference", {"name": "Timer", "matching": "start"}),
        ("class_reference", {"name": "Hero"}),
    )
    assert files == "res://coin.tscn\nres://gold_coin.tscn"
    assert lines == "res://actor.gd:3: const GRAVITY = 980.0\nres://player.gd:12: \thealth -= 1"
    assert dock.user.read("main.gd") in texts
    assert "Did you mean res://player.gd" in texts
    assert ". (Node2D) name=Player script=res://player.gd\nSprite (Sprite2D) position=Vector2(3, 4)" in tree
    assert "health: int = 5" in node
    assert "autostart: bool = false" in engine_class
    assert "one_shot" not in engine_class
    assert "_on_hit()" in script_class


def test_mistakes_are_answered(answers):
    told = answers(
        ("class_reference", {"name": "Sprit2D"}),
        ("node_properties", {"scene": "main.tscn", "node": "Playr"}),
        ("scene_tree", {"scene": "main.gd"}),
        ("read_files", {"paths": ["ui", "a\0b", "x" * 9000, "uid://nothing"]}),
        ("read_files", {"paths": ["main.gd"], "first_line": 99}),
    )
    for text, words in zip(
        told, ["Sprite2D", "Player", "not a text scene", "not a file", "only 5 lines"], strict=True
    ):
        assert text.startswith("Error: ")
        assert words in text


def test_a_long_file_comes_in_pages(answers, add_files):
    add_files({"long.txt": "".join(f"line {number:04}\r\n" for number in range(1, 5001))})
    first, second = answers(
        ("read_files", {"paths": ["long.txt"]}), ("read_files", {"paths": ["long.txt"], "first_line": 3201})
    )
    assert first.endswith("line 3200\n</file>\n[Read on with first_line 3201.]")
    assert second.startswith('<file path="res://long.txt" lines="3201-5000 of 5000">\nline 3201\n')


def test_nothing_private_or_outside_the_project_is_shown(dock, answers, add_files):
    private = [".env", ".hidden/notes.txt", "export_presets.cfg", "release.keystore", "data/Secrets.json"]
    add_files(dict.fromkeys(private, SECRET))
    add_files({"secret_door.gd": f'extends Node\n\nconst KEY = "sk-{SECRET}-0123456789"\n'})
    outside = dock.user.folder / "outside.txt"
    outside.write_text(SECRET, encoding="utf-8")
    (dock.user.project / "out.txt").symlink_to(outside)
    (dock.user.project / "in.txt").symlink_to(".env")
    paths = [
        *private,
        "out.txt",
        "in.txt",
        "../outside.txt",
        str(outside),
        "ui/../.env",
        "EXPORT_PRESETS.CFG",
    ]
    refused, door, found, listed = answers(
        ("read_files", {"paths": paths}),
        ("read_files", {"paths": ["secret_door.gd"]}),
        ("search_text", {"texts": [SECRET], "files": "*"}),
        ("find_files", {}),
    )
    assert refused.count("Error: ") == len(paths)
    assert SECRET not in refused
    assert 'const KEY = "[secret withheld]"' in door
    assert found == "No line matches."
    assert not any(name in listed for name in private)


def test_matches_come_with_their_neighbours_while_all_fit(answers, add_files):
    add_files({"few.txt": "a\nb\nc\nhit\nhit\n", "many.txt": f"hit\n{'x' * 150}\n" * 100})
    few, many = answers(
        ("search_text", {"texts": ["hit"], "files": "few.txt"}),
        ("search_text", {"texts": ["hit"], "files": "many.txt"}),
    )
    assert few.replace("res://few.txt:", "") == "2- b\n3- c\n4: hit\n5: hit"
    assert many.count(": hit") == len(many.splitlines()) == 100


def test_a_tree_too_long_for_its_properties_keeps_scripts_and_order(answers, add_files):
    labels = "".join(
        f'[node name="L{n}" type="Label" parent="." index="{n}"]\ntext = "{n}{"x" * 150}"\n'
        for n in range(250)
    )
    base = '[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://player.tscn" id="1"]\n'
    add_files({"heir.tscn": f'{base}[node name="Heir" instance=ExtResource("1")]\n{labels}'})
    (tree,) = answers(("scene_tree", {"scene": "heir.tscn"}))
    assert "name=Heir script=res://player.gd\nL0 (Label) index=0\nL1 (Label) index=1\n" in tree


def test_where_and_impact(dock, answers):
    dock.user.write("secrets.json", f'{{"gravity": "{SECRET}"}}')
    hits, users, unclear = answers(
        ("where", {"text": "gravity"}),
        ("impact", {"target": "coin.tscn"}),
        ("impact", {"target": "coins.tscn"}),
    )
    (dock.user.project / "secrets.json").unlink()
    assert hits.startswith("res://actor.gd#constant:GRAVITY line 3: const GRAVITY = 980.0")
    assert "secrets" not in hits
    assert "res://gold_coin.tscn#node:. instantiates coin.tscn, line 5" in users
    assert "nothing named coins.tscn. res://coin.tscn" in unclear
