"""One HTML file, with no script and nothing to fetch. It is built as a tree, so all text is escaped."""

from importlib.resources import files
from xml.etree.ElementTree import Element, SubElement, tostring

from idpcs.interfaces.client import View
from idpcs.interfaces.reports import writable

_MARKS = {
    "passed": ("good", "Passed"),
    "holds": ("good", "Holds"),
    "failed": ("bad", "Failed"),
    "broken": ("bad", "Broken"),
    "error": ("bad", "Error"),
    "warning": ("warn", "Warning"),
    "not_checked": ("none", "Not checked"),
    "unchecked": ("none", "Not checked"),
}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def html_report(result: View) -> bytes:
    page = Element("html", lang="en")
    head = SubElement(page, "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    _add(head, "title", f"Evidence for {result['project']}")
    _add(head, "style", (files(__package__) / "page.css").read_text(encoding="utf-8"))
    body = SubElement(page, "body")
    _heading(body, result)
    findings = [
        [
            each["severity"],
            ":".join(str(part) for part in (each["file"], each["line"]) if part),
            each["message"],
        ]
        for each in result["findings"]
    ]
    _section(body, "Findings", findings)
    _intents(body, result["intents"])
    _section(body, "Levels", [[each["status"], each["level"], each["detail"]] for each in result["levels"]])
    _section(body, "Measures", [["", name, f"{value:g}"] for name, value in result["measures"].items()])
    return writable(f"<!DOCTYPE html>\n{tostring(page, 'unicode', 'html')}\n").encode()


def _add(parent: Element, tag: str, text: str = "", style: str = "") -> Element:
    element = SubElement(parent, tag, {"class": style} if style else {})
    element.text = text
    return element


def _mark(parent: Element, status: str) -> None:
    if status:
        style, word = _MARKS[status]
        _add(parent, "span", word, f"mark {style}")


def _heading(body: Element, result: View) -> None:
    _mark(_add(body, "h1", f"Evidence for {result['project']} "), "passed" if result["passed"] else "failed")
    held = sum(intent["status"] == "holds" for intent in result["intents"])
    facts = [
        f"{held} of {len(result['intents'])} intents hold",
        result["engine"],
        "in the sandbox" if result["sandboxed"] else "no sandbox",
        f"{result['at'][:16].replace('T', ' ')} UTC",
        f"{result['seconds']} s",
    ]
    _add(body, "p", " · ".join(facts), "quiet")


def _intents(body: Element, intents: list[View]) -> None:
    _add(body, "h2", "Intents in force")
    if not intents:
        _add(body, "p", "There are none.", "quiet")
    for intent in sorted(intents, key=lambda each: each["status"] != "broken"):
        card = _add(body, "article")
        _mark(_add(card, "h3", f"{intent['statement']} "), intent["status"])
        _add(card, "p", f"{intent['intent']} · {intent['type'].replace('_', ' ')}", "quiet")
        _table(card, [[each["status"], each["name"], each["detail"]] for each in intent["results"]])


def _section(body: Element, title: str, rows: list[list[str]]) -> None:
    if rows:
        _add(body, "h2", title)
        _table(_add(body, "article"), rows)


def _table(parent: Element, rows: list[list[str]]) -> None:
    table = _add(parent, "table")
    for status, name, detail in rows:
        row = _add(table, "tr")
        _mark(_add(row, "td"), status)
        _add(row, "th", name).set("scope", "row")
        _add(row, "td", detail)
