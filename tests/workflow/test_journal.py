import pytest

from idpcs.ledger.snapshots import Snapshots
from idpcs.system.project import Project
from idpcs.workflow import journal as journal_module
from idpcs.workflow.journal import Journal

BEFORE = {"res://a.gd": b"old a", "res://gone.gd": b"old", "res://new/b.gd": None, "res://c.gd": b"old c"}
AFTER = {"res://a.gd": b"new a", "res://gone.gd": None, "res://new/b.gd": b"new b", "res://c.gd": b"new c"}


class Crash(BaseException):
    pass


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "project")
    project.root.mkdir()
    for path, data in BEFORE.items():
        if data:
            project.file(path).write_bytes(data)
    return project


def journal_of(project):
    return Journal(project, Snapshots(project.root.with_name("snapshots")), project.root.with_name("journal"))


def contents(project):
    return {path: project.read(path) for path in BEFORE}


def crash(*_):
    raise Crash


def crash_while_writing(project, monkeypatch, writes):
    real, left = journal_module.replace_file, iter(range(writes))
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(
            journal_module,
            "replace_file",
            lambda *a, **k: crash() if next(left, None) is None else real(*a, **k),
        )
        journal_of(project).write("CHG", "applied", BEFORE, AFTER, commit=crash)


@pytest.mark.parametrize("writes", range(5))
def test_a_crash_at_any_write_is_taken_back(project, monkeypatch, writes):
    crash_while_writing(project, monkeypatch, writes)
    journal_of(project).recover(lambda _: "review")
    assert contents(project) == BEFORE
    assert not project.file("res://new").exists()


def test_a_crash_after_the_change_was_stored_keeps_it(project, monkeypatch):
    crash_while_writing(project, monkeypatch, 99)
    journal_of(project).recover(lambda _: "applied")
    assert contents(project) == AFTER


def test_recovery_leaves_what_the_user_wrote_since(project, monkeypatch):
    crash_while_writing(project, monkeypatch, 99)
    project.file("res://a.gd").write_bytes(b"mine")
    journal_of(project).recover(lambda _: "review")
    assert contents(project) == BEFORE | {"res://a.gd": b"mine"}
