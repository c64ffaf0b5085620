"""A project's real commits, each to be made again on the tree that it was made on."""

import hashlib
import os
import re
import subprocess
from dataclasses import dataclass

MOST_FILES = 10
DEEPEST = 150
_CODE = (".gd", ".tscn", ".tres", ".gdshader", ".godot")
_BESIDE_THE_GAME = (".md", ".uid", ".import", ".yml", ".cfg", ".txt", ".po", ".pot")


def blob_id(data):
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()


@dataclass(frozen=True)
class History:
    repository: str
    revision: str
    prefix: str
    """Where the project is in the repository."""

    @classmethod
    def find(cls, folder, repositories):
        """The repository whose revision holds this very project.godot."""
        settings = blob_id((folder / "project.godot").read_bytes())
        for given in repositories:
            repository, _, revision = given.partition("@")
            whole = cls(repository, revision or "HEAD", "")
            for name, blob in whole.tree(whole.revision).items():
                if blob == settings:
                    return cls(repository, whole.revision, name.removesuffix("project.godot"))
        return None

    def git(self, *arguments):
        """Nothing if the repository lacks it."""
        command = ["git", "-C", self.repository, "-c", "core.quotepath=off", *arguments]
        done = subprocess.run(command, capture_output=True, env=os.environ | {"GIT_NO_LAZY_FETCH": "1"})
        return done.stdout if done.returncode == 0 else None

    def tree(self, commit):
        rows = self.git("ls-tree", "-rz", f"{commit}:{self.prefix}").decode().split("\0")
        entries = (re.fullmatch(r"100\d+ blob (\w+)\t(.*)", row, re.DOTALL) for row in rows)
        return {entry[2]: entry[1] for entry in entries if entry}

    def text(self, commit, name):
        data = self.git("cat-file", "blob", f"{commit}:{self.prefix}{name}")
        return None if data is None else data.decode(errors="replace")

    def commits(self):
        """Newest first, back to where the project moved to Godot 4.

        Only the main line's: those on a branch are often half done, and its merge stands for them.
        """
        listed = self.git(
            "log", "--first-parent", f"-{DEEPEST}", "--format=%H", self.revision, "--", self.prefix or "."
        )
        for commit in listed.decode().split():
            if "config_version=5" not in (self.text(f"{commit}~", "project.godot") or ""):
                return
            yield commit

    def change(self, commit):
        """Nothing unless it edits only text, changes more than comments, and was never corrected."""
        listed = self.git(
            "diff-tree",
            "-r",
            "--name-only",
            "--no-renames",
            f"{commit}~:{self.prefix}",
            f"{commit}:{self.prefix}",
        )
        names = [name for name in listed.decode().splitlines() if "/." not in f"/{name}"]
        edited = [name for name in names if not name.endswith(_BESIDE_THE_GAME)]
        if not 0 < len(edited) <= MOST_FILES or not all(name.endswith(_CODE) for name in edited):
            return None
        change, matters = {}, False
        for name in edited:
            change[name] = self.text(commit, name)
            old, new = _statements(self.text(f"{commit}~", name)), _statements(change[name])
            if name.endswith(".gd"):
                # Types and spelling of strings are often reworked later, with no change of meaning.
                lasting = set(map(_gist, _statements(self.text(self.revision, name))))
                if sum(_gist(line) in lasting for line in new - old) < 0.8 * len(new - old):
                    return None
            matters |= name != "project.godot" and set(map(_gist, old)) != set(map(_gist, new))
        uids = {name: self.text(commit, name) for name in names if name.removesuffix(".uid") in change}
        return change | uids if matters else None

    def check_out(self, commit, folder):
        """Makes the folder that commit's tree. A file that the repository lacks stays as it is."""
        wanted = {
            name: blob
            for name, blob in self.tree(commit).items()
            if "/." not in f"/{name}" or name.endswith(".gdignore")
        }
        for file in [each for each in folder.rglob("*") if each.is_file()]:
            name = file.relative_to(folder).as_posix()
            # What the importer made need not be in the repository.
            is_made = name.endswith((".import", ".uid")) and name.rpartition(".")[0] in wanted
            if (
                name not in wanted
                and not name.startswith(".")
                and not is_made
                and not name.endswith(".translation")
            ):
                file.unlink()
        for name, blob in wanted.items():
            file = folder / name
            if file.exists() and (name.endswith(".import") or blob_id(file.read_bytes()) == blob):
                continue
            if (data := self.git("cat-file", "blob", blob)) is not None:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)


def _statements(text):
    lines = (line.partition("#")[0].strip() for line in (text or "").splitlines())
    return {line for line in lines if line and not line.startswith(("[gd_", "[ext_resource"))}


def _gist(line):
    return re.sub(r"\s|[&^]|: *[\w.\[\]]+|-> *\w+|:|unique_id=\d+", "", line)
