"""A user with folders of their own, a project, and the real command line."""

import difflib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
YARD = ROOT / "tests" / "fixtures" / "yard"
"""A small project as Godot 4.1 saved it."""
DEMO = ROOT / "demo_project"
# Godot takes seconds to list its classes, so the users share the list.
_ENGINE_CLASSES = ROOT / "test-output" / "engines"


class User:
    def __init__(self, folder, source=YARD):
        self.folder = folder
        self.project = folder / "my game 遊戲"
        shutil.copytree(source, self.project, ignore=shutil.ignore_patterns(".godot"))
        self.command = [sys.executable, "-m", "idpcs"]
        self.env = os.environ | {
            "XDG_CONFIG_HOME": str(folder / "config"),
            "XDG_DATA_HOME": str(folder / "data"),
            "XDG_CACHE_HOME": str(folder / "cache"),
            "BLENDER_USER_RESOURCES": str(folder / "blender"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        self.settings()
        _ENGINE_CLASSES.mkdir(parents=True, exist_ok=True)
        (folder / "cache" / "idpcs").mkdir(parents=True, exist_ok=True)
        (folder / "cache" / "idpcs" / "engines").symlink_to(_ENGINE_CLASSES)

    def settings(self, **settings):
        """Replaces the user's settings.yaml."""
        file = self.folder / "config" / "idpcs" / "settings.yaml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"idle_seconds": 60} | settings), encoding="utf-8")

    def shell(self, *arguments):
        """Runs `idpcs`, and returns the finished process."""
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            cwd=self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )

    def run(self, *arguments, status=0):
        """Runs `idpcs … --json`, checks the exit status, and returns what it printed."""
        done = self.shell(*arguments, "--json")
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    def plan(self, *operations, yes=False, status=0, intent="Try something"):
        file = self.folder / "plan.json"
        file.write_text(json.dumps({"intent": intent, "operations": operations}), encoding="utf-8")
        return self.run("do", "--plan", file, *(["--yes"] if yes else []), status=status)

    def files(self):
        """Every file and folder of the project, but for the engine's and git's own."""
        tops = [top for top in self.project.iterdir() if top.name not in (".godot", ".git")]
        return {
            path.relative_to(self.project).as_posix(): path.read_bytes() if path.is_file() else None
            for top in tops
            for path in (top, *top.rglob("*"))
        }

    def read(self, name):
        return (self.project / name).read_bytes().decode()

    def write(self, name, text):
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project / name).write_bytes(text.encode())

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def save_blend(self, name, code=""):
        """Blender's starting scene, after `code`."""
        save = f"import bpy, sys\n{code}\nbpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])"
        command = ["blender", "-b", "--factory-startup", "--python-expr", save, "--", self.project / name]
        subprocess.run(command, env=self.env, check=True, capture_output=True)

    def restore(self, files):
        """Puts the project back as `files()` found it."""
        for name, data in sorted(self.files().items(), reverse=True):
            if name not in files:
                (self.project / name).rmdir() if data is None else (self.project / name).unlink()
        for name, data in files.items():
            if data is not None and self.files().get(name) != data:
                self.write(name, data.decode())
        shutil.rmtree(self.project / ".git", ignore_errors=True)

    def git(self, *arguments):
        command = ["git", "-c", "core.quotepath=off", *arguments]
        return subprocess.check_output(command, cwd=self.project, env=self.env, encoding="utf-8").rstrip("\n")

    def commit_all(self):
        if not (self.project / ".git").exists():
            self.git("init", "-q", "-b", "main")
            self.git("config", "user.name", "Tester")
            self.git("config", "user.email", "tester@example.com")
            (self.project / ".git" / "info" / "exclude").write_text(".godot/\n", encoding="utf-8")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-qm", "The user's own commit")

    def processes(self):
        """The command lines of the running sidecar, stage and games of this user."""
        listed = subprocess.check_output(["ps", "-eww", "-o", "pid=,args="], errors="replace")
        return [line.strip() for line in listed.splitlines() if f"{self.folder}/" in line]

    def stop(self):
        self.shell("stop")


def edited(before, after):
    """The lines that differ between two texts, each with its sign."""
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]
