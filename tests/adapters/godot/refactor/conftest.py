import pytest

from idpcs.adapters.godot.refactor.draft import Draft
from idpcs.graph.project_graph import ProjectGraph
from idpcs.system.file_index import FileIndex
from idpcs.system.project import RES, Project


@pytest.fixture
def draft_of(tmp_path):
    """Writes a project from texts by name, and gives its draft."""

    def make(files):
        for name, content in ({"project.godot": "config_version=5\n"} | files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        project, versions = Project(tmp_path), FileIndex(tmp_path).scan()
        graph = ProjectGraph(project)
        graph.update(versions)
        return Draft(project, versions, {}, graph, lambda paths, _: pytest.fail(f"{paths} need the engine"))

    return make


@pytest.fixture
def edit_of(draft_of):
    """Runs an edit on such a project, and gives the texts that change. None is a file that goes."""

    def run(files, edit, operation, *more):
        draft = draft_of(files)
        return {
            path.removeprefix(RES): data and data.decode(errors="surrogateescape")
            for path, data in edit(draft, operation, *more).items()
            if data != draft.read(path)
        }

    return run
