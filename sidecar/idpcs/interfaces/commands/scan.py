"""Read the project."""

import gc

import typer

from idpcs.interfaces.commands.options import HERE, Folder, Json
from idpcs.interfaces.session import Session

app = typer.Typer()


@app.command()
def scan(project: Folder = HERE, as_json: Json = False) -> None:
    """Read what has changed in the project, and count what it holds."""
    from idpcs.workflow import scanning

    gc.disable()  # A scan makes many objects and no garbage, and the process ends with it.
    session = Session(project, as_json)
    found = scanning.scan(session.workspace)
    session.print(
        found,
        "{files:,} files, {read:,} read anew, {file_references:,} references to files.".format(**found),
        *(f"{count:>8,}  {kind.replace('_', ' ')}" for kind, count in found["elements"].items()),
        *(problem["message"] for problem in found["problems"]),
    )
    gc.freeze()
    raise typer.Exit(bool(found["problems"]))
