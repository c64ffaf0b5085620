"""The keys of gettext catalogues and of translation tables."""

import posixpath
import re
from collections.abc import Iterator

from idpcs.formats.variant_text import strings_in
from idpcs.graph.facts import Facts
from idpcs.graph.model import Edge, Element, Kind, Relation, global_id
from idpcs.graph.sources.texts import decoded, numbered

_MESSAGE_ID = re.compile(r'\nmsgid[ \t]+("[^\n]*(?:\n"[^\n]*)*)')
_LANGUAGES = (
    "af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fil fr ga gl gu he hi hr hu hy id is it "
    "ja ka kk km kn ko ku la lo lt lv mi mk ml mn mr ms mt my nb ne nl nn no pa pl pt ro ru si sk sl sq sr "
    "sv sw ta te th tl tr uk ur uz vi yue zh"
)
_LOCALE = re.compile(rf"(?:{_LANGUAGES.replace(' ', '|')})(?:[-_][A-Za-z0-9]+)*")


def messages(data: bytes, path: str) -> Iterator[Element]:
    """Of a .po or .pot file."""
    for line, found in numbered(_MESSAGE_ID, "\n" + decoded(data)):
        raw = found[1]
        if key := "".join(strings_in(raw)) if "\\" in raw or "\n" in raw else raw.rstrip()[1:-1]:
            yield _message(key, path, line)


def read_template(data: bytes, path: str) -> Facts:
    return Facts(kind=Kind.TRANSLATION, parts=list(messages(data, path)))


def read_catalogue(data: bytes, path: str) -> Facts:
    """Every language repeats its template's keys. For catalogues with none, see `joined.loose_messages`."""
    return Facts(kind=Kind.TRANSLATION)


def locales_in(header: list[str]) -> list[str]:
    """The languages of a table. None, unless most columns after the keys' are languages."""
    columns = [name.strip() for name in header[1:] if name.strip() and not name.startswith(("_", "?"))]
    return columns if 2 * sum(bool(_LOCALE.fullmatch(name)) for name in columns) > len(columns) else []


def table_facts(path: str, locales: list[str], keys: list[tuple[int, str]]) -> Facts:
    """Importing a table writes a file for each language. They count as existing, as git rarely has them."""
    facts = Facts(kind=Kind.TRANSLATION, parts=[_message(key, path, line) for line, key in keys if key])
    for locale in locales:
        generated = f"{posixpath.splitext(path)[0]}.{locale.replace('-', '_')}.translation"
        facts.parts.append(Element(generated, Kind.TRANSLATION, posixpath.basename(generated), path, 1))
        facts.edges.append(Edge(generated, path, Relation.IMPORTS_FROM, path, 1))
    return facts


def _message(key: str, path: str, line: int) -> Element:
    return Element(global_id(Kind.MESSAGE, key), Kind.MESSAGE, key, path, line)
