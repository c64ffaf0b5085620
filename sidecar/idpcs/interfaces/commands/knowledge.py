"""Ask about the project."""

import json
from pathlib import Path
from typing import Annotated

import typer

from idpcs.interfaces import graph_text
from idpcs.interfaces.commands.options import HERE, Folder, Json, Limit
from idpcs.interfaces.session import Session
from idpcs.records.errors import InputError
from idpcs.system.project import RES

app = typer.Typer()


@app.command()
def where(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words, in any form, or a name.")],
    limit: Limit = 20,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Search names, comments, strings and documents, best first."""
    session = Session(project, as_json)
    found = session.client.call("graph.where", text=" ".join(text), limit=limit)
    session.print(found)
    if not as_json:
        graph_text.show_hits(found["results"])
        graph_text.show_unread(found)


@app.command()
def impact(
    target: Annotated[str, typer.Argument(help="A file, a folder, a name, Owner.member or Parent/Node.")],
    depth: Annotated[int | None, typer.Option(min=1, help="Follow chains only this far.")] = None,
    limit: Limit = 200,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Show what may break if something changes, and why."""
    session = Session(project, as_json)
    found = session.client.call("graph.impact", target=in_project(target, session), limit=limit, depth=depth)
    session.print(found)
    if not as_json:
        graph_text.show_impact(found)
        graph_text.show_unread(found)


@app.command()
def health(
    as_sarif: Annotated[bool, typer.Option("--sarif", help="Print SARIF 2.1.0, for CI.")] = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """List broken references, missing handlers, orphans and cycles. Only errors give exit status 1."""
    if as_sarif and as_json:
        raise InputError("Choose either --sarif or --json.")
    session = Session(project, as_json)
    found = session.client.call("graph.health")
    session.print(found)
    if as_sarif:
        from idpcs.adapters.git.command import repositories_around
        from idpcs.graph.queries.sarif import sarif

        root = session.workspace.project.root
        top = next(iter(repositories_around(root)), root)
        print(json.dumps(sarif(found["findings"], root, top), indent=2))
    elif not as_json:
        graph_text.show_health(found)
        graph_text.show_unread(found)
    if any(finding["severity"] == "error" for finding in found["findings"]):
        raise typer.Exit(1)


@app.command()
def graph(
    around: Annotated[str | None, typer.Argument(help="Only what is near this file or element.")] = None,
    depth: Annotated[int, typer.Option(min=1, help="How many edges away counts as near.")] = 1,
    as_mermaid: Annotated[bool, typer.Option("--mermaid", help="Print Mermaid, as by default.")] = False,
    project: Folder = HERE,
    as_json: Json = False,
) -> None:
    """Print the graph as a Mermaid diagram, or with --json in networkx's node-link form."""
    session = Session(project, as_json)
    form = "json" if as_json and not as_mermaid else "mermaid"
    centre = around and in_project(around, session)
    found = session.client.call("graph.export", format=form, around=centre, depth=depth)
    print(json.dumps(found) if as_json else found["mermaid"])


def in_project(target: str, session: Session) -> str:
    """A file's path as the shell completes it starts at the current folder."""
    root = session.workspace.project.root
    try:
        file = Path(target).resolve()
        return RES + file.relative_to(root).as_posix() if file.is_file() else target
    except (OSError, ValueError):
        return target
