"""Phrases that messages share."""

from collections.abc import Iterable


def listed(names: Iterable[str], most: int = 5) -> str:
    """Such as "a, b and 3 more"."""
    names = list(names)
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0]
