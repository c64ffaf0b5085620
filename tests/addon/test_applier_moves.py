"""Moves, in an editor of their own: the other tests reset files behind the back of its open tabs."""

import pytest

from tests.addon.test_applier import HERO, _desk, desk  # noqa: F401
from tests.support.plans import move
from tests.support.windowed import literal

# ruff: noqa: F811
pytestmark = [pytest.mark.heavy, pytest.mark.xdist_group("moves")]


def test_moved_files_stay_open_and_nothing_writes_the_old_ones_back(desk):
    def shown():
        return desk.editor.run(f"""
            var path_of = func(resource): return resource.resource_path
            var is_hero = func(path): return "hero" in path
            var hero = {desk.root()}.get_node("Hero")
            return [
                Array(EditorInterface.get_open_scenes()).filter(is_hero),
                EditorInterface.get_script_editor().get_open_scripts().map(path_of).filter(is_hero),
                [hero.scene_file_path] + [hero.get_script(), hero.get_node("Sprite").texture].map(path_of),
                {literal(uids)}.map(ResourceUID.uid_to_path),
            ]
        """)

    def expected(folder):
        scene, script, icon = (f"res://{folder}{name}" for name in names)
        return [[scene], [script], [scene, script, icon], [script, icon]]

    names = ("hero.tscn", "hero.gd", "icon.svg")
    uids = [desk.value(f'ResourceUID.path_to_uid("res://{name}")') for name in names[1:]]
    desk.editor.run('EditorInterface.edit_script(load("res://hero.gd"))')
    desk.show(HERO)
    original = desk.user.files()
    desk.apply(*(move(name, f"cast/{name}") for name in names))
    applied = desk.user.files()
    assert shown() == expected("cast/")
    assert desk.value("EditorInterface.get_edited_scene_root() == root", "res://cast/hero.tscn")
    desk.come_back()
    assert desk.user.files() == applied
    desk.editor.screenshot("moved-files")
    desk.step("ctrl+z", original)
    assert shown() == expected("")
    desk.come_back()
    desk.step("ctrl+shift+z", applied)
    assert shown() == expected("cast/")

    desk.editor.run("EditorInterface.save_all_scenes()")
    assert desk.user.files().keys() == applied.keys()
    assert "res://hero" not in desk.user.read("main.tscn") + desk.user.read("cast/hero.tscn")
    desk.apply(*(move(f"cast/{name}", name) for name in names))
    assert shown() == expected("")


def test_unsaved_typing_moves_with_its_script(desk):
    original = desk.user.read("hero.gd")
    change = desk.user.plan(move("hero.gd", "knight.gd"))["change"]
    desk.code('code.insert_text("# Typed.\\n", 2, 0)')
    assert desk.user.run("approve", change, status=1)["error"]["files"] == ["res://hero.gd"]
    scenes = desk.identities()
    desk.user.run("approve", change, "--save")
    assert "# Typed." in desk.user.read("knight.gd")
    assert desk.identities() == scenes
    desk.user.run("undo", change)
    desk.code(f"code.text = {literal(original)}")
    desk.editor.run("await plugin.applier.save_open_work()")
