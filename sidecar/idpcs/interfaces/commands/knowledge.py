"""Ask about the project."""

import typer

app = typer.Typer()
