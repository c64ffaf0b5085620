"""Install, diagnose, and run the sidecar."""

import dataclasses
import gc
from pathlib import Path
from typing import Annotated

import typer

from idpcs.interfaces.client import Client
from idpcs.interfaces.commands.options import HERE, Folder, Json
from idpcs.interfaces.session import Session
from idpcs.records.errors import SetupError

app = typer.Typer()


@app.command()
def init(
    blender: Annotated[
        bool | None,
        typer.Option(
            help="Install the Blender extension. Left out: if there is a Blender.", show_default=False
        ),
    ] = None,
    npc: Annotated[bool, typer.Option("--npc", help="Install or upgrade the NPC add-on too.")] = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Install or upgrade the Godot add-on and the Blender extension."""
    from idpcs.interfaces.installing import install_in_blender, install_in_godot

    session = Session(project, as_json)
    workspace = session.workspace
    lines = install_in_godot(workspace, npc=npc)
    if not as_json:  # Blender takes seconds, and may fail.
        session.print(None, *lines)
    program, more = (None, []) if blender is False else install_in_blender(workspace, required=bool(blender))
    message = "\n".join(lines + more)
    session.print({"project": str(workspace.project.root), "blender": program, "message": message}, *more)


@app.command()
def uninstall(
    npc: Annotated[
        bool, typer.Option("--npc", help="The NPC add-on too, if the game does not use it.")
    ] = False,
    blender: Annotated[
        bool, typer.Option("--blender", help="The extension too, for all your projects.")
    ] = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Remove the Godot add-on and the agents' entries. The ledger and your own files stay."""
    from idpcs.interfaces import installing

    session = Session(project, as_json)
    lines = installing.uninstall(session.workspace, npc=npc, blender=blender)
    session.print({"project": str(session.workspace.project.root), "message": "\n".join(lines)}, *lines)


@app.command()
def model(
    name: Annotated[str | None, typer.Argument(help='As litellm names it; "" for none.')] = None,
    base_url: Annotated[str, typer.Option(metavar="URL", help="For a local or self-hosted model.")] = "",
    key: Annotated[bool, typer.Option("--key", help="Ask for the key, and store it in the keyring.")] = False,
    role: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="For this alone: planner, modeller, reviewer, drafter, npc_quick or npc_story.",
        ),
    ] = None,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Show or choose the model, for all your projects."""
    session = Session(project, as_json)
    if name is None:
        chosen = session.client.call("settings.get")
    else:
        secret = typer.prompt("Key", hide_input=True, err=True) if key else None
        chosen = session.client.call("settings.set", model=name, base_url=base_url, key=secret, role=role)
    lines = [f"{chosen['model'] or 'No model is set up.'} {chosen['base_url']}"]
    lines += [f"{each}: {own['model']} {own['base_url']}" for each, own in chosen["roles"].items()]
    session.print(chosen, *map(str.strip, lines))


@app.command()
def doctor(project: Folder = HERE, as_json: Json = False) -> None:
    """Check the set-up, and say what to do about each fault."""
    from idpcs.interfaces.doctor import diagnose

    session = Session(project, as_json)
    checks = diagnose(session.workspace)
    rows = [f"{check.name:<10}{check.status.replace('fault', 'FAULT'):<7}{check.detail}" for check in checks]
    session.print({"checks": list(map(dataclasses.asdict, checks))}, *rows)
    raise typer.Exit(any(check.status == "fault" for check in checks))


@app.command()
def serve(project: Folder = HERE, as_json: Json = False) -> None:
    """Run the sidecar in the foreground. Other commands start it themselves."""
    gc.disable()  # Imports make no garbage, and looking for it slows the start.
    from idpcs.interfaces.server import serve_project

    gc.freeze()
    gc.enable()
    serve_project(Session(project, as_json).workspace)


@app.command()
def stop(project: Folder = HERE, as_json: Json = False) -> None:
    """Stop the project's sidecar."""
    session = Session(project, as_json)
    if client := Client.if_running(session.workspace):
        client.stop()
    session.print({"stopped": client is not None}, "Stopped." if client else "No sidecar is running.")


@app.command(hidden=True)
def connect(extension: Path | None = None, project: Folder = HERE, as_json: Json = True) -> None:
    """Start the sidecar if need be, and print its address for an add-on."""
    from idpcs.adapters.godot.addon import EDITOR_ADDON, register_launcher

    register_launcher()
    session = Session(project, as_json)
    if extension:
        from idpcs.adapters.blender.extension import extension_difference

        # Its replay of a change would not be the one that was rehearsed.
        if difference := extension_difference(extension):
            raise SetupError(difference)
    notice = "" if extension else EDITOR_ADDON.difference(session.workspace.project)
    session.print(session.client.address | ({"notice": notice} if notice else {}))
