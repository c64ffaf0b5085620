"""The check that other tools make: start the game, and read its log."""

import re
import shutil
import subprocess
import time

FRAMES = 180
_CACHES = ("uid_cache.bin", "global_script_class_cache.cfg")


def put(folder, change):
    """Returns what undoes it."""
    earlier = {}
    for name, text in change.items():
        for each in [name] if text is not None else [name, f"{name}.import"]:
            file = folder / each
            earlier.setdefault(each, file.read_bytes() if file.exists() else None)
            file.unlink(missing_ok=True)
        if text is not None:
            file = folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return {name: data for name, data in earlier.items() if data is not None or name in change}


class BootCheck:
    """Works on a copy of its own. As ours does, it counts only the errors that are new."""

    def __init__(self, project, folder, env):
        self.folder, self.env = folder, env
        shutil.copytree(project, folder)
        self.baseline = None
        self.patience = 120
        self.imported = self._layout()

    def start_over(self):
        """After the folder has become another version of the project."""
        self.baseline = None
        if self._layout() != self.imported:
            self.reimport()

    def _layout(self):
        names = sorted(file.relative_to(self.folder).as_posix() for file in self.folder.glob("**/*.*"))
        names = [
            name for name in names if not name.startswith(".") and not name.endswith((".uid", ".import"))
        ]
        return names, self._classes(names)

    def reimport(self):
        self.imported = self._layout()
        self._godot("--import", seconds=1200)

    def refuses(self, change):
        if self.baseline is None:
            started = time.monotonic()
            self.baseline = self._errors()
            self.patience = 5 + 4 * (time.monotonic() - started)
        classes = self._classes(change)
        caches = {
            f".godot/{name}": (self.folder / ".godot" / name).read_bytes()
            for name in _CACHES
            if (self.folder / ".godot" / name).exists()
        }
        undo, imported = put(self.folder, change), self.imported
        # The game learns of uids and global classes from the editor.
        if None in undo.values() or not set(self._classes(change)) <= set(classes):
            self.reimport()
        errors = self._errors()
        put(self.folder, undo | caches)
        self.imported = imported
        return bool(errors - self.baseline)

    def _classes(self, names):
        files = (self.folder / name for name in names if name.endswith(".gd"))
        return [
            name
            for file in files
            if file.exists()
            for name in re.findall(rb"class_name \w+", file.read_bytes())
        ]

    def _errors(self):
        try:
            log = self._godot("--fixed-fps", "60", "--quit-after", str(FRAMES), seconds=self.patience)
        except subprocess.TimeoutExpired:
            return {"hang"}
        lines = re.findall(r"^(?:SCRIPT |SHADER )?ERROR: .*", log, re.MULTILINE)
        return {
            re.sub(r"\d", "", line) for line in lines if not re.search("at exit|leaked|never freed", line)
        }

    def _godot(self, *arguments, seconds):
        command = ["godot", "--headless", "--path", self.folder, *arguments]
        done = subprocess.run(command, env=self.env, capture_output=True, timeout=seconds, errors="replace")
        return done.stdout + done.stderr
