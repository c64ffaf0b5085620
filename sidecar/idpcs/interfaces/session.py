"""One run of the command line: its project, its connection and its way of printing."""

import contextlib
import functools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from idpcs.interfaces import terminal
from idpcs.interfaces.client import Client, View, error_from
from idpcs.system.project import Project
from idpcs.system.workspace import Workspace

_SCOPES = {"o": "once", "i": "intent", "a": "project"}


class Session:
    def __init__(self, folder: Path, as_json: bool, *, no_input: bool = False) -> None:
        self.workspace = Workspace(Project.find(folder))
        self.as_json = as_json
        self.can_ask = not (no_input or as_json) and sys.stdin.isatty() and sys.stdout.isatty()

    @functools.cached_property
    def client(self) -> Client:
        return Client.reach(self.workspace)

    def print(self, result: object, *lines: str) -> None:
        if self.as_json:
            print(json.dumps(result))
        for line in () if self.as_json else lines:
            terminal.say(line)

    def act(self, method: str, **parameters: Any) -> View:
        with self._progress(parameters["id"]):
            return self.client.call(method, **parameters)

    def follow(self, change: View, *, yes: bool, unsandboxed: str | None) -> None:
        """Takes a change that was just proposed as far as the user wants it to go."""
        change = self._rehearsed(change, unsandboxed)
        while True:
            if not self.as_json and change["state"] == "review":
                terminal.show_review(change)
            if change["state"] != "review" or not (yes or self.can_ask):
                break
            if yes:
                if change["verdict"] == "accept":
                    change = self.act("change.approve", id=change["change"], reviewed=False)
                break
            choice = self._choose(change)
            if choice == "later":
                break
            if choice == "revise":
                revision = self.client.call(
                    "change.revise", id=change["change"], comment=typer.prompt("Comment")
                )
                change = self._rehearsed(revision, unsandboxed)
            else:
                change = self.act(f"change.{choice}", id=change["change"])
        wanted = ("applied",) if yes else ("applied", "review", "rejected")
        self.finish(change, ok=change["state"] in wanted and change["verdict"] == "accept")

    def finish(self, change: View, *, ok: bool = True) -> None:
        if self.as_json:
            self.print(change)
        else:
            terminal.show_state(change)
        if not ok:
            raise typer.Exit(error_from(change["error"] or "refused", "").exit_status)

    def _rehearsed(self, change: View, unsandboxed: str | None) -> View:
        name = change["change"]
        try:
            while (change := self.act("change.wait", id=name))["state"] == "asking":
                if scope := unsandboxed or self._ask_to_run(change):
                    self.client.call("change.answer", id=name, scope=scope)
                    continue
                reason = f"{change['message']} Nothing was run. To allow it, pass --unsandboxed once."
                return self.client.call("change.cancel", id=name) | {"message": reason}
        except (KeyboardInterrupt, typer.Abort):
            return self.client.call("change.cancel", id=name)
        return change

    def _ask_to_run(self, change: View) -> str | None:
        if not self.can_ask:
            return None
        for code in change["code"]:
            terminal.say(code["path"], "bold")
            terminal.say(code["text"])
        terminal.say(change["message"], "yellow")
        answer = typer.prompt(
            "Run it? [o]nce, for this [i]ntent, [a]lways for this project, [n]o", default="n"
        )
        return _SCOPES.get(answer.strip().lower()[:1])

    def _choose(self, change: View) -> str:
        if change["message"]:
            terminal.say(change["message"], "yellow")
        choices = {"a": "approve", "v": "revise", "r": "reject", "l": "later"}
        offered = {key: name for key, name in choices.items() if name in [*change["actions"], "later"]}
        question = ", ".join(name.replace(key, f"[{key}]", 1) for key, name in offered.items())
        while True:
            answer = typer.prompt(f"\n{question}", default="l").strip().lower()
            if choice := answer if answer in offered.values() else offered.get(answer):
                return str(choice)

    @contextlib.contextmanager
    def _progress(self, name: str) -> Iterator[None]:
        if self.as_json or not terminal.err.is_terminal:
            yield
            return
        from rich.text import Text

        with terminal.err.status("Working") as status:

            def show(change: View) -> None:
                if change["progress"] and name in (change["change"], change["intent"]):
                    status.update(Text(change["progress"]))

            self.client.on_update = show
            yield
