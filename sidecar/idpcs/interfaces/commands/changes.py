"""Propose a change, and decide on it."""

import base64
from pathlib import Path
from typing import Annotated

import typer

from idpcs.interfaces import terminal
from idpcs.interfaces.client import View, error_object
from idpcs.interfaces.commands.choosing import headline, last_applied, newest, open_to, require_id, ways_on
from idpcs.interfaces.commands.options import (
    HERE,
    Folder,
    Id,
    IdOrLatest,
    IdToChoose,
    Json,
    NoInput,
    Relations,
    Save,
    Unsandboxed,
    Yes,
    read_relations,
)
from idpcs.interfaces.limits import LARGEST_MESSAGE
from idpcs.interfaces.session import Session
from idpcs.records.errors import IdpcsError, InputError, UncommittedError
from idpcs.records.stops import keeping_stopped
from idpcs.system.project import RES

_LARGEST_FILES = LARGEST_MESSAGE // 2
_PLAN_SUFFIXES = (".yaml", ".yml", ".json")
_WAITING = {
    "cancel": "Being worked on",
    "approve": "Waiting for review",
    "merge": "Applied, and not kept",
}

app = typer.Typer()


def _encoded(file: Path, most_bytes: int) -> str:
    with file.open("rb") as source:
        return base64.b64encode(source.read(most_bytes)).decode()


@app.command()
def do(
    text: Annotated[
        list[str] | None, typer.Argument(help="A direct command, or anything for the model.")
    ] = None,
    plan: Annotated[Path | None, typer.Option(metavar="FILE", help="A plan file, in place of text.")] = None,
    picture: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A PNG or JPEG to show the model.")
    ] = None,
    relation: Relations = None,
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
    if source["text"].lower().endswith(_PLAN_SUFFIXES) and Path(source["text"]).is_file():
        plan = Path(source["text"])
    if plan:
        # Enough for the sidecar to see that a file is past its limit.
        source = {"plan": _encoded(plan, _LARGEST_FILES), "plan_name": plan.name}
    if picture and (plan or sum(file.stat().st_size for file in picture) > _LARGEST_FILES):
        raise InputError("Pictures go with text, not with a plan, and together hold at most 8 MB.")
    pictures = [_encoded(file, _LARGEST_FILES) for file in picture or []]
    session = Session(project, as_json, no_input=no_input)
    change = session.client.call(
        "change.propose", **source, pictures=pictures, relations=read_relations(relation)
    )
    session.follow(change, yes=yes, unsandboxed=unsandboxed)


@app.command()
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
def show(
    name: IdOrLatest = None,
    full: Annotated[bool, typer.Option("--full", help="Print every line of every diff.")] = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Show a change: plan, diff and evidence."""
    session = Session(project, as_json)
    change = session.client.call("change.show", id=name or newest(session))
    if not as_json:
        session.show_review(change, full=full)
    session.finish(change)


@app.command()
def supersede(
    name: Id,
    no_input: NoInput = False,
    unsandboxed: Unsandboxed = None,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Rehearse a refused plan again, lifting the intents that it breaks."""
    session = Session(project, as_json, no_input=no_input)
    session.follow(session.client.call("change.supersede", id=name), yes=False, unsandboxed=unsandboxed)


@app.command()
def approve(
    name: IdToChoose = None,
    save: Save = False,
    weaken: Annotated[bool, typer.Option("--weaken", help="Approve too what it lifts or weakens.")] = False,
    confirm: Annotated[bool, typer.Option("--confirm", help="The second approval of an L5 change.")] = False,
    pin: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Keep this check in force, not those suggested.")
    ] = None,
    no_pin: Annotated[bool, typer.Option("--no-pin", help="Keep none of its checks in force.")] = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Apply a rehearsed change, through the editor if it is open."""
    if pin and no_pin:
        raise InputError("Give either --pin or --no-pin.")
    session = Session(project, as_json)
    change = session.approve(
        require_id(session, name, "approve"),
        save=save,
        weaken=weaken,
        confirm=confirm,
        pin=[] if no_pin else pin or None,
    )
    if change["state"] == "review" and not as_json:
        session.show_review(change)
    session.finish(change, ok=change["state"] != "review")


def _add_plain_command(action: str, description: str) -> None:
    @app.command(action, help=description)
    def command(name: IdToChoose = None, project: Folder = HERE, as_json: Json = False) -> None:
        session = Session(project, as_json)
        name = require_id(session, name, action)
        with ways_on(action, name):
            session.finish(session.act(f"change.{action}", id=name))


_add_plain_command("reject", "Drop a change that waits for review.")
_add_plain_command("cancel", "Stop a change that is being planned or rehearsed.")
_add_plain_command("redo", "Apply an undone change again.")


@app.command()
def undo(name: IdOrLatest = None, project: Folder = HERE, as_json: Json = False) -> None:
    """Restore every byte that an applied change wrote."""
    session = Session(project, as_json)
    name = name or last_applied(session)
    with ways_on("undo", name):
        change = session.act("change.undo", id=name)
    if not as_json:
        terminal.say(headline(change), "bold")
    session.finish(change)


@app.command("keep", hidden=True)  # The dock's word for it.
@app.command()
def merge(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="ID...", help="Changes' ids, or their intents'.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every change that is applied and not kept.")] = False,
    include: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Commit your uncommitted work in this file too.")
    ] = None,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Keep applied changes: commit each, and nothing else."""
    if every and names:
        raise InputError("Give either ids or --all.")
    session = Session(project, as_json)
    files = [RES + Path(path.removeprefix(RES)).as_posix() for path in include or []]
    if every:
        changes = open_to(session, "merge")
    elif names and len(names) > 1:
        changes = [session.client.call("change.show", id=name) for name in names]
    else:
        session.finish(_kept(session, require_id(session, names[0] if names else None, "merge"), files))
        return
    kept: list[View] = []
    changes.sort(key=lambda change: change["applied_at"] or "")
    for change in changes:
        try:
            kept.append(_kept(session, change["change"], files))
        except IdpcsError as error:
            order = [each["change"] for each in changes]
            raise keeping_stopped(error, order, change["change"], change["statement"]) from error
        if not as_json:
            terminal.show_state(kept[-1])
    session.print({"changes": kept}, *([] if kept else ["No change is waiting to be kept."]))


def _kept(session: Session, name: str, files: list[str]) -> View:
    earlier: list[str] = []
    while True:
        try:
            with ways_on("merge", name):
                return session.act("change.merge", id=name, include=files, earlier=earlier)
        except UncommittedError as error:
            if not session.can_ask:
                raise
            terminal.show_error(error_object(error))
            if earlier := error.details.get("earlier", []):
                typer.confirm("Keep the earlier changes first, each as its own commit?", abort=True)
            else:
                typer.confirm("Include them in the commit?", abort=True)
                files = files + error.details["files"]


@app.command()
def rollback(
    name: IdToChoose = None,
    force: Annotated[bool, typer.Option("--force", help="Even if that brings new errors.")] = False,
    save: Save = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Take a change out again, keeping later edits."""
    session = Session(project, as_json)
    name = require_id(session, name, "rollback")
    with ways_on("rollback", name):
        session.finish(session.act("change.rollback", id=name, force=force, save=save))


@app.command()
def status(project: Folder = HERE, as_json: Json = False) -> None:
    """List the changes that wait to be approved or kept."""
    session = Session(project, as_json)
    rows, lines = open_to(session, *_WAITING), []
    for action, heading in _WAITING.items():
        if listed := [f"  {row['change']}  {headline(row)}" for row in rows if action in row["actions"]]:
            lines += [f"{heading} (idpcs {action} ID)", *listed]
    session.print({"changes": rows}, *lines or ["Nothing waits. `idpcs intent list` shows the history."])
