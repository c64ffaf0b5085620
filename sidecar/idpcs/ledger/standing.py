"""Which intents are in force. That is worked out from the records, so no change edits another's record."""

import functools
from dataclasses import dataclass

from idpcs.ledger.shared import INTENTS_FOLDER, IntentRecord, intent_files, read_intent
from idpcs.records.errors import InputError
from idpcs.records.intent import ONE_OFF, PRECEDENCE
from idpcs.system.files import Contents, digest
from idpcs.system.project import Project


@dataclass(frozen=True)
class Ledger:
    records: dict[str, IntentRecord]
    version: str

    @classmethod
    def of(cls, project: Project, change: Contents | None = None) -> "Ledger":
        """With the records of `change` on top. A damaged record is an error, never a lifted constraint."""
        files = intent_files(project) | {
            path: data for path, data in (change or {}).items() if path.startswith(INTENTS_FOLDER)
        }
        present = sorted((path, data) for path, data in files.items() if data is not None)
        records = sorted((read_intent(*each) for each in present), key=lambda record: record.applied_at)
        return cls({record.id: record for record in records}, digest(repr(present).encode()))

    @functools.cached_property
    def applied(self) -> list[IntentRecord]:
        """Oldest first."""
        return [record for record in self.records.values() if record.status == "applied"]

    @functools.cached_property
    def superseded_by(self) -> dict[str, str]:
        return {
            link.intent: record.id
            for record in self.applied
            for link in record.relations
            if link.relation == "supersedes"
        }

    @functools.cached_property
    def in_force(self) -> dict[str, IntentRecord]:
        """By precedence, then newest first. The checks are as later renames have left them."""
        checks = {record.id: list(record.checks) for record in self.applied}
        for intent, renamings in (each for record in self.applied for each in record.carries.items()):
            for place, renaming in enumerate(renamings[: len(checks.get(intent, ()))]):
                checks[intent][place] = renaming.applied_to(checks[intent][place])
        records = [
            record.model_copy(update={"checks": checks[record.id]})
            for record in reversed(self.applied)
            if record.id not in self.superseded_by and (record.checks or record.type not in ONE_OFF)
        ]
        return {record.id: record for record in sorted(records, key=lambda each: PRECEDENCE[each.type])}

    def standing(self, intent: str) -> str:
        if intent in self.in_force:
            return "in_force"
        if intent not in self.records or self.records[intent].status != "applied":
            return "none"
        if intent in self.superseded_by:
            return "superseded"
        record = self.records[intent]
        links = ((each.relation, each.intent) for other in self.applied for each in other.relations)
        is_lift = any(each.relation == "supersedes" for each in record.relations) and record.revision == 1
        return "done" if record.files or is_lift or ("implements", intent) in links else "open"

    def find(self, name: str) -> IntentRecord | None:
        """By its id or its change's. The last part of an id is enough."""
        ending = "-" + name.strip().upper()
        for record in self.records.values():
            if f"-{record.id}".endswith(ending) or f"-{record.change}".endswith(ending):
                return record
        return None

    def require(self, name: str) -> IntentRecord:
        if record := self.find(name):
            return record
        raise InputError(f"The ledger has no intent {name}. `idpcs intent list` shows them.")
