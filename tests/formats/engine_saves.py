"""Has the real engine produce the `before` and `after` of a splice."""

import json
import os
import subprocess
from pathlib import Path

from idpcs.formats.scene_text import EXT, SceneText, replace_references
from idpcs.formats.splice_section import NODE_ID_ATTRIBUTES

DRIVER = Path(__file__).with_name("save_twice.gd")


def save_twice(root, jobs, timeout=240):
    """For each (scene, GDScript edit), the two saves. None where the engine could not make them."""
    folder = root / ".jobs"
    folder.mkdir(exist_ok=True)
    for earlier in folder.glob("*.tscn"):
        earlier.unlink()
    listed = json.dumps([{"scene": scene, "edit": edit} for scene, edit in jobs])
    (folder / "jobs.json").write_text(listed, encoding="utf-8")
    home = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), str(folder / "home"))
    command = ["godot", "--headless", "--editor", "--lsp-port", "0", "--dap-port", "0", "--script", DRIVER]
    with (folder / "log.txt").open("wb") as log:
        subprocess.run(
            [*command, "--path", root], env=os.environ | home, stdout=log, stderr=log, timeout=timeout
        )
    saves = [(folder / f"{index}.before.tscn", folder / f"{index}.after.tscn") for index in range(len(jobs))]
    return [(before.read_bytes(), after.read_bytes()) if after.exists() else None for before, after in saves]


def meaning(data):
    """A save by the engine, with resources written out in the place of their ids."""
    text = SceneText(data, "res://scene.tscn")

    def spell(reference):
        section = text.resources[reference]
        return text.file_of(section) if reference.tag == EXT else f"<{' '.join(lines(section))}>"

    def lines(section):
        entries = (*section.header, *section.body)
        kept = (entry for entry in entries if entry.name not in {"id", *NODE_ID_ATTRIBUTES})
        return [f"{entry.name}={replace_references(entry.value, spell)}" for entry in kept]

    nodes = [lines(node) for node in text.nodes.values()]
    return [*nodes, *sorted(map(lines, text.connections.values())), sorted(text.editables)]
