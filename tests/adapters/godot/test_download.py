import os
import platform

import pytest

from idpcs.adapters.godot.download import RELEASE, download_godot, downloaded_godot
from idpcs.records.errors import SetupError
from tests.scripts.release_server import LINUX, PROGRAM, SUMS, serve_release


@pytest.fixture
def release(tmp_path, monkeypatch):
    yield from serve_release(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("system", "machine", "flavour", "program"),
    [
        ("Linux", "x86_64", "linux.x86_64", f"Godot_v{RELEASE}_linux.x86_64"),
        ("Linux", "aarch64", "linux.arm64", f"Godot_v{RELEASE}_linux.arm64"),
        ("Darwin", "arm64", "macos.universal", "Godot.app/Contents/MacOS/Godot"),
        ("Windows", "AMD64", "win64.exe", f"Godot_v{RELEASE}_win64.exe"),
    ],
)
def test_a_good_download_is_unpacked_and_found_again(release, monkeypatch, system, machine, flavour, program):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    release.publish(f"Godot_v{RELEASE}_{flavour}.zip", program)
    assert downloaded_godot() is None
    godot = download_godot(release.url)
    assert godot == release.engines / f"godot-{RELEASE}" / program
    assert godot.read_bytes() == PROGRAM
    assert os.access(godot, os.X_OK)
    release.files.clear()
    assert downloaded_godot() == download_godot(release.url) == godot


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda release: release.files.update({f"{LINUX}.zip": b"other"}), "does not match its checksum"),
        (lambda release: release.truncated.add(f"{LINUX}.zip"), "cut short"),
        (lambda release: release.files.pop(f"{LINUX}.zip"), r"\.zip: HTTP Error 404"),
        (lambda release: release.files.pop(SUMS), r"\.txt: HTTP Error 404"),
        (lambda release: release.files.update({SUMS: b"<html>\n\n\xff"}), "has no checksum"),
        (lambda release: release.publish(f"{LINUX}.zip", "README"), "Could not unpack"),
    ],
)
def test_a_bad_download_is_named_and_leaves_nothing(release, spoil, cause):
    spoil(release)
    with pytest.raises(SetupError, match=cause):
        download_godot(release.url)
    assert list(release.engines.iterdir()) == []
    assert downloaded_godot() is None


def test_a_machine_with_no_official_build_is_named(release, monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "s390x")
    assert downloaded_godot() is None
    with pytest.raises(SetupError, match="Linux on s390x"):
        download_godot(release.url)
