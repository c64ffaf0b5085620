import shutil

import pytest

from idpcs.adapters.godot.addon import EDITOR_ADDON, NPC_ADDON
from idpcs.interfaces.installing import install_in_godot, uninstall
from idpcs.records.errors import InputError, RefusedError
from idpcs.system.installed_files import LISTING, fill_folder, read_folder
from tests.support.in_process import become
from tests.support.user import ROOT, edited

OTHER_PLUGIN = '[editor_plugins]\n\nenabled=PackedStringArray("res://a.cfg")\n\n[rendering]'
FIRST = {"plugin.gd": b"one\n", "same.gd": b"same\n", "old/gone.gd": b"old\n", "icon.svg": b"<svg/>\n"}
SECOND = {"plugin.gd": b"two\n", "same.gd": b"same\n", "old": b"now a file\n", "new.gd": b"new\n"}


@pytest.fixture
def me(tmp_path, monkeypatch):
    return become(tmp_path, monkeypatch)


def saved(user):
    return {
        name: data
        for folder in user.folder.glob("data/idpcs/replaced/*/*")
        for name, data in read_folder(folder).items()
    }


def test_the_commands_change_one_line_and_take_it_back(new_user):
    user = new_user()
    user.replace("project.godot", "[rendering]", OTHER_PLUGIN)
    user.write(".idpcs/policies/team.yaml", "highest_risk: L3\n")
    original = user.files()
    user.run("init", "--no-blender", "--npc")
    lines = edited(original["project.godot"].decode(), user.read("project.godot"))
    assert [line[0] for line in lines] == ["-", "+"]
    assert lines[1].startswith('+ enabled=PackedStringArray("res://a.cfg", "res://addons/idpcs/plugin.cfg"')
    assert "notice" not in user.run("connect")

    user.replace("addons/idpcs/plugin.gd", "@tool", "@tool  # Mine")
    assert "plugin.gd. Run `idpcs init`" in user.run("connect")["notice"]
    assert "plugin.gd" in user.run("uninstall")["message"]
    assert b"# Mine" in saved(user)["plugin.gd"]
    assert [folder.name for folder in (user.project / "addons").iterdir()] == ["idpcs_npc"]
    assert not user.run("stop")["stopped"]
    user.run("uninstall", "--npc")
    assert user.files() == original


@pytest.mark.parametrize(
    "text",
    [
        'config_version=5\n\n[application]\n\nconfig/name="A"\n',
        '\ufeffconfig_version=5\r\n\r\n[application]\r\n\r\nconfig/name="甲"\r\n\r\n[input]\r\n\r\na={}\r\n',
        "; Mine\nconfig_version=5\n\n[rendering]\n\na=1\n",
        "config_version=5\n\n[editor_plugins]\n\nenabled=PackedStringArray()\n\n[gui]\n\na=1",
    ],
)
def test_project_godot_comes_back_byte_for_byte(me, text):
    me.write("project.godot", text)
    original = me.files()
    install_in_godot(me.workspace, npc=False)
    assert EDITOR_ADDON.plugin in me.read("project.godot")
    uninstall(me.workspace, npc=False, blender=False)
    assert me.files() == original


def test_removing_takes_out_the_agents_entries(new_user):
    user = new_user()
    user.write(".vscode/mcp.json", '{"servers": {}}')
    original = user.files()
    user.run("agents", "setup", "claude", "codex")
    assert "removed from .mcp.json, .codex/config.toml.\n" in user.run("uninstall")["message"]
    assert user.files() == original


def test_an_upgrade_drops_old_files_and_loses_none_of_the_users(me):
    folder = me.project / "addons/thing"
    fill_folder(folder, FIRST, FIRST)
    me.write("addons/thing/plugin.gd", "patched\n")
    me.write("addons/thing/new.gd", "mine, by the name of a new one\n")
    me.write("addons/thing/notes/我的.txt", "mine\n")
    me.write("addons/thing/same.gd", "same\r\n")
    me.write("addons/thing/icon.svg.import", "Godot's\n")
    told = " ".join(fill_folder(folder, SECOND, SECOND))

    now = read_folder(folder)
    del now[LISTING]
    assert now == SECOND | {"same.gd": b"same\r\n", "notes/我的.txt": b"mine\n"}
    assert saved(me) == {"plugin.gd": b"patched\n", "new.gd": b"mine, by the name of a new one\n"}
    assert all(part in told for part in ("new.gd, plugin.gd", "replaced", "我的.txt"))
    fill_folder(folder, {}, SECOND)
    assert read_folder(folder) == {"notes/我的.txt": b"mine\n"}
    fill_folder(folder, SECOND, SECOND)
    assert (folder / "notes/我的.txt").exists()


def test_a_copy_with_no_listing_has_every_other_file_saved(me):
    folder = me.project / "addons/thing"
    fill_folder(folder, FIRST, FIRST)
    (folder / LISTING).unlink()
    fill_folder(folder, SECOND, SECOND)
    assert read_folder(folder).keys() == {*SECOND, LISTING}
    assert saved(me) == {name: data for name, data in FIRST.items() if name != "same.gd"}


def test_nothing_is_written_through_a_link_or_beside_broken_settings(me):
    me.write("levels/plugin.gd", "mine")
    (me.project / "addons").mkdir(exist_ok=True)
    (me.project / "addons/idpcs").symlink_to(me.project / "levels")
    with pytest.raises(RefusedError, match="is a link"):
        install_in_godot(me.workspace, npc=False)
    assert read_folder(me.project / "levels") == {"plugin.gd": b"mine"}

    (me.project / "addons/idpcs").unlink()
    me.write("project.godot", '[application]\nconfig/name="never closed\n')
    with pytest.raises(InputError, match=r"project\.godot"):
        install_in_godot(me.workspace, npc=False)
    assert not (me.project / "addons/idpcs").exists()


def test_the_npc_addon_changes_only_when_asked_and_stays_while_it_is_used(me):
    folder = NPC_ADDON.folder(me.workspace.project)
    shutil.copytree(NPC_ADDON.source, folder)
    script = next(folder.glob("**/*.gd"))
    script.write_bytes(b"older")
    assert "idpcs init --npc" in " ".join(install_in_godot(me.workspace, npc=False))
    assert script.read_bytes() == b"older"
    install_in_godot(me.workspace, npc=True)
    assert NPC_ADDON.difference(me.workspace.project) == ""

    me.write("by_path.gd", f'extends "res://{script.relative_to(me.project).as_posix()}"\n')
    me.write("by_uid.gd", f'extends "{script.with_suffix(".gd.uid").read_text("utf-8").strip()}"\n')
    installed = me.files()
    with pytest.raises(RefusedError) as refusal:
        uninstall(me.workspace, npc=True, blender=False)
    assert refusal.value.details["candidates"] == ["res://by_path.gd", "res://by_uid.gd"]
    assert me.files() == installed


@pytest.mark.parametrize("addon", [EDITOR_ADDON, NPC_ADDON])
def test_each_addon_carries_the_licence(addon):
    assert (addon.source / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
