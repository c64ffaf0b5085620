"""Operations that rename or move something, and update every reference to it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from idpcs.operations.base import BaseOperation, ResPath, ScenePath, short
from idpcs.operations.settings import ACTION_NAME
from idpcs.system.project import PROJECT_FILE

Uncertain = Literal["refuse", "update", "leave"]

_NOT_IN_NODE_NAMES = '.:@/"%\\'


def _require_node_name(name: str) -> str:
    if not name.strip() or not name.isprintable() or any(each in name for each in _NOT_IN_NODE_NAMES):
        raise ValueError(f"a node's name cannot be empty or hold any of {' '.join(_NOT_IN_NODE_NAMES)}")
    return name


def _require_identifier(name: str) -> str:
    if not name.isidentifier():
        raise ValueError(f"{name!r} is not a name that a script can declare")
    return name


class RenameOperation(BaseOperation):
    uncertain: Uncertain = "refuse"

    def describe(self) -> str:
        notes = {"update": ", uncertain uses included", "leave": ", leaving uncertain uses as they are"}
        return self._in_words() + notes.get(self.uncertain, "")

    def _in_words(self) -> str:
        raise NotImplementedError


class NodeRelocation(RenameOperation):
    scene: ScenePath
    node: str

    @property
    def target(self) -> str:
        return self.scene


class NodeRename(NodeRelocation):
    """Rename a node, and update the paths to it in all scenes and scripts."""

    op: Literal["node.rename"] = "node.rename"
    to: Annotated[str, AfterValidator(_require_node_name)]

    def _in_words(self) -> str:
        return f"Rename {'the root' if self.node == '.' else self.node} in {short(self.scene)} to {self.to}"


class NodeMove(NodeRelocation):
    """Make a node the last child of another, where it is in the world, and update all paths."""

    op: Literal["node.move"] = "node.move"
    parent: str

    def _in_words(self) -> str:
        parent = "the root" if self.parent == "." else self.parent
        return f"Move {self.node} under {parent} in {short(self.scene)}"


class FileMove(RenameOperation):
    """Move or rename a file or folder, and update every path to it. `to` is its whole new path."""

    op: Literal["file.move"] = "file.move"
    path: ResPath
    to: ResPath

    @property
    def target(self) -> str:
        return self.path

    def _in_words(self) -> str:
        return f"Move {short(self.path)} to {short(self.to)}"


class SymbolRename(RenameOperation):
    """Rename a script's signal, method or variable, in all scripts, scenes and resources."""

    op: Literal["symbol.rename"] = "symbol.rename"
    script: ResPath
    name: str
    to: Annotated[str, AfterValidator(_require_identifier)]

    @property
    def target(self) -> str:
        return self.script

    def _in_words(self) -> str:
        return f"Rename {self.name} of {short(self.script)} to {self.to}"


class InputRename(RenameOperation):
    """Rename an input action, with its uses."""

    op: Literal["input.rename"] = "input.rename"
    action: str
    to: str = Field(pattern=ACTION_NAME)

    @property
    def target(self) -> str:
        return PROJECT_FILE

    def _in_words(self) -> str:
        return f"Rename the input action {self.action} to {self.to}"
