"""One window and one scripted sidecar for all tests of the dock's views."""

import pytest

from tests.support.dock import scripted_window
from tests.support.scripted_sidecar import USUAL_ANSWERS


@pytest.fixture(scope="package")
def window(tmp_path_factory):
    with scripted_window(tmp_path_factory.mktemp("dock")) as both:
        yield both


@pytest.fixture
def sidecar(window):
    window[1].requests.clear()
    window[1].answers = dict(USUAL_ANSWERS)
    return window[1]


@pytest.fixture
def editor(window):
    editor = window[0]
    editor.run("""
        dock.session.change = {}
        dock.session.refusal = {}
        dock.session.dismiss_queued()
        dock.session.opened.emit()
        remote.find_control(dock, "IntentText").text = ""
        EditorInterface.get_selection().clear()
        tree.root.gui_release_focus()
    """)
    earlier = len(editor.problems())
    yield editor
    assert editor.problems()[earlier:] == []
