"""The texts of NPC content: how they are written, and which translation a player gets."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, StringConstraints, Tag
from pydantic_core import PydanticCustomError

Value = TypeVar("Value")

BLANK = re.compile(r"\{(\w[\w.-]*)\}")
"""An id in braces, which is filled in when the text is said."""


def invalid(message: str) -> PydanticCustomError:
    """Unlike a ValueError's, its message is shown with no prefix."""
    return PydanticCustomError("npc", "{message}", {"message": message})


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _locale(name: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}([-_][A-Za-z0-9]{2,8})*", name):
        raise invalid(f"`{name}` is no locale, such as en or zh-CN. Check its indentation")
    return name


Locale = Annotated[str, AfterValidator(_locale)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Phrases = Annotated[list[Words], BeforeValidator(as_list)]
Variants = Annotated[Phrases, Field(min_length=1)]
# Without this, a mistake is reported once for each form that the value might have had.
_FORM = Discriminator(lambda value: "locales" if isinstance(value, dict) else "plain")
Text = Annotated[
    Annotated[dict[Locale, Words], Field(min_length=1), Tag("locales")] | Annotated[Words, Tag("plain")],
    _FORM,
]
"""One text, or one for each locale."""
Lines = Annotated[
    Annotated[dict[Locale, Variants], Field(min_length=1), Tag("locales")]
    | Annotated[Variants, Tag("plain")],
    _FORM,
]
"""Variants of one line, or variants for each locale."""


def is_traditional(locale: str) -> bool:
    return bool(re.match(r"zh[-_](hant|tw|hk|mo)", locale.lower()))


def language_of(locale: str) -> str:
    return re.split("[-_]", locale.lower())[0]


def pick(choices: Mapping[str, Value] | Value, locale: str) -> Value:
    """By locale, then language and script, then English, then the first."""
    if not isinstance(choices, Mapping):
        return choices
    wanted, language = locale.lower().replace("_", "-"), language_of(locale)

    def distance(name: str) -> tuple[bool, ...]:
        exact, spoken = name.lower().replace("_", "-"), language_of(name)
        is_other_script = is_traditional(name) != is_traditional(locale)
        return (
            exact != wanted,
            spoken != language,
            spoken == language and is_other_script,
            exact != language,
            spoken != "en",
        )

    chosen: Value = choices[min(choices, key=distance)]
    return chosen


def by_locale(choices: Mapping[str, Value] | Value) -> Mapping[str, Value]:
    """What is the same in every locale stands under ""."""
    return choices if isinstance(choices, Mapping) else {"": choices}
