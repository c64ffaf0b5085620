import errno
import shutil

import pytest
from watchdog.observers.inotify_c import InotifyFD

from idpcs.system.watcher import ObserverWatch, Watcher


@pytest.fixture
def root(tmp_path):
    for folder in ("game/ui", "game/.godot", "game/.git", "outside"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "game/ui/hud.gd").write_bytes(b"old")
    return tmp_path / "game"


@pytest.fixture
def watch(root):
    watchers = []

    def start(*kind):
        watchers.append(Watcher(root, root.parent / "scratch", *kind))
        assert watchers[-1].take(surely_all=True) is None
        return watchers[-1]

    yield start
    for watcher in watchers:
        watcher.close()


def settled(watcher):
    """A change of folders names every file, and may do so again for the watches that it ends."""
    assert watcher.take(surely_all=True) is None
    assert any(watcher.take(surely_all=True) is not None for _ in range(3))


def test_every_save_is_known_at_once_and_nothing_else(root, watch):
    watcher = watch()
    for number in range(200):
        (root / f"ui/面板 {number}.gd").write_bytes(b"new")
        assert watcher.take(surely_all=True) == {f"res://ui/面板 {number}.gd"}
    for noise in (".godot/cache", ".git/index", "ui/.hud.gd.swp"):
        (root / noise).write_bytes(b"noise")
    (root / "ui/hud.gd").read_bytes()
    assert watcher.take(surely_all=True) == set()


def test_saving_by_renaming_and_moving_to_the_trash(root, watch):
    watcher = watch()
    (root / "ui/hud.tmp").write_bytes(b"new")
    (root / "ui/hud.tmp").replace(root / "ui/hud.gd")
    assert watcher.take(surely_all=True) == {"res://ui/hud.tmp", "res://ui/hud.gd"}
    (root / "ui/hud.gd").replace(root.parent / "outside/hud.gd")
    assert watcher.take(surely_all=True) == {"res://ui/hud.gd"}


def test_new_and_moved_folders_are_watched_under_their_new_names(root, watch):
    watcher = watch()
    (root / "ui/deep/deeper").mkdir(parents=True)
    (root / "ui").rename(root / "menus")
    settled(watcher)
    (root / "menus/deep/deeper/a.gd").touch()
    assert watcher.take(surely_all=True) == {"res://menus/deep/deeper/a.gd"}


def test_links_are_followed_but_not_in_circles(root, watch):
    watcher = watch()
    outside = root.parent / "outside"
    (root.parent / "lone.gd").touch()
    (root / "lone.gd").symlink_to(root.parent / "lone.gd")
    (root / "shared").symlink_to(outside)
    (outside / "back").symlink_to(root)
    settled(watcher)
    (outside / "a.gd").touch()
    assert watcher.take(surely_all=True) == {"res://shared/a.gd", "res://lone.gd"}
    (root / "shared").unlink()
    assert watcher.take(surely_all=True) is None


def test_it_recovers_when_the_project_or_its_scratch_folder_is_replaced(root, watch):
    watcher = watch()
    for folder in (root, root.parent / "scratch"):
        shutil.rmtree(folder)
        watcher.take(surely_all=True)
        root.mkdir(exist_ok=True)
        assert any(watcher.take(surely_all=True) is not None for _ in range(4))
        (root / "a.gd").write_bytes(b"new")
        assert watcher.take(surely_all=True) == {"res://a.gd"}


def test_at_the_limit_of_watches_it_gives_all_back_and_names_every_file(root, watch, monkeypatch):
    watcher = watch()
    add = InotifyFD.add_callback

    def add_few(inotify, path, *rest):
        if path.endswith(b"one too many"):
            raise OSError(errno.ENOSPC, "inotify watch limit reached")
        return add(inotify, path, *rest)

    monkeypatch.setattr(InotifyFD, "add_callback", add_few)
    (root / "ui/one too many").mkdir()
    assert [watcher.take(surely_all=each) for each in (True, True, False)] == [None] * 3
    watcher.wait(poll_seconds=0)
    assert not InotifyFD.get_instance()._watch_for_wd


def test_the_portable_watch_reports_saves_but_vouches_for_nothing(root, watch):
    watcher = watch(ObserverWatch)
    (root / ".godot/cache").write_bytes(b"noise")
    (root / "ui/hud.gd").write_bytes(b"new")
    watcher.wait(poll_seconds=60)
    assert watcher.take(surely_all=False) == {"res://ui/hud.gd"}
    assert watcher.take(surely_all=True) is None
