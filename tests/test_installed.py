"""The product as a user installs it, with no checkout behind it."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.user import ROOT

pytestmark = [pytest.mark.heavy, pytest.mark.timeout(900)]


def output(*command, **options):
    return subprocess.check_output(command, encoding="utf-8", **options).strip()


@pytest.fixture
def repository(tmp_path):
    """The checkout's files as they are now, committed in a repository of their own."""
    folder = tmp_path / "source"
    for name in output("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "All"]):
        output("git", *command, cwd=folder)
    return folder


def wheel(repository):
    output("uv", "build", "-q", "--out-dir", repository.with_name("dist"), cwd=repository)
    return next(repository.with_name("dist").glob("*.whl")).as_uri()


def git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source_of", [wheel, git_url])
def test_the_installed_product_runs_the_main_job(demo_user, repository, tmp_path, source_of):
    user, source = demo_user, source_of(repository)
    output("uv", "venv", "-q", tmp_path / "venv")
    output("uv", "pip", "install", "-q", "--python", tmp_path / "venv", source)
    shutil.rmtree(repository)
    user.command = [tmp_path / "venv" / "bin" / "idpcs"]

    user.run("init")
    addon = Path("addons", "idpcs")
    names = [
        {file.relative_to(top) for file in top.rglob("*")}
        for top in (user.project / addon, ROOT / "godot_addon" / addon)
    ]
    assert names[0] - names[1] == {Path("sidecar.cfg")}
    assert names[1] <= names[0]
    assert f'source="{source}' in user.read("addons/idpcs/sidecar.cfg")

    user.commit_all()
    original = user.files()
    change = user.run("do", "set Player.speed to 9")
    assert (change["verdict"], change["evidence"]["sandboxed"]) == ("accept", True)
    assert not [process for process in user.processes() if str(ROOT / "godot_addon") in process]
    user.run("approve", change["change"])
    user.run("undo", change["change"])
    assert user.files() == original
    user.run("redo", change["change"])
    user.run("merge", change["change"])
    assert "speed = 9.0" in user.git("show", "HEAD:player/player.tscn")
