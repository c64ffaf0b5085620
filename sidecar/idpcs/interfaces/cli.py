"""The `idpcs` command. Heavy modules are imported by the commands that need them."""

import base64
import dataclasses
import io
import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from idpcs.interfaces import terminal
from idpcs.interfaces.client import LARGEST_MESSAGE, Client, error_object
from idpcs.interfaces.session import Session
from idpcs.records.errors import IdpcsError, InputError, UncommittedError
from idpcs.system.project import RES

app = typer.Typer(
    help="Type an intent, see it rehearsed on a hidden copy of your Godot project, approve it, undo it.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
intents = typer.Typer(help="The ledger of intents.", rich_markup_mode=None)
app.add_typer(intents, name="intent")


class Scope(StrEnum):
    ONCE = "once"
    INTENT = "intent"
    PROJECT = "project"


Folder = Annotated[
    Path, typer.Option("--project", metavar="DIR", help="The project, or a folder in or above it.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, errors too.")]
Id = Annotated[str, typer.Argument(metavar="ID", help="A change's id, or its intent's.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Apply it if it is accepted, with no review.")]
NoInput = Annotated[bool, typer.Option("--no-input", help="Never ask; leave the change waiting for review.")]
Unsandboxed = Annotated[Scope | None, typer.Option(help="Where no sandbox works, rehearse without one.")]
Save = Annotated[bool, typer.Option("--save", help="Save the editor's unsaved work first.")]
Limit = Annotated[int, typer.Option(min=1, help="How many to show.")]
HERE = Path()


@app.command()
def init(project: Folder = HERE, as_json: Json = False) -> None:
    """Install and enable the Godot add-on."""
    from idpcs.adapters.godot.addon import install_addon

    session = Session(project, as_json)
    install_addon(session.workspace.project)
    root = session.workspace.project.root
    hint = "Open the project in Godot, or reload it, and type an intent in the IDPCS dock."
    session.print({"project": str(root)}, f"The add-on is installed and enabled in {root}.", hint)


@app.command()
def do(
    text: Annotated[
        list[str] | None, typer.Argument(help="A direct command, or anything for the model.")
    ] = None,
    plan: Annotated[Path | None, typer.Option(metavar="FILE", help="A plan file, in place of text.")] = None,
    yes: Yes = False,
    no_input: NoInput = False,
    unsandboxed: Unsandboxed = None,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Plan a change, rehearse it and show the review."""
    if bool(text) == bool(plan):
        raise InputError('Give either an intent, as in idpcs do "set Player.speed to 500", or --plan FILE.')
    source = {"text": " ".join(text or [])}
    if plan:
        with plan.open("rb") as file:
            # Enough for the sidecar to see that a file is past its limit.
            source = {
                "plan": base64.b64encode(file.read(LARGEST_MESSAGE // 2)).decode(),
                "plan_name": plan.name,
            }
    session = Session(project, as_json, no_input=no_input)
    session.follow(session.client.call("change.propose", **source), yes=yes, unsandboxed=unsandboxed)


@app.command()
@intents.command("revise")
def revise(
    name: Id,
    comment: str,
    yes: Yes = False,
    no_input: NoInput = False,
    unsandboxed: Unsandboxed = None,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Say what should be different, and get a new plan."""
    session = Session(project, as_json, no_input=no_input)
    session.follow(
        session.client.call("change.revise", id=name, comment=comment), yes=yes, unsandboxed=unsandboxed
    )


@app.command()
@intents.command("show")
def show(name: Id, project: Folder = HERE, as_json: Json = False) -> None:
    """Show a change: plan, diff and evidence."""
    session = Session(project, as_json)
    change = session.client.call("change.show", id=name)
    if not as_json:
        terminal.show_review(change)
    session.finish(change)


@app.command()
def approve(name: Id, save: Save = False, project: Folder = HERE, as_json: Json = False) -> None:
    """Apply a rehearsed change, through the editor if it is open."""
    session = Session(project, as_json)
    change = session.act("change.approve", id=name, save=save)
    if change["state"] == "review" and not as_json:
        terminal.show_review(change)
    session.finish(change, ok=change["state"] != "review")


def _add_plain_command(action: str, description: str) -> None:
    @app.command(action, help=description)
    def command(name: Id, project: Folder = HERE, as_json: Json = False) -> None:
        session = Session(project, as_json)
        session.finish(session.act(f"change.{action}", id=name))


_add_plain_command("reject", "Drop a change that waits for review.")
_add_plain_command("cancel", "Stop a change that is being planned or rehearsed.")
_add_plain_command("undo", "Restore every byte that an applied change wrote.")
_add_plain_command("redo", "Apply an undone change again.")


@app.command()
def merge(
    name: Id,
    include: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Commit your uncommitted work in this file too.")
    ] = None,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Keep an applied change: commit it, and nothing else."""
    session = Session(project, as_json)
    files = [RES + Path(path.removeprefix(RES)).as_posix() for path in include or []]
    while True:
        try:
            return session.finish(session.act("change.merge", id=name, include=files))
        except UncommittedError as error:
            if not session.can_ask:
                raise
            terminal.show_error(error_object(error))
            typer.confirm("Include them in the commit?", abort=True)
            files += error.details["files"]


@app.command()
def rollback(
    name: Id,
    force: Annotated[bool, typer.Option("--force", help="Even if that brings new errors.")] = False,
    save: Save = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Take a change out again, keeping later edits."""
    session = Session(project, as_json)
    session.finish(session.act("change.rollback", id=name, force=force, save=save))


@intents.command("list")
def list_intents(limit: Limit = 50, project: Folder = HERE, as_json: Json = False) -> None:
    """List the intents, newest first."""
    session = Session(project, as_json)
    listed = session.client.call("change.list", limit=limit)
    rows = [
        f"{row['intent']}  {row['state']:<12}{row['statement'].splitlines()[0]}" for row in listed["changes"]
    ]
    session.print(listed, *rows or ["No intents yet."])


@app.command()
def log(limit: Limit = 50, project: Folder = HERE, as_json: Json = False) -> None:
    """Show the audit trail."""
    session = Session(project, as_json)
    listed = session.client.call("audit.list", limit=limit)
    form = "{at:.19}  {actor:<13}{action:<17}{change!s:<17}{outcome}"
    session.print(listed, *(form.format(**event) for event in listed["events"]))


@app.command()
def model(
    name: Annotated[str | None, typer.Argument(help='As litellm names it; "" for none.')] = None,
    base_url: Annotated[str, typer.Option(metavar="URL", help="For a local or self-hosted model.")] = "",
    key: Annotated[bool, typer.Option("--key", help="Ask for the key, and store it in the keyring.")] = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Show or choose the model, for all your projects."""
    session = Session(project, as_json)
    if name is None:
        chosen = session.client.call("settings.get")
    else:
        secret = typer.prompt("Key", hide_input=True, err=True) if key else None
        chosen = session.client.call("settings.set", model=name, base_url=base_url, key=secret)
    session.print(chosen, f"{chosen['model'] or 'No model is set up.'} {chosen['base_url']}".strip())


@app.command()
def doctor(project: Folder = HERE, as_json: Json = False) -> None:
    """Check the set-up."""
    from idpcs.interfaces.doctor import diagnose

    session = Session(project, as_json)
    checks = diagnose(session.workspace)
    rows = [f"{check.name:<8}{'ok' if check.ok else 'FAULT':<7}{check.detail}" for check in checks]
    session.print({"checks": list(map(dataclasses.asdict, checks))}, *rows)
    raise typer.Exit(not all(check.ok for check in checks))


@app.command()
def serve(project: Folder = HERE, as_json: Json = False) -> None:
    """Run the sidecar in the foreground. Other commands start it themselves."""
    from idpcs.interfaces.server import serve_project

    serve_project(Session(project, as_json).workspace)


@app.command()
def stop(project: Folder = HERE, as_json: Json = False) -> None:
    """Stop the project's sidecar."""
    session = Session(project, as_json)
    if client := Client.if_running(session.workspace):
        client.stop()
    session.print({"stopped": client is not None}, "Stopped." if client else "No sidecar is running.")


@app.command(hidden=True)
def connect(project: Folder = HERE, as_json: Json = True) -> None:
    """Start the sidecar if need be, and print its address for an add-on."""
    from idpcs.adapters.godot.addon import register_launcher

    register_launcher()
    session = Session(project, as_json)
    session.print(session.client.address)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(app(args=sys.argv[1:] or ["--help"], prog_name="idpcs", standalone_mode=False))
    except typer.Abort:
        sys.exit(1)
    except IdpcsError as error:
        failure = error
    except OSError as error:
        failure = InputError(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except typer.TyperException as error:
        failure = InputError(f"{error.format_message()} See `idpcs --help`.")
    if "--json" in sys.argv or sys.argv[1:2] == ["connect"]:
        print(json.dumps({"error": error_object(failure)}))
    else:
        terminal.show_error(error_object(failure))
    sys.exit(failure.exit_status)
