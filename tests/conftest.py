import pytest

from tests.support.user import DEMO, YARD, User


@pytest.fixture
def new_user(tmp_path):
    """Makes users, each with a fresh copy of a project, and stops their sidecars afterwards."""
    users = []

    def make(source=YARD):
        users.append(User(tmp_path / f"user{len(users)}", source))
        return users[-1]

    yield make
    for user in users:
        user.stop()


@pytest.fixture
def demo_user(new_user):
    return new_user(DEMO)


@pytest.fixture(scope="session")
def _lasting_user(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("lasting"))
    yield user, user.files()
    user.stop()


@pytest.fixture
def user(_lasting_user):
    """The small project as new. Its sidecar and stage stay warm between tests, as they do for a person."""
    user, files = _lasting_user
    user.restore(files)
    user.settings()
    return user
