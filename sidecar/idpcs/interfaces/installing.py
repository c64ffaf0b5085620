"""What `init` and `uninstall` do. Each step returns the lines to tell the user."""

from pathlib import Path

import idpcs
from idpcs.adapters.blender.engine import blender_candidates, choose_blender
from idpcs.adapters.blender.extension import install_extension, remove_extension
from idpcs.adapters.godot.addon import EDITOR_ADDON, NPC_ADDON, install_addon, remove_addon
from idpcs.adapters.godot.engine import godot_candidates, remember_editor
from idpcs.interfaces.client import Client
from idpcs.interfaces.mcp.removing import remove_entries
from idpcs.records.errors import RefusedError, SetupError
from idpcs.system.file_index import walk
from idpcs.system.installed_files import read_folder
from idpcs.system.project import RES, Project
from idpcs.system.workspace import Workspace

_REFERRING = (".gd", ".cs", ".tscn", ".tres", ".godot")


def install_in_godot(workspace: Workspace, *, npc: bool) -> list[str]:
    project = workspace.project
    lines = [f"The add-on is installed and enabled in {project.root}.", *install_addon(project)]
    if npc:
        lines += [f"The NPC add-on is in {NPC_ADDON.path}.", *install_addon(project, NPC_ADDON)]
    elif difference := NPC_ADDON.difference(project):  # It is part of the game, so it never changes unasked.
        lines.append(difference)
    if client := Client.if_running(workspace):
        if runs_old_code(client, workspace):
            client.stop()
        client.close()
    return [*lines, "Open the project in Godot, or reload it, and type an intent in the IDPCS dock."]


def install_in_blender(workspace: Workspace, *, required: bool) -> tuple[str | None, list[str]]:
    """Also returns the Blender that now has the extension. Godot's side works without."""
    try:
        workspace.claim()
        # A sidecar that Blender starts may not have this PATH.
        for godot in godot_candidates(workspace)[:1]:
            remember_editor(workspace, str(godot))
        program = choose_blender(blender_candidates(workspace), workspace).program
        notes = install_extension(program)
    except SetupError as error:
        if required:
            raise
        return None, [f"The Blender extension is not installed. {error}"]
    hint = "Restart Blender, press N in the 3D viewport and open the IDPCS tab."
    return str(program), [f"The extension is installed and enabled in {program}. {hint}", *notes]


def uninstall(workspace: Workspace, *, npc: bool, blender: bool) -> list[str]:
    project, lines = workspace.project, []
    if npc and (users := _users_of_npc_addon(project)):
        raise RefusedError(
            "The game uses the NPC add-on, so nothing was removed. Take it out of these, or leave out --npc.",
            candidates=users,
        )
    if blender:
        program = choose_blender(blender_candidates(workspace), workspace).program
        lines += [*remove_extension(program), f"{program} no longer has the extension."]
    if client := Client.if_running(workspace):
        client.stop()
    for addon in [EDITOR_ADDON, *[NPC_ADDON] * npc]:
        lines += [f"The {addon.title} is removed from {project.root}.", *remove_addon(project, addon)]
    if NPC_ADDON.is_in(project):
        lines.append("The NPC add-on is part of the game, and stays. --npc removes it.")
    lines += remove_entries(project)
    return [*lines, f"The ledger in .idpcs/ stays, and so does the history in {workspace.data}."]


def runs_old_code(client: Client, workspace: Workspace) -> bool:
    """An installer may keep a file's old time of change, but not that of its arrival."""
    files = Path(idpcs.__file__).parent.rglob("*.py")
    updated = max(max(status.st_mtime, status.st_ctime) for status in map(Path.stat, files))
    return bool(
        client.address["version"] != idpcs.__version__ or updated > workspace.address_file.stat().st_mtime
    )


def _users_of_npc_addon(project: Project) -> list[str]:
    uids = [data.strip() for name, data in read_folder(NPC_ADDON.source).items() if name.endswith(".uid")]
    marks = [NPC_ADDON.path.encode(), *uids]

    def uses_it(path: str) -> bool:
        text = (project.root / path.removeprefix(RES)).read_bytes()
        text = text.replace(NPC_ADDON.plugin.encode(), b"")  # That it is enabled is no use of it.
        return any(mark in text for mark in marks)

    paths = (
        path for path, _ in walk(project.root) if not path.startswith((NPC_ADDON.path, EDITOR_ADDON.path))
    )
    return sorted(path for path in paths if path.endswith(_REFERRING) and uses_it(path))
