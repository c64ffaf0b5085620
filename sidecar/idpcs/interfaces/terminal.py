"""Shows changes in a terminal. Everything from the user or the project is printed as plain text."""

import re

from rich.console import Console
from rich.text import Text

from idpcs.interfaces.client import View

_SHOWN_STEPS = 40
_SHOWN_DIFF_LINES = 400
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_LEVEL_MARKS = {
    "passed": ("passed", "green"),
    "failed": ("FAILED", "red"),
    "not_checked": ("not checked", "dim"),
}
_VERDICTS = {
    "accept": ("Accepted: no new errors", "bold green"),
    "revise": ("Needs revision", "bold yellow"),
    "reject": ("Refused by the policy", "bold red"),
}
_COMMANDS = {"revise": 'revise {} "COMMENT"'}

out = Console(soft_wrap=True, highlight=False)
err = Console(soft_wrap=True, highlight=False, stderr=True)


def say(text: str, style: str = "", console: Console = out) -> None:
    console.print(Text(_CONTROL_CODES.sub("?", text), style))


def show_review(change: View) -> None:
    say(change["statement"], "bold")
    for comment in change["comments"]:
        say(f"Revised: {comment}")
    if change["steps"]:
        say(f"\nPlan (risk {change['risk']})", "bold")
        _list([*filter(None, [change["summary"]]), *change["steps"]], _SHOWN_STEPS)
        _list(change["risk_reasons"], _SHOWN_STEPS, "yellow")
    for file in change["files"]:
        say(f"\n{file['path']}  {file['kind']}, +{file['added']} -{file['removed']}", "bold")
        lines = file["diff"].split("\n")
        for line in lines[:_SHOWN_DIFF_LINES]:
            say(line, _DIFF_STYLES.get(line[:1], ""))
        if len(lines) > _SHOWN_DIFF_LINES:
            say(f"{len(lines) - _SHOWN_DIFF_LINES} more lines; --json has them all.", "dim")
    if evidence := change["evidence"]:
        say(f"\nEvidence ({evidence['engine']}, {evidence['seconds']} s)", "bold")
        for level in evidence["levels"]:
            mark, style = _LEVEL_MARKS[level["status"]]
            say(f"  {level['level']:<12}{mark:<13}{level['detail']}", style)
        if evidence["earlier_findings"]:
            say(
                f"  The project has {evidence['earlier_findings']} finding(s) without this change too.", "dim"
            )
        say("")
        say(*_VERDICTS[change["verdict"]])
        show_findings(change["findings"], out)
    if change["reloads"] and change["state"] == "review":
        say(
            f"If open, these are reloaded and lose their undo history: {', '.join(change['reloads'])}",
            "yellow",
        )
    if change["tokens"]:
        price = "" if change["dollars"] is None else f", ${change['dollars']:.4f}"
        say(f"Model: {change['tokens']:,} tokens{price}", "dim")


def show_state(change: View) -> None:
    if change["message"]:
        say(change["message"], "yellow")
    _list(change["candidates"], _SHOWN_STEPS)
    commit = f" as {change['commit'][:10]}" if change["state"] == "kept" and change["commit"] else ""
    state = "waiting for review" if change["state"] == "review" else change["state"].replace("_", " ")
    say(f"{change['change']}: {state}{commit}", "bold")
    for action in change["actions"] if change["state"] not in ("asking", "failed") else ():
        say("  idpcs " + _COMMANDS.get(action, action + " {}").format(change["change"]), "dim")


def show_findings(findings: list[View], console: Console) -> None:
    for finding in findings:
        place = ":".join(str(part) for part in (finding["file"], finding["line"]) if part)
        say(f"  {place}{': ' if place else ''}{finding['message']}", "red", console)


def show_error(error: View) -> None:
    say(error["message"], "red", err)
    for candidate in error.get("candidates", []):
        say(f"  {candidate}", console=err)
    show_findings(error.get("findings", []), err)


def _list(lines: list[str], most: int, style: str = "") -> None:
    for line in lines[:most]:
        say(f"  {line}", style)
    if len(lines) > most:
        say(f"  and {len(lines) - most} more", "dim")
