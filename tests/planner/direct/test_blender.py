"""Blender's direct commands, compiled against a real file and carried out by the real Blender."""

from types import SimpleNamespace

import pytest

from idpcs.planner.direct.blender.commands import compile_blender_command
from idpcs.planner.direct.blender.grammar import parse_blender_command
from idpcs.planner.direct.errors import MayBeProseError
from idpcs.planner.planning import complete
from idpcs.records.errors import InputError
from idpcs.records.intent import Selection
from idpcs.system.project import Project
from tests.support.blender import BLEND, studio  # noqa: F401

pytestmark = pytest.mark.xdist_group("blender_ui")


class Shelf:
    def __init__(self, studio):  # noqa: F811
        self.studio = studio
        names = ["Crate", "Crate.001", "Arm", "Arm.L", "Old 箱", "this"]
        self.blend = studio.run(
            *(
                {"op": "blender.object.add", "name": name, "properties": {"location": [1, 0, 0]}}
                for name in names
            ),
            {"op": "blender.object.add", "name": "Lid", "parent": "Crate"},
            {"op": "blender.modifier.add", "object": "Lid", "type": "BEVEL", "properties": {"width": 0.2}},
            *({"op": "blender.material.set", "material": "Wood", "object": name} for name in names[:2]),
            {"op": "blender.material.set", "material": "Iron", "object": "Lid"},
        ).blend
        self.contents = studio.describe(self.blend)

    def compile(self, text, selected=()):
        selection = Selection(blend=BLEND, objects=list(selected))
        return compile_blender_command(parse_blender_command(text), selection, self.contents)

    def do(self, text, selected=()):
        """The objects afterwards, by name."""
        steps = [each.model_dump(mode="json") for each in self.compile(text, selected)]
        return {
            each.name: each
            for each in self.studio.describe(self.studio.run(*steps, on=self.blend).blend).objects
        }

    def complete(self, text, selected=()):
        eyes = SimpleNamespace(blend_contents=lambda path: self.contents)
        bench = SimpleNamespace(eyes=eyes, project=Project(self.studio.project))
        return complete(text, Selection(blend=BLEND, objects=list(selected)), bench)


@pytest.fixture(scope="module")
def shelf(studio):  # noqa: F811
    return Shelf(studio)


@pytest.mark.parametrize(
    ("text", "name", "read", "expected"),
    [
        ("Add a cone named Tip at 0, 0, 1.5", "Tip", lambda o: o.location, [0, 0, 1.5]),
        ("add cube", "Cube", lambda o: o.mesh.vertices, 8),
        ("set Crate.001.location.z to 2", "Crate.001", lambda o: o.location, [1, 0, 2]),
        ('set "Old 箱".scale to 1 2 3', "Old 箱", lambda o: o.scale, [1, 2, 3]),
        (
            'set Lid.modifiers["Bevel"].segments to 3',
            "Lid",
            lambda o: o.modifiers[0].properties["segments"],
            3,
        ),
        ('set Crate["kind"] to "oak, old"', "Crate", lambda o: o.custom, {"kind": "oak, old"}),
        ('move "this" by (0, 0, -1)', "this", lambda o: o.location, [1, 0, -1]),
        ("rotate Arm to 0, 0, 90", "Arm", lambda o: [round(angle) for angle in o.rotation], [0, 0, 90]),
        ("scale Arm by 2", "Arm", lambda o: o.dimensions, [2, 2, 2]),
        ("colour Arm dark red", "Arm", lambda o: o.materials, ["Arm"]),
        ("color Crate to #ff0000 alone", "Crate", lambda o: o.materials[-1], "Crate"),
        (
            "add subdivision modifier to Arm with levels 3",
            "Arm",
            lambda o: o.modifiers[0].properties["levels"],
            3,
        ),
        ("apply Bevel modifier to Lid", "Lid", lambda o: (o.modifiers, o.mesh.vertices), ([], 24)),
        ("apply transform to Arm", "Arm", lambda o: (o.location, o.mesh.bounds[1][0]), ([0, 0, 0], 1.5)),
        ("add box collision to Arm", "Arm_col-convcolonly", lambda o: o.parent, "Arm"),
        ("add 3 LODs to Arm", "Arm_LOD3", lambda o: o.parent, "Arm"),
        ("add shape key Big to Arm scaled 2", "Arm", lambda o: o.shape_keys[0].name, "Big"),
        ("rename Lid to 蓋", "蓋", lambda o: o.parent, "Crate"),
    ],
)
def test_each_form_does_what_it_says(shelf, text, name, read, expected):
    assert read(shelf.do(text)[name]) == expected


def test_the_selection_is_meant_where_no_object_is_named(shelf):
    assert {"Crate", "Lid"}.isdisjoint(shelf.do("delete this", ["Crate", "Lid"]))
    assert [each.object for each in shelf.compile("move this by 1, 0, 0", ["Lid", "Crate", "Arm"])] == [
        "Crate",
        "Arm",
    ]
    assert [each.object for each in shelf.compile("set hide_render to true", ["Arm"])] == ["Arm"]
    (export,) = shelf.compile("export this to res://a.glb as prop", ["Arm"])
    assert (export.objects, export.contract) == (["Arm"], "prop")
    assert shelf.compile("export to res://a.glb", ["Arm"])[0].objects == []


def test_the_selection_is_coloured_though_a_material_has_its_word_for_a_name(shelf):
    namesake = shelf.contents.materials[0].model_copy(update={"name": "This"})
    contents = shelf.contents.model_copy(update={"materials": [*shelf.contents.materials, namesake]})
    selection = Selection(blend=BLEND, objects=["Lid"])
    (only,) = compile_blender_command(parse_blender_command("colour This red"), selection, contents)
    assert only.material == "Iron"


def test_a_material_is_recoloured_only_if_nothing_else_has_it(shelf):
    for text, selected, material in (
        ("colour Lid red", [], "Iron"),
        ("colour this red", ["Crate", "Crate.001"], "Wood"),
    ):
        (only,) = shelf.compile(text, selected)
        assert (only.material, only.object, only.color) == (material, None, "#ff0000")


@pytest.mark.parametrize(
    ("text", "cause", "candidates"),
    [
        ("delete crate", "no object named crate", ["delete Crate", "delete Crate.001"]),
        ("set Lidd.scale.x to 2", "no object named Lidd", ["set Lid.scale.x to 2"]),
        ("set Arm.L.scale to 2", "2 objects", ['set "Arm".L.scale to 2', 'set "Arm.L".scale to 2']),
        ("colour Crate red", "shares Wood", ["colour Crate red alone", "colour material Wood red"]),
        ("colour Wood red", "Wood is a material", ["colour material Wood red"]),
        ("apply bevel modifier to Lid", "no modifier", ["apply Bevel modifier to Lid"]),
        ("move Arm to 1, 2", "three numbers", None),
        ("colour Arm 255, 0, 0", "from 0 to 1", None),
        ("add collision", "No object is selected", None),
        ("add 99 LODs to Arm", "1 to 8", None),
        ("set Arm to 3", "which property", None),
        ("export to ../out.glb", "cannot be carried out", None),
    ],
)
def test_a_command_never_guesses(shelf, text, cause, candidates):
    with pytest.raises(InputError, match=cause) as caught:
        shelf.compile(text)
    assert caught.value.details.get("candidates") == candidates
    assert not isinstance(caught.value, MayBeProseError)


@pytest.mark.parametrize(
    "text", ["delete everything", "move Arm to the left", "colour Arm like old rust", "export to Godot"]
)
def test_ordinary_words_go_to_the_model(shelf, text):
    with pytest.raises(MayBeProseError):
        shelf.compile(text)


@pytest.mark.parametrize(
    "text", ["add a dent to the lid", "set hud.tscn:Score.text to 1", 'delete ""', "add monkey"]
)
def test_other_text_is_no_blender_command(text):
    assert parse_blender_command(text) is None


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("co", "colour "),
        ("add bev", "add bevel modifier "),
        ("delete Ol", 'delete "Old 箱"'),
        ("set Crate.0", "set Crate.001."),
        ("set Crate.001.loc", "set Crate.001.location to "),
        ("set this.wid", 'set this.modifiers["Bevel"].width to '),
        ("apply Be", "apply Bevel modifier "),
        ("colour material W", "colour material Wood "),
        ("export to res://a.glb as pr", "export to res://a.glb as prop"),
    ],
)
def test_completion(shelf, typed, line):
    assert shelf.complete(typed, ["Lid"])[0] == line


def test_chinese_is_compiled_and_completed(shelf):
    assert shelf.compile("把Crate.001.location設為１，２，３。") == shelf.compile(
        "set Crate.001.location to 1 2 3"
    )
    assert shelf.compile("把Lid.name设为盖子") == shelf.compile("set Lid.name to 盖子")
    assert shelf.complete("把Li") == ["把Lid", "把Lid."]
    assert shelf.complete("將Lid塗成紅") == ["將Lid塗成紅色"]
    assert "添加立方体" in shelf.complete("添加")
    for text in ("删除多余的顶点", "把Lid.location设为桌子上面", "把Lid.高度设为2"):
        with pytest.raises(MayBeProseError):
            shelf.compile(text)
