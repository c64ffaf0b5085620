"""Answers questions about the project, and keeps the graph current."""

from idpcs.workflow.parts import Parts


class Knowledge:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def close(self) -> None:
        pass
