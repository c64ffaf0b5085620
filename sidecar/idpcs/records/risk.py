"""The permission levels. Their names sort in order of danger."""

from enum import StrEnum


class Risk(StrEnum):
    OBSERVE = "L0"
    SANDBOX = "L1"
    REVERSIBLE = "L2"
    EXECUTE = "L3"
    EXTERNAL = "L4"
    DANGEROUS = "L5"
