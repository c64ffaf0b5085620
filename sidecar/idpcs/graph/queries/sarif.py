"""Faults as SARIF 2.1.0, which code hosts show beside the lines."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import idpcs
from idpcs.system.project import PROJECT_FILE, RES

Json = dict[str, Any]

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def sarif(findings: list[Json], root: Path, top: Path) -> Json:
    """Paths start at `top`, which is the project's `root` or a folder around it."""
    rules = sorted({finding["rule"] for finding in findings})
    described = [{"id": rule, "shortDescription": {"text": _title(rule)}} for rule in rules]
    results = [
        {
            "ruleId": finding["rule"],
            "ruleIndex": rules.index(finding["rule"]),
            "level": finding["severity"],
            "message": {"text": finding["message"]},
            "locations": [{"physicalLocation": _place(finding, root.relative_to(top))}],
        }
        for finding in findings
    ]
    driver = {"name": "IDPCS", "version": idpcs.__version__, "rules": described}
    return {
        "$schema": _SCHEMA,
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _title(rule: str) -> str:
    return rule.replace("_", " ").replace("-", " ").capitalize()


def _place(finding: Json, folder: Path) -> Json:
    file = folder / (finding["file"] or PROJECT_FILE).removeprefix(RES)
    location = {"uri": quote(file.as_posix(), errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    return {"artifactLocation": location, "region": {"startLine": finding["line"] or 1}}
