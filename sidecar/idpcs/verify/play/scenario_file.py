"""A scenario with the file that it came from, so that a failure can name its line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from idpcs.operations.scenario import Scenario
from idpcs.records.errors import InputError
from idpcs.system.yaml_files import LARGEST_BYTES, load_record
from idpcs.verify.play.game import Failure
from idpcs.verify.play.runner import PlayResult


@dataclass(frozen=True)
class ScenarioFile:
    name: str
    data: bytes
    scenario: Scenario

    @classmethod
    def read(cls, file: Path, name: str) -> "ScenarioFile":
        if not file.is_file():
            raise InputError(f"There is no scenario file {name}.", file=name)
        with file.open("rb") as stream:
            data = stream.read(LARGEST_BYTES + 1)
        return cls(name, data, load_record(Scenario, data, name))

    def place(self, result: PlayResult) -> dict[str, Any]:
        """The result's message and findings, with this file's lines."""
        findings = [
            failure.finding.model_dump()
            | ({} if failure.file else {"file": self.name, "line": self._line(failure)})
            for failure in result.failures
        ]
        if result.passed:
            return {"findings": findings}
        cause = result.failures[0]
        message = f"{self.name}:{self._line(cause)}: frame {cause.frame}: {cause.finding}"
        return {"findings": findings, "message": message}

    def _line(self, failure: Failure) -> int:
        """Of the step, or else of the setting whose text the message quotes."""
        try:
            root: Any = yaml.compose(self.data, yaml.CSafeLoader)
        except yaml.YAMLError:
            return 1  # JSON with escapes that YAML lacks.
        by_name = {key.value: value for key, value in root.value}
        if failure.step is not None and not failure.message.startswith("telemetry "):
            return int(by_name.pop("steps").value[failure.step].start_mark.line) + 1
        del by_name["steps"]
        quoted = (
            node for value in by_name.values() for node in _texts(value) if node.value in failure.message
        )
        node = max(quoted, key=lambda node: len(node.value), default=None)
        return node.start_mark.line + 1 if node else 1


def _texts(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        return [node]
    children = (
        [part for pair in node.value for part in pair] if isinstance(node, yaml.MappingNode) else node.value
    )
    return [text for child in children for text in _texts(child)]
