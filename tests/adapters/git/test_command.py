import subprocess
import sys

FIRST_START_FAILS = """
import errno, shutil, sys
from pathlib import Path
from idpcs.adapters.git.command import GitCommand

failures = [OSError(errno.ENOMEM, "Cannot allocate memory")]

def refuse_once(event, arguments):
    if event == "subprocess.Popen" and failures:
        raise failures.pop()

sys.addaudithook(refuse_once)
git = GitCommand(Path(shutil.which("git")), Path.cwd())
try:
    git.line("version")
except OSError as error:
    print(error.strerror)
print(git.line("version"))
"""


def test_a_first_git_that_cannot_start_gives_the_systems_reason_and_the_next_one_runs():
    """In a new process, since GitPython runs git when it is first imported."""
    told = subprocess.check_output([sys.executable, "-c", FIRST_START_FAILS], text=True)
    assert told.startswith("Cannot allocate memory\ngit version ")
