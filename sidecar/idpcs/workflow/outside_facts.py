"""Gives the graph what a scan leaves out: git's history, the ledger, and what joins several files."""

import contextlib
from collections.abc import Callable

from idpcs.adapters.git.history import History
from idpcs.graph.facts import Facts
from idpcs.graph.model import Kind
from idpcs.graph.project_graph import ProjectGraph
from idpcs.graph.sources import joined
from idpcs.system.file_index import Versions
from idpcs.system.project import RES, Project
from idpcs.workflow.ledger_facts import ledger_facts, ledger_state


class OutsideFacts:
    def __init__(self, project: Project, graph: ProjectGraph) -> None:
        self._project = project
        self._graph = graph
        self._history = History(project)
        self._states: dict[str, object] = {}
        self._versions: Versions | None = None

    def update(self, versions: Versions) -> None:
        """Reads only the sources that have changed."""
        self._put("git", self._history.state(), self._history.facts)
        self._put("ledger", ledger_state(self._project), lambda: ledger_facts(self._project))
        if versions is self._versions:
            return
        graph = self._graph
        files = graph.files()
        self._put("systems", files, lambda: joined.systems(files))
        models = {path: facts for path in files if (facts := graph.facts(path)) and facts.kind is Kind.MODEL}
        materials = [part for facts in models.values() for part in facts.parts if part.kind is Kind.MATERIAL]
        imports = [versions.get(f"{path}.import") for path in models]
        self._put(
            "materials", (materials, imports), lambda: joined.extracted_materials(materials, self._read)
        )
        catalogues = joined.loose_catalogues(files)
        state = [(path, versions.get(path)) for path in catalogues]
        self._put("messages", state, lambda: joined.loose_messages(catalogues, self._read))
        documents = [path for path in sorted(versions) if path.endswith(".md")]
        classes = graph.global_classes()
        self._put(
            "documents",
            ([(path, versions[path]) for path in documents], files, classes),
            lambda: joined.documents(documents, files, classes.get, self._read),
        )
        self._versions = versions

    def _put(self, name: str, state: object, read: Callable[[], Facts]) -> None:
        if name not in self._states or self._states[name] != state:
            self._graph.set_outside(name, read())
            self._states[name] = state

    def _read(self, path: str) -> bytes:
        with contextlib.suppress(OSError):
            return (self._project.root / path.removeprefix(RES)).read_bytes()
        return b""
