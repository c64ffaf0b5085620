"""Ids and orders that the engine produces only by chance."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idpcs.formats.scene_text import SceneText, lineage, parent_of
from idpcs.formats.splice import splice
from idpcs.records.errors import InputError


def scene(*sections):
    return "\n\n".join(["[gd_scene format=3]", *sections]) + "\n"


def sub(name, *lines):
    return "\n".join([f'[sub_resource type="Resource" id="{name}"]', *lines])


def ext(name, path):
    return f'[ext_resource type="Resource" path="res://{path}" id="{name}"]'


def root(*lines):
    return "\n".join(['[node name="Root" type="Node"]', *lines])


def spliced(*texts):
    return splice(*(text.encode() for text in texts), "res://a.tscn", lambda path: True).decode()


def test_ids_may_differ_in_all_three_texts():
    def text(first, second, size):
        uses = root(f'a = SubResource("{first}")', f'b = SubResource("{second}")')
        return scene(sub(first, f"size = {size}"), sub(second, "size = 1"), uses)

    assert spliced(text("1", "2", 1), text("x", "y", 1), text("p", "q", 7)) == text("1", "2", 7)
    assert spliced(text("1", "2", 1), text("2", "1", 1), text("2", "1", 7)) == text("1", "2", 7)


def test_new_resources_avoid_the_ids_of_those_that_the_engine_dropped():
    kept = ['a = ExtResource("1")', 'b = SubResource("1")']
    original = scene(ext("1", "old.tres"), sub("1"), root(*kept))
    after = scene(ext("1", "new.tres"), sub("1", 'file = ExtResource("1")'), root('c = SubResource("1")'))
    assert spliced(original, scene(root()), after) == scene(
        f"{ext('1', 'old.tres')}\n{ext('1_2', 'new.tres')}",
        sub("1"),
        sub("1_2", 'file = ExtResource("1_2")'),
        root('c = SubResource("1_2")', *kept),
    )


def test_a_resource_stays_while_untouched_text_uses_it():
    original = scene(sub("s"), sub("orphan"), root('a = SubResource("s")', 'unknown = SubResource("s")'))
    before = scene(sub("s"), root('a = SubResource("s")'))
    assert spliced(original, before, scene(root())) == original.replace('a = SubResource("s")\n', "")


def test_a_sub_resource_moves_above_its_new_user():
    uses = root('a = SubResource("a")', 'b = SubResource("b")')
    before, after = scene(sub("a"), sub("b"), uses), scene(sub("b"), sub("a", 'x = SubResource("b")'), uses)
    assert spliced(before, before, after) == after


def test_an_edit_to_one_of_the_engines_copies_leaves_the_other_user_alone():
    original = scene(sub("s"), root('a = SubResource("s")', 'b = SubResource("s")'))
    uses = root('a = SubResource("s")', 'b = SubResource("copy")')
    after = scene(sub("s"), sub("copy", "size = 2"), uses)
    assert spliced(original, scene(sub("s"), sub("copy"), uses), after) == after


def test_text_that_looks_like_a_reference_stays_text():
    after = scene(root('text = "SubResource(1) ExtResource(\\"2\\")"'))
    assert spliced(scene(root()), scene(root()), after) == after


def test_a_changed_connection_keeps_its_place():
    link = '[connection signal="a" from="." to="." method="m"{}]'
    before, after = scene(root(), link.format("")), scene(root(), link.format(" flags=3 binds= [1]"))
    assert spliced(before, before, after) == after
    assert spliced(after, after, before) == before


def test_an_edit_to_a_node_that_the_text_lacks_is_refused():
    child = '[node name="Made" type="Node" parent="."]'
    with pytest.raises(InputError, match="Made"):
        spliced(scene(root()), scene(root(), child), scene(root(), f"{child}\nx = 1"))


def test_a_node_that_the_engine_makes_on_loading_leaves_no_trace():
    saved = scene(ext("1", "b.tscn"), root(), '[node name="Made" parent="." instance=ExtResource("1")]')
    assert spliced(scene(root()), saved, saved) == scene(root())


PATHS = ["a", "b", "c", "a/a", "a/b", "a/c", "b/a", "b/b", "a/a/a", "a/a/b"]
TREES = st.lists(st.sampled_from(PATHS), unique=True, min_size=5).map(
    lambda paths: [path for path in paths if set(lineage(path)) <= {".", *paths}]
)


def depth_first(paths, parent="."):
    children = [path for path in paths if parent_of(path) == parent]
    return [each for child in children for each in (child, *depth_first(paths, child))]


def tree(paths, line=""):
    nodes = (f'[node name="{path[-1]}" type="Node" parent="{parent_of(path)}"]{line}' for path in paths)
    return scene(root(), *nodes)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(TREES, TREES, st.booleans())
def test_any_tree_becomes_any_other(old, new, is_level_by_level):
    written = sorted(old, key=len) if is_level_by_level else depth_first(old)
    text = spliced(tree(written, "\nunknown = 1"), tree(depth_first(old)), tree(depth_first(new)))
    _, *paths = nodes = SceneText(text.encode(), "res://a.tscn").nodes
    assert depth_first(paths) == depth_first(new)
    assert all(parent_of(path) in [".", *paths[:index]] for index, path in enumerate(paths))
    assert {path for path in paths if nodes[path].properties} == set(old) & set(new)
    assert is_level_by_level or paths == depth_first(new)
