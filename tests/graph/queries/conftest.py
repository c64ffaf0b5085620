import shutil

import pytest

from tests.support.scanned import TOWER, Scanned


@pytest.fixture
def tower(tmp_path):
    return Scanned(shutil.copytree(TOWER, tmp_path / "tower"))
