"""The base of all records, and their ids."""

import secrets
from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict

# Crockford's base 32 leaves out the letters that read as digits.
_ID_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


def now() -> datetime:
    return datetime.now(UTC)


def new_id(prefix: str) -> str:
    """Random, not counted, so that ids made on different branches don't collide."""
    return f"{prefix}-{now().year}-{''.join(secrets.choice(_ID_ALPHABET) for _ in range(6))}"
