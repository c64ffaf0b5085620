"""Operations on scenes, nodes and signals. The engine carries them out.

A node is named by its path from the scene's root, and "." is the root.
"""

from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from idpcs.operations.base import BaseOperation, Properties, ResPath, ScenePath, short, show_value


class SceneOperation(BaseOperation):
    scene: ScenePath

    @property
    def target(self) -> str:
        return self.scene

    def _place(self, node: str) -> str:
        return f"{'the root' if node == '.' else node} in {short(self.scene)}"


class SceneCreate(SceneOperation):
    """Create a scene with only a root node."""

    op: Literal["scene.create"] = "scene.create"
    type: str
    """An engine class or a class_name."""
    name: str
    properties: Properties = Field(default_factory=dict)

    def describe(self) -> str:
        return f"Create the scene {short(self.scene)} with the {self.type} root {self.name}"


class NodeAdd(SceneOperation):
    """Add a node, or an instance of another scene."""

    op: Literal["node.add"] = "node.add"
    parent: str = "."
    type: str | None = None
    """An engine class or a class_name."""
    instance: ResPath | None = None
    """The scene to instance, in place of a type."""
    name: str | None = None
    """Left out, the node is named as the editor would name it."""
    index: int | None = Field(default=None, ge=0)
    """The place among the parent's children. Left out, it is the last."""
    properties: Properties = Field(default_factory=dict)
    groups: list[str] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.type is None) == (self.instance is None):
            raise ValueError("give either type or instance")
        return self

    def describe(self) -> str:
        what = self.type or f"an instance of {short(self.instance or '')}"
        named = f" named {self.name}" if self.name else ""
        return f"Add {what}{named} under {self._place(self.parent)}"


class NodeSet(SceneOperation):
    """Set properties of a node, in the order given. Setting `script` attaches a script."""

    op: Literal["node.set"] = "node.set"
    node: str
    properties: Properties = Field(min_length=1)

    def describe(self) -> str:
        values = ", ".join(f"{name} to {show_value(value)}" for name, value in self.properties.items())
        return f"Set {values} on {self._place(self.node)}"


class NodeRemove(SceneOperation):
    """Remove a node with its children and their connections."""

    op: Literal["node.remove"] = "node.remove"
    node: str

    def describe(self) -> str:
        return f"Remove {self._place(self.node)}"


class NodeDuplicate(SceneOperation):
    """Copy a node with its children, next to the original."""

    op: Literal["node.duplicate"] = "node.duplicate"
    node: str
    name: str | None = None
    properties: Properties = Field(default_factory=dict)
    """Set on the copy."""

    def describe(self) -> str:
        return f"Duplicate {self._place(self.node)}" + (f" as {self.name}" if self.name else "")


class SignalOperation(SceneOperation):
    node: str
    """The node that emits the signal."""
    signal: str
    to: str
    """The node that has the method."""
    method: str

    def _ends(self, word: str) -> str:
        source = "the root's " if self.node == "." else f"{self.node}."
        return f"{source}{self.signal} {word} {self.method}() of {self._place(self.to)}"


class SignalConnect(SignalOperation):
    """Connect a signal to a method that exists by then and takes its arguments."""

    op: Literal["signal.connect"] = "signal.connect"
    binds: list[JsonValue] = Field(default_factory=list)
    """Extra arguments, passed after the signal's own."""
    unbinds: int = Field(default=0, ge=0)
    """How many of the signal's last arguments to drop."""
    deferred: bool = False
    one_shot: bool = False

    def describe(self) -> str:
        return f"Connect {self._ends('to')}"


class SignalDisconnect(SignalOperation):
    """Remove a connection."""

    op: Literal["signal.disconnect"] = "signal.disconnect"

    def describe(self) -> str:
        return f"Disconnect {self._ends('from')}"
