from idpcs.formats.moves import find_moves
from idpcs.workflow.diffs import file_views


def change(gone, come):
    sides = ({f"res://{name}": text.encode() for name, text in side.items()} for side in (gone, come))
    before, after = sides
    return before | dict.fromkeys(after), dict.fromkeys(before) | after


def test_twins_are_told_apart_by_their_uids():
    before, after = change(
        {"a.gd": "x", "a.gd.uid": "uid://a", "b.gd": "x", "b.gd.uid": "uid://b"},
        {"c.gd": "x", "c.gd.uid": "uid://b", "d.gd": "x", "d.gd.uid": "uid://a"},
    )
    assert find_moves(before, after) == {
        f"res://{old}.gd{end}": f"res://{new}.gd{end}" for old, new in ("ad", "bc") for end in ("", ".uid")
    }


def test_a_file_with_other_text_is_no_move():
    assert find_moves(*change({"a/x.gd": "one\ntwo\n"}, {"b/x.gd": "three\nfour\n"})) == {}


def test_a_move_is_one_entry_with_only_the_lines_that_differ():
    (view,) = file_views(
        *change({"a.gd": 'extends "b.gd"\nvar x\n'}, {"in/c.gd": 'extends "../b.gd"\nvar x\n'})
    )
    assert (view["kind"], view["from"], view["path"]) == ("moved", "res://a.gd", "res://in/c.gd")
    assert (view["added"], view["removed"]) == (1, 1)
