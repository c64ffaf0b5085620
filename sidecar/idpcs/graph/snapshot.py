"""The facts of all files, joined into a graph. A snapshot never changes, so any thread may read it."""

from collections.abc import Iterator

import networkx as nx

from idpcs.graph.facts import Facts, Link, LinkKind
from idpcs.graph.readers import subject_of
from idpcs.system.project import PROJECT_FILE


class Snapshot:
    """An edge leads from a file to one that it needs. Its key is a LinkKind, and it has a `line`."""

    def __init__(self, files: set[str], facts: dict[str, Facts]) -> None:
        self.files = files
        self.facts = dict(sorted(facts.items()))
        self.settings = facts.get(PROJECT_FILE, Facts())
        self.classes: dict[str, str] = {}
        self._uids: dict[str, str] = {}
        # A .uid file that its script left behind must not take the uid from a file that exists.
        for path in sorted(self.facts, key=lambda each: subject_of(each) not in files):
            if uid := facts[path].uid:
                self._uids.setdefault(uid, subject_of(path))
            if (script := facts[path].outlines.get(path)) and script.class_name:
                self.classes.setdefault(script.class_name, path)
        self.autoloads = {name: self.target(link) for name, link in self.settings.autoloads.items()}

        self.graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        for path, known in self.facts.items():
            source = subject_of(path)
            for target, kind, line in self._edges(known):
                if target != source and not self.graph.has_edge(source, target, kind):
                    self.graph.add_edge(source, target, kind, line=line)

    def target(self, link: Link) -> str:
        """The file that a link means, which may not exist. A uid that no file has stands for itself."""
        by_uid = self._uids.get(link.uid or "")
        if by_uid and by_uid in self.files:
            return by_uid
        return link.path or by_uid or link.uid or ""

    def _edges(self, facts: Facts) -> Iterator[tuple[str, LinkKind, int]]:
        for link in facts.links:
            target = self.target(link)
            if target in self.files or not link.is_guess:
                yield target, link.kind, link.line
        for name in sorted(facts.names.keys() & self.classes.keys()):
            yield self.classes[name], LinkKind.USES_CLASS, facts.names[name]
        for name in sorted(facts.names.keys() & self.autoloads.keys()):
            yield self.autoloads[name], LinkKind.USES_AUTOLOAD, facts.names[name]
            yield PROJECT_FILE, LinkKind.USES_AUTOLOAD, facts.names[name]
