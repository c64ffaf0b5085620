"""What a game's writers author for its NPCs."""

import re
from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from idpcs.records.base import Record
from idpcs.records.npc_text import Lines, Locale, Phrases, Text, as_list, by_locale, invalid

STRAY_RULE = re.compile(r"(?im)(?:^[-*#> \t]*|[ \t](?=\w+:\s*\[))(requires?|unless|known[_ -]?by)[ \t]*[:：]")
"""An access rule that has slipped into the text, where it would lock nothing."""


def _rule(value: Any) -> Any:
    if value is None:  # `requires: #flag` is a comment.
        raise invalid("has no value. Write [] if it is meant to be open")
    return as_list(value)


Id = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=80)]
Ids = Annotated[list[Id], BeforeValidator(as_list)]
Rule = Annotated[list[Id], BeforeValidator(_rule)]
Occasion = Literal[
    "greeting",
    "farewell",
    "thanks",
    "introduction",
    "unknown",
    "refusal",
    "busy",
    "no_quest",
    "stranger",
    "care",
]


class Conditions(Record):
    requires: Rule = []
    """Flags that the player or the world must have."""
    unless: Rule = []

    def hold(self, flags: Collection[str]) -> bool:
        return all(flag in flags for flag in self.requires) and not any(flag in flags for flag in self.unless)


class Remembered(Record):
    """What an NPC makes of one type of event."""

    memory: Text
    """In the NPC's own words. `{name}` is filled from the event's data."""
    importance: float = Field(default=0.5, ge=0, le=1)
    relationship: dict[Id, int] = {}
    """Added to the NPC's view of the player, such as `trust: 2`."""


class Guarded(Conditions):
    id: Id
    tells: Phrases = []
    """Words that give it away. While it is locked, a reply that holds one is not sent."""


class Knowledge(Guarded):
    text: Text

    @model_validator(mode="after")
    def _has_no_stray_rule(self) -> Self:
        for text in by_locale(self.text).values():
            if found := STRAY_RULE.search(text):
                raise invalid(f"`{found[1]}` is part of the text, and locks nothing. Indent it like `text`")
        return self


class Profile(Record):
    """A `.npc.yaml` file."""

    format: Literal[1] = 1
    id: Id
    version: int = 1
    name: Text
    persona: str = ""
    taboos: Phrases = []
    factions: Ids = []
    scene: str = ""
    """The res:// scene that holds the NPC's animations."""
    animations: dict[Id, str] = {}
    """The cues that a reply may name, each with its animation."""
    emotions: Ids = Field(default=["neutral"], min_length=1)
    actions: Ids = []
    knows: list[Knowledge] = []
    remembers: dict[Id, Remembered] = {}
    lines: dict[Occasion, Lines] = {}
    """In place of the built-in ones. `{name}` is the NPC's."""
    quests: Ids = []


class Lore(Guarded):
    """The front matter of a `.lore.md` file. Translations share an id and differ in `locale`."""

    format: Literal[1] = 1
    version: int = 1
    title: str = ""
    locale: Locale = ""
    known_by: Rule = []
    """NPCs or factions. Empty means everyone."""
    location: str = ""
    chapter: Annotated[str, Field(coerce_numbers_to_str=True)] = ""

    @model_validator(mode="after")
    def _is_locked_if_secret(self) -> Self:
        if self.tells and not (self.requires or self.unless or self.known_by):
            raise invalid("has `tells`, but no `requires`, `unless` or `known_by` that keeps it secret")
        return self


class Chunk(Conditions):
    """One passage of lore, or of what a profile knows."""

    ref: str
    """`lore:ID:N`. What a profile knows has the id `NPC.ID`."""
    lore_id: str
    title: str = ""
    text: str
    locale: str = ""
    known_by: list[str] = []
    tells: list[str] = []
    location: str = ""
    chapter: str = ""
    version: int = 1
    source: str = ""

    def is_known_by(self, profile: Profile) -> bool:
        return not self.known_by or any(name in self.known_by for name in (profile.id, *profile.factions))

    def is_open_to(self, profile: Profile, flags: Collection[str]) -> bool:
        return self.is_known_by(profile) and self.hold(flags)


class QuestParameter(Record):
    kind: Literal["npc", "place", "choice"] = "choice"
    """The game server checks that an NPC is alive, and that a place can be reached."""
    options: dict[Id, Text] = Field(min_length=1)
    """The allowed values, each with the words for it."""


class QuestTemplate(Conditions):
    """A `.quest.yaml` file."""

    format: Literal[1] = 1
    id: Id
    version: int = 1
    title: Text
    offer: Lines
    """`{name}` is filled from the parameters."""
    parameters: dict[Id, QuestParameter] = {}
    rewards: Ids = Field(min_length=1)
    animation: str = ""
    """A cue of each NPC that gives the quest."""
    after: Ids = []
    excludes: Ids = []
    repeatable: bool = False
    cooldown_seconds: float = Field(default=0, ge=0)


class Reward(Record):
    items: dict[Id, int] = {}
    flags: Ids = []


class Rewards(Record):
    """A `.rewards.yaml` file."""

    format: Literal[1] = 1
    rewards: dict[Id, Reward]
