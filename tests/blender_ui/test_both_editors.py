"""Blender and Godot in real windows, on one project, driven by keys and clicks."""

import pytest

from tests.support.client import connected
from tests.support.provider import HANG, Provider
from tests.support.user import User
from tests.support.windowed import program, wait_for, windowed_editor
from tests.support.windowed_blender import set_up_artist, users_blender

pytestmark = [pytest.mark.heavy, pytest.mark.timeout(900), pytest.mark.xdist_group("both_editors")]

MODEL = "models/mushroom.glb"
GLADE = f"""[gd_scene format=3]

[ext_resource type="PackedScene" path="res://{MODEL}" id="1"]

[node name="Glade" type="Node3D"]

[node name="Mushroom" parent="." instance=ExtResource("1")]
"""
MUSHROOM = """
    def part_of_it(name, material, colour, **place):
        bpy.ops.mesh.primitive_uv_sphere_add(**place)
        made = bpy.context.view_layer.objects.active
        made.name = name
        made.data.shade_smooth()
        paint = bpy.data.materials.get(material) or bpy.data.materials.new(material)
        paint.use_backface_culling = True
        paint.diffuse_color = paint.node_tree.nodes["Principled BSDF"].inputs[0].default_value = colour
        made.data.materials.append(paint)

    import math
    bpy.data.batch_remove(bpy.data.objects)
    with bpy.context.temp_override(**sidebar()):
        part_of_it("Cap", "Cap", (0.45, 0.3, 0.15, 1), location=(0, 0, 0.9), scale=(0.9, 0.9, 0.45))
        for turn in range(9):
            out, up = (0.75, 1.1) if turn % 2 else (0.45, 1.25)
            spot = (out * math.cos(turn * 0.7), out * math.sin(turn * 0.7), up)
            part_of_it(f"Spot{turn}", "Cream", (0.9, 0.85, 0.7, 1), location=spot, scale=(0.12, 0.12, 0.08))
        part_of_it("Stem", "Cream", (0.9, 0.85, 0.7, 1), location=(0, 0, 0.3), scale=(0.25, 0.25, 0.6))
        bpy.ops.ed.undo_push(message="A mushroom")
    view = sidebar()["area"].spaces.active.region_3d
    view.view_distance, view.view_location = 5.5, (0.25, 0.5, 0.6)
"""
RED_IN_GODOT = """
    var cap = EditorInterface.get_edited_scene_root().get_node("Mushroom/Cap")
    return cap.mesh.surface_get_material(0).albedo_color.r > 0.95
"""
RED_IN_BLENDER = (
    'return bpy.data.materials["Cap"].node_tree.nodes["Principled BSDF"].inputs[0].default_value[0] == 1'
)


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    user = set_up_artist(User(tmp_path_factory.mktemp("both")))
    yield user
    user.stop()


@pytest.fixture(scope="module")
def window(owner):
    """Blender, with a mushroom that has been sent to Godot."""
    with users_blender(owner, windowed=True) as blender:
        blender.open_sidebar()
        blender.wait_for_text("in no Godot project")
        blender.run(MUSHROOM)
        blender.save_as(owner.project / "art/mushroom.blend")
        blender.wait_until_ready()
        blender.click("idpcs.send")
        blender.wait_for_change("review")
        approve(blender)
        yield blender
        assert "Traceback" not in blender.log()


@pytest.fixture(scope="module")
def godot(owner, window):
    owner.write("glade.tscn", GLADE)
    with windowed_editor(owner.project, owner.env, scene="res://glade.tscn", size=(1300, 900)) as editor:
        editor.wait_until_connected()
        yield editor


@pytest.fixture
def ledger(owner):
    with connected(owner) as client:
        yield client


def approve(blender):
    blender.click('action="approve"')
    return blender.wait_for_change("applied")


def shown(blender):
    return blender.run('return session.change["change"]')


@pytest.fixture
def in_chinese(window):
    yield lambda language: window.run(f"bpy.context.preferences.view.language = {language!r}")
    window.run('bpy.context.preferences.view.language = "en_US"')


def test_revise_keep_roll_back_and_cancel_in_chinese(owner, window, in_chinese):
    owner.commit_all()
    sent, earlier = (owner.project / MODEL).read_bytes(), shown(window)
    in_chinese("zh_HANS")
    window.run('form.intent = "把Cap涂成蓝色"')
    window.click("idpcs.propose", across=0.7, down=0.15)
    blue = window.wait_for_change("review", other_than=earlier)["change"]
    window.wait_for_text("预演通过")
    window.run('form.comment = "將Cap塗成紅色"')
    window.click("idpcs.revise", across=0.75)
    window.wait_for_change("review", other_than=blue)
    window.screenshot("blender-zh_Hans")

    in_chinese("zh_HANT")
    approve(window)
    assert window.run(RED_IN_BLENDER)
    window.wait_for_text("已套用")
    window.screenshot("blender-zh_Hant")
    window.click('action="merge"', across=0.45)
    window.wait_for_change("kept")
    assert MODEL in owner.git("show", "--name-only")
    window.click('action="rollback"')
    window.wait_for_change("rolled_back")
    assert (owner.project / MODEL).read_bytes() == sent
    assert not window.run(RED_IN_BLENDER)

    with Provider(HANG) as provider:
        owner.settings(blender=program("blender"), model=provider.settings().model_dump())
        window.run('form.intent = "把蘑菇做得更可爱一些"')
        window.press("propose")
        wait_for(provider.hanging.is_set, "the model to be asked")
        window.wait_for_text("正在詢問模型")
        window.click('action="cancel"')
        window.wait_for_change("cancelled")
    owner.settings(blender=program("blender"))


def test_keep_offers_the_earlier_changes_that_this_one_builds_on(owner, window):
    owner.commit_all()
    intents = ["colour Cap green", "colour material Cream yellow"]
    for intent in intents:
        earlier = shown(window)
        window.submit(intent)
        window.wait_for_change("review", other_than=earlier)
        approve(window)
    window.click('action="merge"', across=0.45)
    window.wait_for_text("builds on earlier changes")
    window.screenshot("blender-keep-earlier")
    window.click('action="merge"', across=0.2)  # Left of Keep itself.
    window.wait_for_change("kept")
    assert owner.git("log", "-2", "--reverse", "--format=%s").lower().splitlines() == [
        intent.lower() for intent in intents
    ]


def test_an_intent_typed_in_blender_reaches_godot_and_undo_in_either_offers_the_rest(
    owner, window, godot, ledger
):
    sent, saved = (owner.project / MODEL).read_bytes(), (owner.project / "art/mushroom.blend").read_bytes()

    def settled(state, in_blender):
        """Waits until the ledger says this of the two halves, and both editors agree. Gives its message."""

        def recorded():
            view = ledger.call("change.show", id=change)
            return (view["state"], view["sources"][0]["is_applied"]) == (state, in_blender) and view

        message = wait_for(recorded, f"{state}, with {in_blender} in Blender")["message"]
        wait_for(lambda: godot.run(RED_IN_GODOT) == (state == "applied"), "Godot to follow")
        assert window.run(RED_IN_BLENDER) == in_blender
        window.wait_until_ready()
        return message

    def undo_in_godot():
        godot.wait_for_text("Applied")
        godot.run("tree.root.gui_release_focus()")
        godot.key("ctrl+z")

    earlier = shown(window)
    window.key_in_viewport("Tab", "s", "shift+z", "1", "period", "6", "Return")
    window.submit("colour Cap tomato")
    change = window.wait_for_change("review", other_than=earlier)["change"]
    godot.wait_for_text("colour Cap tomato")
    settled("review", False)
    approve(window)
    settled("applied", True)
    assert window.run("return bpy.context.mode") == "EDIT_MESH"

    window.key_in_viewport("ctrl+z")
    assert "The game has this change" in settled("applied", False)
    window.wait_for_text("The game has this change")
    window.key_in_viewport("ctrl+shift+z")
    assert settled("applied", True) == ""
    window.wait('return session.pictures.get("state") == "ready"')
    window.screenshot("blender-applied")
    godot.screenshot("blender-applied-in-godot")
    window.click('action="undo"')
    settled("undone", False)
    assert (owner.project / MODEL).read_bytes() == sent
    assert window.run('return round(bpy.data.objects["Stem"].dimensions.x, 2)') == 0.8

    window.click('action="redo"')
    settled("applied", True)
    window.key_in_viewport("g", "z", "1", "Return")
    undo_in_godot()
    assert "still has this change" in settled("undone", True)
    window.key_in_viewport("ctrl+z")
    window.click('action="undo"')
    assert settled("undone", False) == ""
    assert (owner.project / "art/mushroom.blend").read_bytes() == saved
    assert window.run("return bpy.data.is_dirty")


def test_a_change_proposed_in_godot_is_approved_in_blender(owner, window, godot):
    earlier = shown(window)
    window.run("session.change = {}")
    godot.submit("set Hero.speed to 7")
    window.wait_for_change("review", other_than=earlier)
    approve(window)
    godot.wait_for_text("Applied")
    assert "speed = 7" in owner.read("main.tscn") + owner.read("hero.tscn")


def test_a_finding_selects_its_part_and_offers_its_fix(window):
    earlier = shown(window)
    window.run("""
        with part("live.surroundings").in_window():
            part("live.surroundings").enter_mode("OBJECT")
        bpy.data.objects["Cap"].data.polygons[200].flip()
        form.contract = "prop"
    """)
    window.click("idpcs.send")
    refused = window.wait_for_change("review", other_than=earlier)
    assert refused["verdict"] == "revise"
    window.click("idpcs.select_part", down=0.65)
    assert window.run("return bpy.context.mode") == "EDIT_MESH"
    window.screenshot("blender-finding")
    window.click("idpcs.fix", across=0.7, down=0.65)
    assert window.wait_for_change("review", other_than=refused["change"])["verdict"] == "accept"
    window.click('action="reject"', across=0.7)
    window.wait_for_change("rejected")


def test_the_panel_draws_consent_questions_concerns_and_refusals(window):
    asks = {
        "state": "asking",
        "actions": ["answer", "cancel"],
        "code": [{"path": "res://a.gd", "text": "a\n" * 500}],
    }
    question = {"state": "failed", "actions": ["revise"], "question": {"text": "Which?", "options": ["This"]}}
    concerns = {"state": "review", "verdict": "accept", "actions": ["approve"], "weakens": ["Drops a check"]}
    original = window.run("return session.change")
    for fields, text in (
        (asks, "100 more lines"),
        (question | {"candidates": ["delete Cap"]}, "One question first"),
        (concerns | {"objections": ["Too wide"], "reloads": ["res://glade.tscn"]}, "objects: Too wide"),
    ):
        window.run(f"session.change = {original | fields!r}")
        window.wait_for_text(text)
    window.press("act", action="show", parameters='{"id": "CHG-0"}')
    window.wait_for_text("There is no change")
    window.press("check")
    window.wait("return bool(session.check)")
    window.wait_for_text("Valid" if window.run('return session.check["valid"]') else "Not valid")


def test_calls_wait_while_the_user_drags(window):
    is_busy = 'return part("live.surroundings").is_user_busy()'
    window.key_in_viewport("g")
    window.wait(is_busy)
    window.key("Escape")
    wait_for(lambda: not window.run(is_busy), "the drag to end")
