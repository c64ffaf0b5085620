"""Plays the game on the stage."""

from idpcs.workflow.parts import Parts


class Playing:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def close(self) -> None:
        pass
