import pytest

from idpcs.formats.scene_merge import merge_scene

WITHOUT = (
    '[gd_scene format=3]\n\n[node name="Main" type="Node"]\n\n[node name="Timer" type="Timer" parent="."]\n'
)
WITH = WITHOUT + 'wait_time = 2.0\n\n[node name="Coins" type="Label" parent="."]\ntext = "0"\n'


def resaved(text):
    return text.replace('parent="."]', 'parent="." unique_id=7]')


def taken_out_of(ours):
    merged = merge_scene(WITH.encode(), resaved(ours).encode(), WITHOUT.encode(), "res://a.tscn")
    return merged and merged.decode()


def test_an_edit_comes_out_of_a_scene_that_the_editor_has_saved_anew():
    mine = "one_shot = true\n"
    assert taken_out_of(WITH.replace("wait_time", mine + "wait_time")) == resaved(WITHOUT + mine)


@pytest.mark.parametrize(
    "ours",
    [
        WITH.replace("2.0", "3.0"),
        WITH + "visible = false\n",
        WITH + '\n[node name="Icon" type="Sprite2D" parent="Coins"]\n',
        WITH + '\n[connection signal="timeout" from="Timer" to="Coins" method="hide"]\n',
    ],
    ids=["the same property", "a property of the node", "a child", "a connection"],
)
def test_nothing_of_the_users_is_lost(ours):
    assert taken_out_of(ours) is None
