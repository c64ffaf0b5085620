"""Which scripts a script extends."""

from idpcs.formats.scene_text import absolute_path
from idpcs.graph.project_graph import ProjectGraph


def with_bases(script: str | None, graph: ProjectGraph) -> list[str]:
    """The script, then those that it extends, as far as they are GDScript."""
    found: list[str] = []
    while script and script not in found and (outline := graph.outline(script)):
        found.append(script)
        base = outline.extends
        script = base and (graph.script_of_class(base) or graph.resolve(absolute_path(base, script)))
    return found
