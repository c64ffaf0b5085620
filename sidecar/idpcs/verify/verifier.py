"""Decides whether a project is any worse with a change than without it."""

from dataclasses import dataclass

from idpcs.adapters.godot.game import FRAMES, GameRun, run_game
from idpcs.adapters.godot.mirror import with_overlay
from idpcs.adapters.godot.stage import Stage
from idpcs.graph.project_graph import ProjectGraph
from idpcs.records.evidence import Finding, Level, LevelResult
from idpcs.system.file_index import Versions, fingerprint
from idpcs.system.files import Contents
from idpcs.system.project import ADDON_FOLDER
from idpcs.verify.engine_findings import findings_of, only_new

_CODE = (".gd", ".gdshader")
_DATA = (".tscn", ".scn", ".tres", ".res", ".json")


@dataclass(frozen=True)
class Verification:
    findings: list[Finding]
    earlier_findings: int
    levels: list[LevelResult]
    log: str


class Verifier:
    """Use it during a turn on the stage."""

    def __init__(self, stage: Stage, graph: ProjectGraph) -> None:
        self._stage = stage
        self._graph = graph
        self._baseline: tuple[object, list[Finding]] | None = None

    def verify(self, versions: Versions, change: Contents, base: Contents) -> Verification:
        """Compares the project with `base` on top to the same with `change` on top of that."""
        affected = change.keys() | self._graph.dependents(change)
        files = sorted(
            path for path in affected if path.endswith(_CODE + _DATA) and not path.startswith(ADDON_FOLDER)
        )
        run, found = self._run(versions, base | change, files)
        rewritten = [
            Finding(level="runtime", file=path, message="The project's own code rewrote this file as it ran.")
            for path, data in change.items()
            if self._stage.mirror.read(path) != data and not path.endswith(".import")
        ]
        # A clean run needs nothing to compare with.
        earlier = self._earlier(versions, base, files) if found else []
        new = only_new(found, earlier) + rewritten
        files = [path for path in files if change.get(path, b"") is not None]
        return Verification(new, len(earlier), _levels(run, files, new), run.output)

    def _earlier(self, versions: Versions, base: Contents, files: list[str]) -> list[Finding]:
        key = fingerprint(with_overlay(versions, base)), files, self._stage.engine()
        if not self._baseline or self._baseline[0] != key:
            self._baseline = key, self._run(versions, base, files)[1]
        return self._baseline[1]

    def _run(self, versions: Versions, overlay: Contents, files: list[str]) -> tuple[GameRun, list[Finding]]:
        self._stage.show(versions, overlay)
        run = run_game(self._stage, files)
        return run, findings_of(run, self._stage.mirror.read)


def _levels(run: GameRun, files: list[str], findings: list[Finding]) -> list[LevelResult]:
    scripts = [path for path in files if path.endswith(_CODE)]
    data = [path for path in files if not path.endswith(_CODE)]

    def why_not_loaded(paths: list[str]) -> str:
        if run.cut_short:
            return "The run ended before the files were loaded."
        unusable = ", ".join(path for path in paths if path in run.unusable)
        return unusable and f"Errors elsewhere, or from before, keep these from loading: {unusable}."

    played = f"The game ran {run.frames} frames headless, with no input and no new error."
    if run.frames < FRAMES:
        played += " Then it quit by itself."
    outcomes: dict[Level, tuple[str, str]] = {
        "structure": (why_not_loaded(data), f"Affected scenes and resources load: {len(data)}."),
        "syntax": (why_not_loaded(scripts), f"Affected scripts compile: {len(scripts)}."),
        "runtime": (run.cut_short or ("" if run.frames else "No main scene could be run."), played),
    }
    results = []
    for level, (why_unchecked, passed) in outcomes.items():
        if count := sum(finding.level == level for finding in findings):
            results.append(LevelResult(level=level, status="failed", detail=f"New findings: {count}."))
        elif why_unchecked:
            results.append(LevelResult(level=level, status="not_checked", detail=why_unchecked))
        else:
            results.append(LevelResult(level=level, status="passed", detail=passed))
    return results
