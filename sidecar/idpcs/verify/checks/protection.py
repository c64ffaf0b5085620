"""Judges protected files and nodes by their digests."""

from idpcs.adapters.godot.mirror import with_overlay
from idpcs.graph.readers import subject_of
from idpcs.operations.base import short
from idpcs.operations.checks import FilesCheck, NodeCheck, site_of
from idpcs.system.files import digest
from idpcs.system.project import RES
from idpcs.verify.checks.outcome import Breach, Outcome
from idpcs.verify.checks.reach import is_protected
from idpcs.verify.checks.readings import Shape
from idpcs.verify.state import State

_DIGEST_LENGTH = 12


def file_digests(check: FilesCheck, state: State) -> dict[str, str]:
    """Line endings aside, since git converts them. The engine's own companions are left out too."""
    return {
        path: digest((state.read(path) or b"").replace(b"\r\n", b"\n"))[:_DIGEST_LENGTH]
        for path in sorted(with_overlay(state.versions, state.overlay))
        if subject_of(path) == path and is_protected(check, path)
    }


def judge_files(check: FilesCheck, state: State) -> Outcome:
    found = file_digests(check, state)
    differences = _differences(check.digests, found)
    for path in state.overlay:
        if subject_of(path) in found.keys() - {path} - differences.keys():
            differences[path] = "changed"
    breaches = tuple(
        Breach(f"{short(path)} is {how}.", path, version=found.get(path, ""))
        for path, how in differences.items()
    )
    return Outcome(breaches, f"Files as they were: {len(found)}.")


def judge_node(check: NodeCheck, shape: Shape) -> Outcome:
    site, found = short(site_of(check.scene, check.node)), shape.digests
    if not found:
        return Outcome((Breach(f"{site} is missing.", check.scene, is_absence=True),))
    breaches = tuple(
        Breach(
            f"{site} is {how}." if path == "." else f"{path}, below {site}, is {how}.",
            check.scene,
            version=found.get(path, ""),
        )
        for path, how in _differences(check.digests, found).items()
    )
    return Outcome(breaches + _overridden(check, shape.overrides), f"Nodes as they were: {len(found)}.")


def _overridden(check: NodeCheck, found: dict[str, str]) -> tuple[Breach, ...]:
    """An instance may be added or removed, and may take its overrides along to another name."""
    moved = {digest for site, digest in check.overrides.items() if site not in found}
    return tuple(
        Breach(
            f"{short(site)} is changed by an override.", RES + short(site).partition(":")[0], version=digest
        )
        for site, digest in found.items()
        if digest != check.overrides.get(site, "") and (site in check.overrides or digest not in moved)
    )


def _differences(kept: dict[str, str], found: dict[str, str]) -> dict[str, str]:
    return {
        name: "added" if name not in kept else "moved or deleted" if name not in found else "changed"
        for name in kept | found
        if kept.get(name) != found.get(name)
    }
