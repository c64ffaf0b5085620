"""Decides whether a project is any worse with a change than without it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from idpcs.adapters.godot.game import Run, load_files, play
from idpcs.adapters.godot.mirror import with_overlay
from idpcs.adapters.godot.stage import Stage
from idpcs.graph.project_graph import ProjectGraph, seen_by_engine
from idpcs.records.evidence import Finding, Level, LevelResult
from idpcs.system.file_index import Versions, fingerprint
from idpcs.system.files import Contents
from idpcs.system.project import ADDON_FOLDER
from idpcs.verify.engine_findings import ENDINGS, distinct, findings_of, only_new

_CODE = (".gd", ".gdshader")
_DATA = (".tscn", ".scn", ".tres", ".res", ".json")
_UNCOMPILED_CODE = (".cs", ".glsl")
_SHADER_INCLUDE = ".gdshaderinc"
_REMEMBERED_STATES = 16
_NAMED_FILES = 5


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
        # What runs have found in each recent state of the project, oldest first.
        self._known: dict[object, list[Finding]] = {}

    def verify(self, versions: Versions, change: Contents, base: Contents) -> Verification:
        """Compares the project with `base` on top to the same with `change` on top of that."""
        affected = change.keys() | self._graph.dependents(change)
        game, loading, found = self._examine(versions, base | change, affected)
        rewritten = [
            Finding(level="runtime", file=path, message="The project's own code rewrote this file as it ran.")
            for path, data in change.items()
            if self._stage.mirror.read(path) != data and not path.endswith(".import")
        ]
        # The game runs without the change only if something is not yet known to have been there.
        earlier = self._state(versions, base)
        if new := only_new(found, self._known.get(earlier, [])):
            self._examine(versions, base, affected)
            new = only_new(found, self._known[earlier])
        files = _to_check(affected, with_overlay(versions, base | change))
        has_shader = any(path.endswith(".gdshader") for path in files)
        uncompiled = _UNCOMPILED_CODE if has_shader else (*_UNCOMPILED_CODE, _SHADER_INCLUDE)
        code = [
            path for path in files if path.endswith(_CODE) or (path in change and path.endswith(uncompiled))
        ]
        levels = [
            _loading_result(
                "structure", "scenes and resources load", [p for p in files if p.endswith(_DATA)], loading
            ),
            _loading_result("syntax", "scripts compile", code, loading),
            _playing_result(game),
        ]
        shown = _causes(new) + rewritten
        levels = [_with_findings(result, shown) for result in levels]
        log = f"{game.output}\n--- Loading the affected files ---\n{loading.output}"
        return Verification(shown, len(found) - len(new), levels, log)

    def _examine(
        self, versions: Versions, overlay: Contents, affected: set[str]
    ) -> tuple[Run, Run, list[Finding]]:
        self._stage.show(versions, overlay)
        files = _to_check(affected, with_overlay(versions, overlay))
        with ThreadPoolExecutor(1) as beside:
            loading = beside.submit(load_files, self._stage, [p for p in files if p.endswith(_CODE + _DATA)])
            game = play(self._stage)
        found = findings_of([game, loading.result()], self._stage.mirror.read)
        state = self._state(versions, overlay)
        self._known[state] = distinct(self._known.pop(state, []) + found)
        for forgotten in list(self._known)[:-_REMEMBERED_STATES]:
            del self._known[forgotten]
        return game, loading.result(), found

    def _state(self, versions: Versions, overlay: Contents) -> object:
        return fingerprint(with_overlay(versions, overlay)), self._stage.engine()


def _to_check(affected: set[str], present: Versions) -> list[str]:
    return sorted(path for path in affected & seen_by_engine(present) if not path.startswith(ADDON_FOLDER))


def _causes(findings: list[Finding]) -> list[Finding]:
    """A script that does not compile fails in many places, and only its own errors help."""
    return [finding for finding in findings if finding.level == "syntax"] or findings


def _loading_result(level: Level, claim: str, files: list[str], run: Run) -> LevelResult:
    if missed := [path for path in files if path not in run.loaded]:
        named = ", ".join(missed[:_NAMED_FILES]) + (" and more" if len(missed) > _NAMED_FILES else "")
        return LevelResult(level=level, status="not_checked", detail=f"The engine could not check {named}.")
    return LevelResult(level=level, status="passed", detail=f"Affected {claim}: {len(files)}.")


def _playing_result(run: Run) -> LevelResult:
    if run.ending == "finished":
        detail = f"The game ran {run.frames} frames headless, with no input and no new error."
        return LevelResult(level="runtime", status="passed", detail=detail)
    detail = f"{ENDINGS[run.ending].format(frames=run.frames)} That is so without this change too."
    return LevelResult(level="runtime", status="not_checked", detail=detail)


def _with_findings(result: LevelResult, shown: list[Finding]) -> LevelResult:
    if count := sum(finding.level == result.level for finding in shown):
        return LevelResult(level=result.level, status="failed", detail=f"New findings: {count}.")
    if any(finding.level == "syntax" for finding in shown):
        return LevelResult(level=result.level, status="not_checked", detail="The scripts must compile first.")
    return result
