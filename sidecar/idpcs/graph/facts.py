"""What one file says, read without looking at any other. So facts stay true until the file changes."""

from dataclasses import dataclass, field
from enum import StrEnum

from idpcs.formats.gdscript import Outline
from idpcs.graph.model import Edge, Element, Kind


class LinkKind(StrEnum):
    EMBEDS = "embeds"
    """Instances or inherits a scene."""
    RESOURCE = "resource"
    EXTENDS = "extends"
    LOADS = "loads"
    INCLUDES = "includes"
    MENTIONS = "mentions"
    """Holds the path or uid in a string."""
    USES_CLASS = "uses_class"
    USES_AUTOLOAD = "uses_autoload"


@dataclass(frozen=True, slots=True)
class Link:
    """A reference as written. The uid counts where the project knows it, else the path."""

    kind: LinkKind
    line: int
    path: str | None = None
    uid: str | None = None
    is_guess: bool = False
    """The text only looks like a path, so it counts only if the file exists."""


@dataclass(frozen=True, slots=True)
class StoredNode:
    """A [node] section."""

    path: str
    name: str
    type: str | None
    index: int | None
    script: Link | None
    instance: Link | None
    properties: dict[str, str]
    line: int


@dataclass(slots=True)
class Facts:
    uid: str | None = None
    links: list[Link] = field(default_factory=list)
    names: dict[str, int] = field(default_factory=dict)
    """The first line of each name that may be a class's or an autoload's."""
    outlines: dict[str, Outline] = field(default_factory=dict)
    """By resource path: a script's own, or those of the built-in scripts."""
    nodes: list[StoredNode] = field(default_factory=list)
    main_scene: Link | None = None
    autoloads: dict[str, Link] = field(default_factory=dict)
    problem: str | None = None
    kind: Kind | None = None
    """The file's kind, where its extension does not tell."""
    parts: list[Element] = field(default_factory=list)
    """Further elements. One with no `parent` is contained in its file, if it has one."""
    edges: list[Edge] = field(default_factory=list)
    """Further edges, between ids. One whose source or target does not exist is left out."""
    classes: list[str] = field(default_factory=list)
    """The global classes that a script in another language declares."""
