"""Play the game."""

import typer

app = typer.Typer()
