"""The records that a team shares in .idpcs/. They land, and are undone, with the change itself."""

from typing import Literal

from idpcs.ledger.change import Change
from idpcs.records.intent import Intent
from idpcs.records.risk import Risk
from idpcs.system.files import Contents
from idpcs.system.project import LEDGER_FOLDER, Project
from idpcs.system.yaml_files import dump_record, load_record

Status = Literal["applied", "rolled_back"]


class IntentRecord(Intent):
    status: Status
    change: str
    evidence: str
    risk: Risk
    human_review: Literal["approved", "none"]


def intent_file(change: Change, status: Status) -> Contents:
    assert change.evidence and change.risk
    record = IntentRecord(
        **dict(change.intent),
        status=status,
        change=change.id,
        evidence=change.evidence.id,
        risk=change.risk,
        human_review=change.human_review,
    )
    return {f"{LEDGER_FOLDER}intents/{record.id}.yaml": dump_record(record)}


def ledger_files(change: Change) -> Contents:
    assert change.plan and change.evidence
    return intent_file(change, "applied") | {
        f"{LEDGER_FOLDER}plans/{change.id}.yaml": dump_record(change.plan),
        f"{LEDGER_FOLDER}evidence/{change.evidence.id}.yaml": dump_record(change.evidence),
    }


def shared_intents(project: Project) -> list[IntentRecord]:
    files = project.file(f"{LEDGER_FOLDER}intents").glob("*.yaml")
    return [load_record(IntentRecord, file.read_bytes(), f".idpcs/intents/{file.name}") for file in files]


def without_ledger(contents: Contents) -> Contents:
    return {path: data for path, data in contents.items() if not path.startswith(LEDGER_FOLDER)}
