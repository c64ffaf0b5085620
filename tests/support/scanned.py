"""A project's graph as the sidecar has it, with no sidecar."""

from idpcs.graph.project_graph import ProjectGraph
from idpcs.system.file_index import FileIndex
from idpcs.system.project import Project
from idpcs.workflow.outside_facts import OutsideFacts
from tests.support.user import ROOT

TOWER = ROOT / "tests" / "fixtures" / "tower"


class Scanned:
    def __init__(self, folder, read_binaries=None):
        self.project = Project(folder)
        self.graph = ProjectGraph(self.project, read_binaries)
        self._outside = OutsideFacts(self.project, self.graph)
        self.scan()

    def scan(self):
        versions = FileIndex(self.project.root).scan()
        self.graph.update(versions)
        self._outside.update(versions)

    def write(self, files):
        """Texts by name. None deletes."""
        for name, text in files.items():
            file = self.project.root / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink() if text is None else file.write_bytes(text.encode())
        self.scan()

    def read(self, name):
        return (self.project.root / name).read_bytes().decode()
