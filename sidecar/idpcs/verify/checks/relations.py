"""What a plan's relations to other intents come to."""

from collections.abc import Collection

from idpcs.ledger.standing import Ledger
from idpcs.operations.plan import Plan
from idpcs.records.errors import InputError
from idpcs.records.evidence import BrokenIntent, Conflict, Finding
from idpcs.records.intent import PRECEDENCE, Precedence, Relation
from idpcs.verify.checks.judgement import Judgement


def relations_of(
    plan: Plan, asked: list[Relation], ledger: Ledger, unapplied: Collection[str]
) -> list[Relation]:
    """Those that the user and the plan give, with whole ids, and the tweaks that it replaces."""
    relations = []
    for given in [*asked, *plan.relations]:
        record = ledger.find(given.intent)
        waiting = [name for name in unapplied if f"-{name}".endswith(f"-{given.intent.upper()}")]
        if not record and not waiting:
            raise InputError(f"There is no intent {given.intent}. `idpcs intent list` shows them.")
        name = record.id if record else waiting[0]
        if given.relation == "supersedes" and ledger.standing(name) in ("none", "superseded"):
            # It would stay off once it is approved or redone, and nobody would have agreed to that.
            raise InputError(f"{name} is not in force, so it cannot be superseded.")
        relations.append(given.model_copy(update={"intent": name}))
    return relations + [
        Relation(relation="supersedes", intent=record.id, why="It sets the same properties again.")
        for record in ledger.applied
        if record.sets
        and ledger.standing(record.id) == "done"
        and set(record.sets) <= set(plan.properties_set)
    ]


def weigh(intent: str, plan: Plan, relations: list[Relation], ledger: Ledger, judgement: Judgement) -> None:
    for relation in relations:
        if not (other := ledger.in_force.get(relation.intent)):
            continue
        named = f"{other.id}, “{other.statement}”"
        if relation.relation == "contradicts":
            judgement.conflicts.append(Conflict(intent=other.id, statement=other.statement, why=relation.why))
        elif relation.relation == "supersedes":
            judgement.weakens.append(f"It lifts {named}.")
            if plan.steps and PRECEDENCE[other.type] == Precedence.SAFETY:
                message = f"No change to the project outranks {named}. Lift it on its own: lift {other.id}"
                judgement.findings.append(Finding(level="governance", message=message))
    for other in ledger.in_force.values():
        is_blocked = any((each.relation, each.intent) == ("blocks", intent) for each in other.relations)
        if is_blocked and other.id not in lifted(relations):
            judgement.broken.append(BrokenIntent(intent=other.id, statement=other.statement))
            message = f"{other.id}, “{other.statement}”, blocks this intent."
            judgement.findings.append(Finding(level="intent", message=message))


def lifted(relations: list[Relation]) -> set[str]:
    return {each.intent for each in relations if each.relation == "supersedes"}
