"""What the engine says about a class or a node."""

from idpcs.records.base import Record


class PropertyInfo(Record):
    name: str
    type: str
    """A Variant type ("float", "String"), or a class name for objects."""
    value: str
    """The current value (for a class, the default) as Godot writes it."""
    choices: list[str] = []
    """The names of an enum's values or of flags."""


class Reflection(Record):
    type: str
    inherits: list[str]
    """Base classes, nearest first."""
    script: str | None = None
    properties: list[PropertyInfo]
    """Those that a scene can store; of a script's variables, only the exported ones."""
    signals: list[str]
    """Signatures, such as "body_entered(body: Node2D)"."""
    methods: list[str]
    """Signatures, such as "play(name: StringName = &\"\") -> void", nearest class first."""
    constants: list[str] = []
