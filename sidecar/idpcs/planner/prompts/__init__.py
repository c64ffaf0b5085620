"""The words that a model is given, one text file each."""

from importlib.resources import files


def prompt(name: str) -> str:
    return (files(__name__) / f"{name}.md").read_text(encoding="utf-8").strip()
