"""Merges scenes by node and property, for when the editor has rewritten the lines around an edit."""

from idpcs.formats.scene_delta import SceneDelta, scene_delta
from idpcs.formats.scene_text import SceneText, lineage
from idpcs.formats.splice import splice
from idpcs.records.errors import InputError

_NO_DIFFERENCE = SceneDelta(changed={}, added=[], removed=[], connected=[], disconnected=[])


def merge_scene(base: bytes, ours: bytes, theirs: bytes, path: str) -> bytes | None:
    """Makes the edit from `base` to `theirs` in `ours`. None if that would lose anything of ours."""
    try:
        merged = splice(ours, base, theirs, path, lambda _: True)
        taken_back = splice(merged, theirs, base, path, lambda _: True)
        before, after = SceneText(ours, path), SceneText(merged, path)
    except InputError:
        return None
    removed = before.nodes.keys() - after.nodes.keys()
    ends = [end for key in after.connections for end in (key.source, key.target)]
    leaves_orphans = any(removed.intersection(lineage(node)) for node in [*after.nodes, *ends])
    # The splice overwrites, so only a way back to our own scene shows that nothing of it was lost.
    return None if leaves_orphans or scene_delta(ours, taken_back, path) != _NO_DIFFERENCE else merged
