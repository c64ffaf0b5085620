"""Puts the results of policy and verification together as evidence."""

from typing import get_args

from idpcs.adapters.godot.engine import Engine
from idpcs.policy.assessment import Assessment
from idpcs.records.base import new_id
from idpcs.records.evidence import Evidence, Level, LevelResult, Verdict
from idpcs.system.files import Contents, digest_or_none
from idpcs.verify.verifier import Verification

_NOT_CHECKED: dict[Level, str] = {
    "function": "The project's own tests were not run.",
    "integration": "No asset contract was checked.",
    "intent": "Whether this does what you asked is for you to judge.",
}


def bundle(
    assessment: Assessment, verification: Verification, engine: Engine, files: Contents, seconds: float
) -> Evidence:
    results = {result.level: result for result in verification.levels}
    results["governance"] = LevelResult(
        level="governance",
        status="failed" if assessment.refusals else "passed",
        detail="The policy forbids this." if assessment.refusals else f"The policy allows {assessment.risk}.",
    )
    verdict: Verdict = "reject" if assessment.refusals else "revise" if verification.findings else "accept"
    return Evidence(
        id=new_id("EVD"),
        verdict=verdict,
        levels=[
            results.get(level)
            or LevelResult(level=level, status="not_checked", detail=_NOT_CHECKED.get(level, "Not reached."))
            for level in get_args(Level)
        ],
        findings=assessment.refusals + verification.findings,
        earlier_findings=verification.earlier_findings,
        engine=f"Godot {engine.version}",
        sandboxed=engine.sandbox is not None,
        files={path: digest_or_none(data) for path, data in files.items()},
        seconds=round(seconds, 2),
    )
