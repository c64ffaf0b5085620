"""A plain reading of a project's text, for choosing where to edit. It shares nothing with the product."""

import functools
import re
from dataclasses import dataclass

TEXTS = (".gd", ".tscn", ".tres", ".gdshader", ".gdshaderinc", ".godot", ".csv", ".json", ".cfg", ".uid")
_COMMENT_OR_STRING = re.compile(r'"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'|#.*')
_SECTION = re.compile(
    r"^\[(?:node|connection|editable|sub_resource|ext_resource|resource)\b.*\]$", re.MULTILINE
)


@dataclass
class Section:
    file: str
    text: str
    start: int

    def __getitem__(self, name):
        found = re.search(rf'\b{name}="([^"]*)"', self.text.partition("\n")[0])
        return found[1] if found else None

    @functools.cached_property
    def tag(self):
        return re.match(r"\[(\w+)", self.text)[1]

    @property
    def path(self):
        """A node's, from its scene's root."""
        parent = self["parent"]
        return "." if parent is None else self["name"] if parent == "." else f"{parent}/{self['name']}"


class Project:
    """Paths have no res://. Add-ons are read, but never chosen for an edit.

    Lists of places come in a random order, so that the first few that fit are a fair sample.
    """

    def __init__(self, folder, engine_names, random):
        self._random = random
        self.engine_names = engine_names
        files = [file for file in folder.rglob("*") if file.is_file()]
        ignored = tuple(
            f"{file.parent.relative_to(folder).as_posix()}/" for file in files if file.name == ".gdignore"
        )
        names = (file.relative_to(folder).as_posix() for file in files)
        self.files = sorted(name for name in names if "/." not in f"/{name}" and not name.startswith(ignored))
        self.texts = {
            name: (folder / name).read_bytes().decode(errors="replace")
            for name in self.files
            if name.endswith(TEXTS)
        }

    def mixed(self, items):
        items = list(items)
        self._random.shuffle(items)
        return items

    def own(self, *suffixes):
        return [name for name in self.texts if name.endswith(suffixes) and not name.startswith("addons/")]

    @functools.cached_property
    def code(self):
        """Each script with its comments blanked."""
        return {
            name: _COMMENT_OR_STRING.sub(
                lambda found: " " * len(found[0]) if found[0][0] == "#" else found[0], text
            )
            for name, text in self.texts.items()
            if name.endswith(".gd")
        }

    @functools.cached_property
    def bare(self):
        """Each script with its strings blanked too."""
        return {
            name: _COMMENT_OR_STRING.sub(lambda found: " " * len(found[0]), text)
            for name, text in self.code.items()
        }

    @functools.cached_property
    def sections(self):
        found = {}
        for name in self.own(".tscn", ".tres"):
            text = self.texts[name]
            starts = [each.start() for each in _SECTION.finditer(text)]
            ends = [*starts[1:], len(text)]
            found[name] = [Section(name, text[a:b], a) for a, b in zip(starts, ends, strict=False)]
        return found

    def tagged(self, tag, file=None):
        files = [file] if file else self.sections
        found = [each for name in files for each in self.sections[name] if each.tag == tag]
        return found if file else self.mixed(found)

    def external(self, file, identifier):
        section = next((each for each in self.tagged("ext_resource", file) if each["id"] == identifier), None)
        return section and section["path"].removeprefix("res://")

    @property
    def scripted(self):
        """Each node that has one of the project's own scripts, with that script."""
        return self.mixed(self._scripted)

    @functools.cached_property
    def _scripted(self):
        pairs = []
        for node in self.tagged("node"):
            if found := re.search(r'^script = ExtResource\("(.*)"\)', node.text, re.MULTILINE):
                script = self.external(node.file, found[1])
                if script in self.code and not script.startswith("addons/"):
                    pairs.append((node, script))
        return pairs

    @functools.cached_property
    def attached(self):
        """The scripts that a node runs."""
        autoloads = re.findall(r'="\*?res://(.*\.gd)"', self.texts["project.godot"])
        return sorted({script for _, script in self.scripted} | set(autoloads).intersection(self.own(".gd")))

    def matches(self, pattern, scripts=None, *, strings=True):
        """(script, match) for the scripts that nodes run, outside comments."""
        compiled = re.compile(pattern, re.MULTILINE)
        texts = self.code if strings else self.bare
        return self.mixed(
            (name, found) for name in scripts or self.attached for found in compiled.finditer(texts[name])
        )

    @functools.cached_property
    def _declared(self):
        counts = {}
        for text in self.bare.values():
            for name in re.findall(r"\b(?:func|var|signal|const|class|enum)\s+(\w+)", text):
                counts[name] = counts.get(name, 0) + 1
        return counts

    def is_unique(self, name):
        """Declared once, and no name of the engine's: so every use of it means that declaration."""
        return self._declared.get(name) == 1 and name not in self.engine_names

    def is_unknown(self, name):
        return name not in self.engine_names and not any(name in text for text in self.texts.values())

    def users(self, name, pattern, but=None):
        """The scripts whose code holds `name` as the pattern's {} says."""
        compiled = re.compile(pattern.format(name))
        holders = (script for script in self.own(".gd") if script != but and name in self.bare[script])
        return [script for script in holders if compiled.search(self.bare[script])]

    def spliced(self, file, start, end, new):
        return {file: self.texts[file][:start] + new + self.texts[file][end:]}

    def with_section(self, section, new):
        return self.spliced(section.file, section.start, section.start + len(section.text), new)

    def reworded(self, files, old, new):
        pattern = re.compile(rf"\b{re.escape(old)}\b")
        return {
            name: pattern.sub(new, self.texts[name]) for name in files if pattern.search(self.texts[name])
        }

    def moved(self, file, target):
        """With its uid."""
        ends = [end for end in ("", ".uid") if file + end in self.texts]
        return {file + end: None for end in ends} | {target + end: self.texts[file + end] for end in ends}


def misspelt(word, random):
    at = random.randrange(1, len(word) - 1)
    slips = [
        word[:at] + word[at + 1 :],
        word[:at] + word[at] + word[at:],
        word[:at] + word[at + 1] + word[at] + word[at + 2 :],
    ]
    return random.choice([slip for slip in slips if slip != word])


def inserted(project, script, header, lines):
    """Puts statements first in the block that a matched line opens."""
    text = project.texts[script]
    at = text.index("\n", header.end() - 1) + 1
    indent = re.compile(r"(?:[ \t\r]*\n)*([ \t]*)").match(project.code[script], at)[1]
    step = "\t" if "\t" in indent else "    "
    return project.spliced(
        script, at, at, "".join(indent + line.replace("\t", step) + "\n" for line in lines)
    )


def with_node_renamed(text, node, name):
    """As the editor would leave the scene: children, connections and tracks follow."""
    parent = node["parent"]
    path = name if parent == "." else f"{parent}/{name}"
    header = node.text.partition("\n")[0]
    text = text.replace(header, header.replace(f'name="{node["name"]}"', f'name="{name}"', 1))
    text = re.sub(rf'\b(parent|from|to|editable path)="{re.escape(node.path)}(?=[/"])', rf'\1="{path}', text)
    step = re.compile(rf'(?<=["/]){re.escape(node["name"])}(?=["/:])')
    return re.sub(r'NodePath\("[^"]*"\)', lambda found: step.sub(name, found[0]), text)
