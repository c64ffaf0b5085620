"""Keeps the intents in force."""

from idpcs.workflow.parts import Parts


class Enforcement:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def close(self) -> None:
        pass
