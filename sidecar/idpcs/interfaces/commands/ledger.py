"""The ledger of intents, and the audit trail."""

import typer

from idpcs.interfaces.commands.changes import revise, show
from idpcs.interfaces.commands.options import HERE, Folder, Json, Limit
from idpcs.interfaces.session import Session

app = typer.Typer()
intents = typer.Typer(help="The ledger of intents.", rich_markup_mode=None)
app.add_typer(intents, name="intent")
intents.command()(show)
intents.command()(revise)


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
