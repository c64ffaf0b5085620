"""What is known of an expression's value without running it."""

from enum import Enum, auto
from typing import NamedTuple

from idpcs.graph.resolve.classes import Member, ScriptClass
from idpcs.graph.resolve.nodes import Place

Arity = tuple[int, int | None]
"""The fewest and the most arguments. None is any number."""


class Form(Enum):
    OBJECT = auto()
    CLASS = auto()
    SCENE = auto()
    ARRAY = auto()
    DICTIONARY = auto()
    FUNCTION = auto()
    """One of the project's."""
    METHOD = auto()
    """One of the engine's, on the value in `inner`."""
    SIGNAL = auto()


class Type(NamedTuple):
    script: ScriptClass | None
    native: str | None
    """None where more is there than can be read, as with a C# script."""


class Value(NamedTuple):
    form: Form
    types: tuple[Type, ...] = ()
    """One for each scene that the script is used in, where they differ."""
    places: tuple[Place, ...] = ()
    is_exact: bool = False
    """False where it may be of a derived class, or another node."""
    name: str = ""
    inner: "Value | None" = None
    member: Member | None = None
    arity: Arity | None = None
    returns: str = ""


def accepts(arity: Arity, count: int) -> bool:
    return arity[0] <= count and (arity[1] is None or count <= arity[1])


def in_words(arity: Arity) -> str:
    fewest, most = arity
    number = f"at least {fewest}" if most is None else str(most) if most == fewest else f"{fewest} to {most}"
    return f"{number} argument{'' if (most or fewest) == 1 else 's'}"
