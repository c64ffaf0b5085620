import pytest

from idpcs.graph.project_graph import ProjectGraph
from idpcs.system.file_index import FileIndex
from idpcs.system.project import Project
from idpcs.verify.state import State


@pytest.fixture
def sides(tmp_path):
    """Makes the two sides of a change from the texts of a project's files and of those that change."""

    def make(files, change=None):
        for name, text in ({"project.godot": "config_version=5\n"} | files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        project, versions = Project(tmp_path), FileIndex(tmp_path).scan()
        graph = ProjectGraph(project)
        graph.update(versions)
        overlay = {
            f"res://{name}": text if text is None else text.encode() for name, text in (change or {}).items()
        }
        return State(project, versions, {}, graph), State(project, versions, overlay, graph), set(overlay)

    return make
