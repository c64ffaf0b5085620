"""Export presets, and the files that declare plugins and extensions."""

import re

from idpcs.formats.text_resource import Document
from idpcs.formats.variant_text import strings_in, unquote
from idpcs.graph.facts import Facts
from idpcs.graph.model import Edge, Element, Kind, Relation, part_id
from idpcs.graph.sources.texts import decoded, link, mentions, numbered
from idpcs.system.project import PROJECT_FILE

# Each preset has a few hundred options, of which only the paths matter.
_PRESET = re.compile(r"\n\[preset\.\d+\]\n(?:[^\[\n][^\n]*\n|\n)*")
_QUOTED_FILE = re.compile(r'^[ \t]*[^;#\s][^\n"]*"([^"\n]+\.\w+)"', re.MULTILINE)


def read_export_presets(data: bytes, path: str) -> Facts:
    text = decoded(data)
    facts = Facts(kind=Kind.SETTINGS, links=mentions(text, path))
    for line, found in numbered(_PRESET, f"\n{text}\n"):
        preset = Document.parse(("\n" * (line - 1) + found[0][1:]).encode(), path).sections[0]
        values = preset.properties
        name = unquote(values.get("name", preset.tag))
        target = part_id(path, Kind.BUILD_TARGET, name)
        facts.parts.append(Element(target, Kind.BUILD_TARGET, name, path, line))
        is_selection = unquote(values.get("export_filter", "")) in ("scenes", "resources")
        exported = strings_in(values.get("export_files", "")) if is_selection else []
        facts.edges += [
            Edge(each, target, Relation.EXPORTS_TO, path, line) for each in (PROJECT_FILE, *exported)
        ]
    return facts


def read_plugin(data: bytes, path: str) -> Facts:
    facts = Facts(kind=Kind.SETTINGS)
    for section in Document.parse(data, path).tagged("plugin"):
        if (entry := section.entry("script")) and (script := unquote(entry.value)):
            facts.links.append(link(script, path, entry.line, is_guess=False))
    return facts


def read_extension(data: bytes, path: str) -> Facts:
    """Few projects hold the libraries of every system, so one that is missing is no fault."""
    files = numbered(_QUOTED_FILE, decoded(data))
    return Facts(kind=Kind.SETTINGS, links=[link(at[1], path, line, is_guess=True) for line, at in files])


def read_bitmap_font(data: bytes, path: str) -> Facts:
    pages = numbered(re.compile(r'\bfile="([^"\n]+)"'), decoded(data))
    return Facts(links=[link(found[1], path, line, is_guess=True) for line, found in pages])
