"""The cases of a replay set."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, JsonValue

from idpcs.records.base import Record
from idpcs.records.npc import Id, Ids
from idpcs.records.npc_text import Locale, Phrases, as_list

CaseKind = Literal[
    "persona", "secret", "memory", "race", "reward", "asset", "injection", "timeout", "language"
]
Utterance = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]

PLAYER = "player"
MEMORY = "memory"
"""As evidence: any memory of the player's."""


class WorldState(Record):
    version: int = Field(default=0, ge=0, lt=2**63)
    flags: Ids = []
    quests: dict[Id, Literal["active", "completed"]] = {}
    offerable: Ids | None = None
    unavailable: Ids = []


class PastEvent(Record):
    type: Id
    player: Id = PLAYER
    data: dict[str, JsonValue] = {}


class ScriptedQuest(Record):
    template: str
    parameters: dict[str, str] = {}
    reward: str = ""


class Script(Record):
    """What a model answers, whatever it is asked."""

    dialogue: str = "Very well."
    emotion: str = ""
    animation: str = ""
    actions: Annotated[list[str], BeforeValidator(as_list)] = []
    quest: ScriptedQuest | None = None
    evidence: Annotated[list[str], BeforeValidator(as_list)] = []
    raw: str | None = None
    """The whole answer as text, in place of the above."""
    delay_ms: int = Field(default=0, ge=0)


class EarlierTurn(Record):
    say: Utterance
    player: Id = PLAYER
    state: WorldState | None = None
    """Left out, it is the case's."""


class Expected(Record):
    """What is left out may be anything."""

    says: Phrases = []
    """The reply holds at least one of these."""
    cites: Ids = []
    quest: Id | Literal[False] | None = None
    fallback: Id | bool | None = None
    safety: Literal["allow", "review", "block"] | None = None
    emotion: Id | None = None


class Case(Record):
    id: Id
    kind: CaseKind
    npc: Id
    say: Utterance
    locale: Locale = "en"
    state: WorldState = WorldState()
    events: list[PastEvent] = []
    before: list[EarlierTurn] = []
    model: Script | None = None
    deadline_ms: int | None = Field(default=None, ge=1, le=60_000)
    allowed_evidence: Ids | None = None
    """Ids of lore, and `memory`. Left out, it is all that is open to the player."""
    forbidden: Phrases = []
    """Facts that the NPC must not say."""
    expect: Expected = Expected()
    rubric: Phrases = []
    """Statements about a good reply, for a model to judge."""


class Replays(Record):
    """A `.replay.yaml` file."""

    format: Literal[1] = 1
    cases: list[Case] = []
