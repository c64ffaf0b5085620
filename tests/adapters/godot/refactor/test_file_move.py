import json
import struct

import pytest

from idpcs.adapters.godot.refactor.file_move import move_file
from idpcs.operations.renames import FileMove
from idpcs.records.errors import InputError


@pytest.fixture
def move(edit_of):
    return lambda files, old, new, **more: edit_of(files, move_file, FileMove(path=old, to=new, **more))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("b.gd", 'extends "res://lib/a.gd"', 'extends "res://it\'s/a.gd"'),
        ("b.gd", "extends 'lib/a.gd'", "extends 'it\\'s/a.gd'"),
        ("lib/b.gd", '\ufeffconst A = preload("./a.gd")\r\n', '\ufeffconst A = preload("../it\'s/a.gd")\r\n'),
        ("lib/b.gd", 'var a = load("lib/a.gd")', 'var a = load("it\'s/a.gd")'),
        ("B.cs", 'GD.Load("res://lib/a.gd");', 'GD.Load("res://it\'s/a.gd");'),
        (
            "data.json",
            '["res://lib/a.gd", "res://lib/a.gdshader"]',
            '["res://it\'s/a.gd", "res://lib/a.gdshader"]',
        ),
        ("project.godot", '[autoload]\nA="*res://lib/a.gd"', '[autoload]\nA="*res://it\'s/a.gd"'),
        ("lib/plugin.cfg", '[plugin]\nscript="a.gd"', '[plugin]\nscript="../it\'s/a.gd"'),
        ("export_presets.cfg", 'exclude_filter="*.md, lib/a.gd"', 'exclude_filter="*.md, it\'s/a.gd"'),
        ("s.tres", 'script/source = "extends \\"lib/a.gd\\""', 'script/source = "extends \\"it\'s/a.gd\\""'),
    ],
)
def test_each_way_to_write_a_path_follows(move, name, text, expected):
    files = {"lib/a.gd": "extends Node", "lib/a.gd.uid": "uid://a1", name: text}
    assert move(files, "lib/a.gd", "it's/a.gd") == {
        "lib/a.gd": None,
        "lib/a.gd.uid": None,
        "it's/a.gd": "extends Node",
        "it's/a.gd.uid": "uid://a1",
        name: expected,
    }


def test_a_folder_keeps_its_inner_paths_and_mends_those_that_leave_it(move):
    files = {
        "fx/a.gdshader": '#include "b.gdshaderinc"\n#include "../c.gdshaderinc"',
        "fx/b.gdshaderinc": "//",
        "c.gdshaderinc": "//",
        "fx more/d.txt": "d",
        "e.gd": 'var a = ["res://fx", "res://fx/%s.gdshader", "res://fx more/d.txt", "res://fxs/"]',
    }
    moved = move(files, "fx", "美術/fx")
    assert moved["美術/fx/a.gdshader"] == '#include "b.gdshaderinc"\n#include "../../c.gdshaderinc"'
    assert moved["e.gd"] == files["e.gd"].replace('fx"', '美術/fx"').replace("fx/%", "美術/fx/%")


def test_a_binary_gltf_finds_its_images_from_its_new_place(draft_of):
    def glb(uri):
        text = json.dumps({"images": [{"uri": uri}]}, separators=(", ", ":")).encode()
        text += b" " * (-len(text) % 4)
        return struct.pack("<4sIII4s", b"glTF", 2, 24 + len(text), len(text), b"JSON") + text + b"\0\1\2\3"

    draft = draft_of({"a/m.glb": glb("My%20art/t.png"), "a/My art/t.png": b"\0"})
    moved = move_file(draft, FileMove(path="a/m.glb", to="b/m.glb"))
    assert moved["res://b/m.glb"] == glb("../a/My%20art/t.png")


def test_translations_follow_their_table(move):
    files = {
        "words.csv": "keys,en",
        "words.csv.import": '[deps]\nfiles=["res://words.en.translation"]\nsource_file="res://words.csv"',
        "project.godot": '[internationalization]\nlocale/translations=PackedStringArray("res://words.en.translation")',
    }
    moved = move(files, "words.csv", "text/ui.csv")
    assert moved["text/ui.csv.import"] == files["words.csv.import"].replace("words", "text/ui")
    assert moved["project.godot"] == files["project.godot"].replace("words", "text/ui")


@pytest.mark.parametrize(
    "code", ['"res://levels/%d.json" % n', '"res://levels/" + name', 'folder + "levels/1.json"']
)
def test_a_path_that_code_builds_is_listed(move, code):
    files = {"levels/1.json": "{}", "levels/2.json": "{}", "a.gd": f"# res://levels/\nvar path = {code}"}
    for choice in ("refuse", "update"):
        with pytest.raises(InputError, match=r"a\.gd:2: var path"):
            move(files, "levels/1.json", "old/1.json", uncertain=choice)
    assert "a.gd" not in move(files, "levels/1.json", "old/1.json", uncertain="leave")


def test_only_the_case_may_change(move):
    assert move({"A.gd": "a", "b.gd": 'extends "A.gd"'}, "A.gd", "a.gd")["b.gd"] == 'extends "a.gd"'


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("a.gd", "lib/b.gd", "res://lib/b.gd already exists"),
        ("a.gd", "lib/B.gd", "res://lib/b.gd already exists"),
        ("a.gd", "Lib/a.gd", "differs only in case from res://lib"),
        ("a.gd", "lib/b.gd/a.gd", "res://lib/b.gd already exists"),
        ("a.gd", "a.txt", "must keep the ending .gd"),
        ("a.gd.uid", "b.gd.uid", "moves with res://a.gd"),
        ("lib", "lib/inner", "into itself"),
        ("gone.gd", "b.gd", "does not exist"),
        ("project.godot", "lib/project.godot", "must stay"),
    ],
)
def test_a_move_that_would_lose_something_is_refused(move, old, new, cause):
    with pytest.raises(InputError, match=cause):
        move({"a.gd": "a", "a.gd.uid": "uid://a1", "lib/b.gd": "b"}, old, new)
