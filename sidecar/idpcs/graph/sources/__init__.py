"""Readers of the files that are neither GDScript nor Godot's text resources."""

from collections.abc import Callable

from idpcs.graph.facts import Facts


def other_reader_for(path: str) -> Callable[[bytes, str], Facts] | None:
    return None
