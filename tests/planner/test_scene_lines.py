from idpcs.formats.scene_text import SceneText
from idpcs.planner.scene_lines import node_lines


def lines_below_root(*nodes):
    text = '[gd_scene format=3]\n[node name="Root" type="Node"]\n' + "\n".join(nodes)
    return node_lines(SceneText(text.encode(), "res://scene.tscn"), {}, brief=False)[1:]


def test_a_run_is_folded_but_not_the_sibling_that_differs_or_has_children():
    sprites = [f'[node name="S{n}" type="Sprite2D" parent="."]\nposition = Vector2({n}, 0)' for n in range(6)]
    sprites[4] += "\nvisible = false"
    assert lines_below_root(*sprites, '[node name="Child" type="Node" parent="S5"]') == [
        "S0 (Sprite2D) position=Vector2(0, 0)",
        "[3 more siblings, alike but for place and look: S1, S2, S3]",
        "S4 (Sprite2D) position=Vector2(4, 0) visible=false",
        "S5 (Sprite2D) position=Vector2(5, 0)",
        "S5/Child (Node)",
    ]


def test_bone_poses_are_counted():
    poses = "".join(f"bones/{n}/position = Vector3(0, 1, 0)\nbones/{n}/enabled = true\n" for n in range(30))
    assert lines_below_root(f'[node name="Rig" type="Skeleton3D" parent="."]\n{poses}motion_scale = 2.0') == [
        "Rig (Skeleton3D) motion_scale=2.0 [30 bone poses]"
    ]
