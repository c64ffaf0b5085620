"""How a command fails to name one thing."""

from collections.abc import Callable, Iterable, Sequence

from idpcs.planner.direct.grammar import Command
from idpcs.planner.nearest import did_you_mean, nearest
from idpcs.records.errors import InputError

MOST_CANDIDATES = 12

Rewrite = Callable[[str], Command]
"""Gives the command with another name in place of the one being looked up."""


class MayBeProseError(InputError):
    """The text has a command's form, but reads as ordinary words: `add shadows to Player`."""


def ambiguous(message: str, commands: Sequence[Command]) -> InputError:
    shown = [str(command) for command in commands[:MOST_CANDIDATES]]
    more = f" These are the first {len(shown)} of {len(commands)}." if len(commands) > len(shown) else ""
    return InputError(f"{message} Say which one you mean.{more}", candidates=shown)


def unknown(message: str, name: str, known: Iterable[str], rewrite: Rewrite) -> InputError:
    close = nearest(name, known)
    candidates = [str(rewrite(other)) for other in close]
    return error_for(name, rewrite(name))(message + did_you_mean(name, close), candidates=candidates)


def error_for(name: str, command: Command) -> type[InputError]:
    """A plain word may be prose. A capital, or a dot in the command, shows that a name was meant."""
    is_plain = name.replace("-", "").isalpha() and name == name.lower()
    return MayBeProseError if is_plain and "." not in command.subject + command.target else InputError
