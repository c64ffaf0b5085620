"""A project to play in this process, with the real engine and its sandbox."""

import shutil
from contextlib import contextmanager

import pytest

from idpcs.adapters.godot.engine import find_engine
from idpcs.operations.scenario import Scenario
from idpcs.system.cancel import Cancellation
from idpcs.system.project import Project
from idpcs.system.workspace import Workspace
from idpcs.system.yaml_files import load_record
from idpcs.verify.play.venue import StageCopy
from tests.support.user import ROOT

ARCADE = ROOT / "tests" / "fixtures" / "arcade"
"""A 2D game seen from above that needs no import."""


@contextmanager
def venue_of(source, folder):
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("CONFIG", "DATA", "CACHE"):
            patch.setenv(f"XDG_{kind}_HOME", str(folder / kind.lower()))
        workspace = Workspace(Project(source))
        workspace.claim()
        shutil.copytree(source, folder / "stage" / "project")
        yield StageCopy(folder / "stage", Cancellation(), find_engine(workspace))


def scenario(text):
    return load_record(Scenario, text.encode(), "test.yaml")


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")
