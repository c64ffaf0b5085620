from pathlib import Path

import pytest

from idpcs.interfaces.client import Client
from tests.support.user import User

ARENA = Path(__file__).parent / "arena"
"""A small project with what makes names hard: instances, overrides, namesakes and an add-on."""
KEY = "made-up-0123456789abcdef"


class Dock:
    """Talks to a real sidecar as the dock does."""

    def __init__(self, user):
        self.user = user
        self.call = Client(user.run("connect")).call

    def start(self, text, scene=None, nodes=()):
        return self.call("change.propose", text=text, selection={"scene": scene, "nodes": nodes})["change"]

    def do(self, text, scene=None, nodes=()):
        return self.call("change.wait", id=self.start(text, scene, nodes))

    def revise(self, change, comment):
        revision = self.call("change.revise", id=change["change"], comment=comment)
        return self.call("change.wait", id=revision["change"])

    def use(self, provider, **settings):
        self.user.settings(model=provider.settings(**settings).model_dump())


@pytest.fixture(scope="session")
def _lasting_dock(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("planner"), ARENA)
    user.env["OPENAI_API_KEY"] = KEY
    yield Dock(user)
    user.stop()


@pytest.fixture
def dock(_lasting_dock):
    """With no model. Planning never writes to the project, which every test thus checks."""
    user = _lasting_dock.user
    user.settings()
    before = user.files()
    yield _lasting_dock
    assert user.files() == before


@pytest.fixture
def add_files(dock):
    """Adds files to the project for one test."""
    before = dock.user.files()
    yield lambda files: [dock.user.write(name, text) for name, text in files.items()]
    dock.user.restore(before)
