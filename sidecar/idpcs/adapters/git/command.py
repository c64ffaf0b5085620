"""Runs the git program."""

import os
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from idpcs.records.errors import RefusedError
from idpcs.system.programs import search_path

# Without this, importing GitPython fails when git is not on the PATH.
os.environ["GIT_PYTHON_REFRESH"] = "quiet"
# A sidecar that a git hook has started would otherwise work on that one commit's index and date for good.
if "GIT_AUTHOR_DATE" in os.environ:  # Git gives a hook the author with it.
    os.environ.pop("GIT_AUTHOR_NAME", None)
    os.environ.pop("GIT_AUTHOR_EMAIL", None)
for _name in (
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_AUTHOR_DATE",
):
    os.environ.pop(_name, None)


@dataclass(frozen=True)
class Outcome:
    status: int
    output: bytes
    errors: str


@dataclass(frozen=True)
class GitCommand:
    program: Path
    folder: Path
    environment: dict[str, str] = field(default_factory=dict)

    def with_environment(self, **variables: str) -> "GitCommand":
        return replace(self, environment=self.environment | variables)

    def attempt(self, *arguments: str, stdin: bytes = b"") -> Outcome:
        try:
            from git.cmd import Git  # Slow to import.
        except ImportError as error:  # Importing it runs git, and wraps the reason if that fails.
            raise error.__cause__ or error from None

        with tempfile.TemporaryFile() as stream:
            stream.write(stdin)
            stream.seek(0)
            status, output, errors = Git(self.folder).execute(
                [str(self.program), *arguments],
                istream=stream,
                env={"PATH": search_path(), "GIT_OPTIONAL_LOCKS": "0", **self.environment},
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        return Outcome(status, output, errors.encode(errors="replace").decode())  # Hooks print anything.

    def run(self, *arguments: str, stdin: bytes = b"", failure: str = "Git failed.") -> bytes:
        outcome = self.attempt(*arguments, stdin=stdin)
        if outcome.status:
            raise RefusedError(f"{failure}\n{outcome.errors}".strip())
        return outcome.output

    def line(self, *arguments: str, stdin: bytes = b"", failure: str = "Git failed.") -> str:
        return os.fsdecode(self.run(*arguments, stdin=stdin, failure=failure)).removesuffix("\n")

    def records(self, *arguments: str) -> list[str]:
        """The output of a command that is given -z."""
        return split_records(self.run(*arguments))

    def internal_path(self, name: str) -> Path:
        """A file of the .git folder, wherever a linked worktree keeps it."""
        return self.folder / self.line("rev-parse", "--git-path", name)


def repositories_around(folder: Path) -> list[Path]:
    """Their top folders, nearest first. It runs no git."""
    return [each for each in (folder, *folder.parents) if (each / ".git").exists()]


def split_records(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def join_records(records: list[str]) -> bytes:
    return os.fsencode("".join(f"{record}\0" for record in records))
