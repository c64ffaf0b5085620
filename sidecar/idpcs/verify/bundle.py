"""Puts the results of policy, verification and checks together as evidence."""

from typing import get_args

from idpcs.adapters.godot.engine import Engine
from idpcs.operations.checks import HIGHEST_SCORE, ScoreCheck
from idpcs.policy.assessment import Assessment
from idpcs.records.base import new_id
from idpcs.records.evidence import Evidence, Finding, Level, LevelResult, Verdict
from idpcs.system.files import Contents, digest_or_none
from idpcs.verify.checks.judgement import Judgement
from idpcs.verify.verifier import Verification


def bundle(
    assessment: Assessment,
    verification: Verification,
    judgement: Judgement,
    engine: Engine,
    files: Contents,
    seconds: float,
) -> Evidence:
    results = {result.level: result for result in verification.levels}
    findings = assessment.refusals + judgement.findings + verification.findings
    skipped = "Not reached." if findings else "The change gives this level nothing to check."
    results["governance"] = _governance(assessment, judgement)
    evidence = Evidence(
        id=new_id("EVD"),
        verdict="accept",
        levels=[
            results.get(level) or LevelResult(level=level, status="not_checked", detail=skipped)
            for level in get_args(Level)
        ],
        findings=findings,
        earlier_findings=verification.earlier_findings,
        checks=judgement.results,
        broken=judgement.broken,
        conflicts=judgement.conflicts,
        weakens=judgement.weakens,
        measures=verification.measures,
        engine=f"Godot {engine.version}",
        sandboxed=engine.sandbox is not None,
        files={path: digest_or_none(data) for path, data in files.items()},
        seconds=round(seconds, 2),
    )
    return _concluded(evidence)


def with_score(evidence: Evidence, name: str, check: ScoreCheck, score: int) -> Evidence:
    evidence = evidence.model_copy(deep=True)
    result = next(each for each in evidence.checks if each.name == name and not each.intent)
    earlier = _low_score(name, result.detail)
    result.status = "passed" if score >= check.at_least else "failed"
    result.is_proof = result.status == "passed"
    result.detail = f"A person scored it {score} of {HIGHEST_SCORE}, and it needs {check.at_least}."
    evidence.findings = [finding for finding in evidence.findings if finding != earlier]
    if result.status == "failed":
        evidence.findings.append(_low_score(name, result.detail))
    return _concluded(evidence)


def as_approved(evidence: Evidence, pinned: set[str]) -> Evidence:
    evidence = evidence.model_copy(deep=True)
    for result in evidence.checks:
        result.pinned = result.pinned or (result.name in pinned)
    if evidence.weakens:
        detail = "The policy allows it, and a person approved what it weakens."
        _put(evidence, LevelResult(level="governance", status="passed", detail=detail))
    return evidence


def _low_score(name: str, detail: str) -> Finding:
    return Finding(level="intent", message=f"The check fails ({name}): {detail}")


def _concluded(evidence: Evidence) -> Evidence:
    is_refused = evidence.broken or any(finding.level == "governance" for finding in evidence.findings)
    verdict: Verdict = "reject" if is_refused else "revise" if evidence.findings else "accept"
    evidence.verdict = verdict
    _put(evidence, _intent(evidence))
    return evidence


def _put(evidence: Evidence, result: LevelResult) -> None:
    evidence.levels = [result if each.level == result.level else each for each in evidence.levels]


def _intent(evidence: Evidence) -> LevelResult:
    own = [each for each in evidence.checks if not each.intent]
    failed = sum(each.status == "failed" for each in own)
    if evidence.broken or failed:
        broken = ", ".join(each.intent for each in evidence.broken)
        parts = [broken and f"It breaks {broken}.", failed and f"Checks that fail: {failed} of {len(own)}."]
        return LevelResult(level="intent", status="failed", detail=" ".join(str(p) for p in parts if p))
    held = sum(each.status == "passed" for each in evidence.checks if each.intent)
    guards = f" Checks of earlier intents that still hold: {held}." if held else ""
    if any(each.status == "pending" for each in own):
        detail = "It waits for a person's score."
    elif any(each.status == "not_checked" for each in own):
        detail = "Not every check could be run."
    elif any(each.is_proof for each in own):
        return LevelResult(level="intent", status="passed", detail=f"Checks that pass: {len(own)}.{guards}")
    elif own:
        detail = "Its checks pass without the change too, so whether it works is for you to judge."
    else:
        detail = "Whether this does what you asked is for you to judge."
    return LevelResult(level="intent", status="not_checked", detail=detail + guards)


def _governance(assessment: Assessment, judgement: Judgement) -> LevelResult:
    if assessment.refusals or any(finding.level == "governance" for finding in judgement.findings):
        return LevelResult(level="governance", status="failed", detail="The policy forbids this.")
    allowed = f"The policy allows {assessment.risk}."
    if judgement.weakens:
        detail = f"{allowed} What it weakens needs an approval of its own."
        return LevelResult(level="governance", status="not_checked", detail=detail)
    return LevelResult(level="governance", status="passed", detail=allowed)
