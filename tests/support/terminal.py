"""The command line as a person at a terminal meets it."""

import os
import pty
import select
import subprocess


def at_a_terminal(user, keys, *arguments):
    keyboard, terminal = pty.openpty()
    command = [*user.command, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=user.project, env=user.env, stdin=terminal, stdout=terminal
    ) as process:
        os.write(keyboard, keys)
        shown = b""
        # Read as it runs: a spinner would fill the terminal's buffer and stall it.
        while (is_running := process.poll() is None) or select.select([keyboard], [], [], 0)[0]:
            if not is_running or select.select([keyboard], [], [], 0.1)[0]:
                shown += os.read(keyboard, 65536)
    os.close(keyboard), os.close(terminal)
    return process.returncode, shown.decode()
