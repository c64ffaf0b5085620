"""What clients can call. Importing a subject's module puts its methods in the table."""

from idpcs.interfaces.methods import changes, intents, knowledge, playing, setup
from idpcs.interfaces.methods.table import METHODS, Caller

__all__ = ["METHODS", "Caller", "changes", "intents", "knowledge", "playing", "setup"]
