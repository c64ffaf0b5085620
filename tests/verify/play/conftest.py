import pytest

from tests.support.venues import ARCADE, venue_of


@pytest.fixture
def arcade(tmp_path):
    with venue_of(ARCADE, tmp_path) as venue:
        yield venue
