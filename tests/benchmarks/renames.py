"""Applies seeded random renames and moves to scratch copies of projects, and lets the engine judge them.

python -m tests.benchmarks.renames PROJECT... [--count 30] [--seed 1] [--judge-every 10]
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from idpcs.formats.project_settings import read_settings
from tests.support.client import connected
from tests.support.user import User

JUDGE = Path(__file__).with_name("renames_judge.gd")
ATTEMPTS_FOR_EACH = 3
ENGINE_SECONDS = 900
NODE = re.compile(r'^\[node name="([^"]+)"(?: type="\w+")? parent="([^"]+)".*', re.MULTILINE)
MEMBERS = {
    "signal": r"^signal (\w+)",
    "method": r"^(?:static )?func ((?:_on_|[a-z])\w+)",
    "variable": r"^@export\S*(?:\(.*\))? var (\w+)",
}
MOVABLE = (
    ".gd",
    ".tscn",
    ".tres",
    ".res",
    ".png",
    ".svg",
    ".webp",
    ".wav",
    ".ogg",
    ".glb",
    ".gdshader",
    ".ttf",
)


class Chooser:
    """Draws operations from the project's text as it is now. Each method may find nothing."""

    def __init__(self, project, seed):
        self.project, self.random, self.number = project, random.Random(seed), 0
        self.kinds = []

    def draw(self):
        while True:
            if not self.kinds:
                self.kinds = ["node", "reparent", "file", "file name", "folder", "action", *MEMBERS]
                self.random.shuffle(self.kinds)
            kind = self.kinds.pop()
            self.number += 1
            draw = {"node": self.node, "reparent": self.node, "action": self.action}.get(kind)
            if operation := (draw or (self.member if kind in MEMBERS else self.file))(kind):
                return kind, operation

    def files(self, *suffixes):
        found = (
            path.relative_to(self.project) for path in self.project.rglob("*") if path.suffix in suffixes
        )
        ignored = {path.parent.relative_to(self.project) for path in self.project.rglob(".gdignore")}
        return sorted(p for p in found if not p.parts[0].startswith(".") and ignored.isdisjoint(p.parents))

    def text(self, path):
        return (self.project / path).read_text(encoding="utf-8")

    def node(self, kind):
        nodes = [
            (scene, f"{found[2]}/{found[1]}".removeprefix("./"))
            for scene in self.files(".tscn")
            for found in NODE.finditer(self.text(scene))
            if " type=" in found[0] or " instance=" in found[0]
        ]
        # Most nodes are named by nothing, and renaming those shows little.
        texts = "\n".join(map(self.text, self.files(".gd", ".tscn")))
        named = set(
            re.findall(r"\w+", " ".join(re.findall(r'(?:[$%]|get_node\(|NodePath\()\^?"?[\w/.]+', texts)))
        )
        if not (nodes := [each for each in nodes if named & set(each[1].split("/")[-1:])] or nodes):
            return None
        scene, node = self.random.choice(nodes)
        place = {"scene": res(scene), "node": node}
        if kind == "node":
            return {
                "op": "node.rename",
                **place,
                "to": self.random.choice(["Part{}", "Part {}"]).format(self.number),
            }
        others = [".", *(f"{f[2]}/{f[1]}".removeprefix("./") for f in NODE.finditer(self.text(scene)))]
        parents = [
            p for p in others if not f"{p}/".startswith(f"{node}/") and p != (node.rpartition("/")[0] or ".")
        ]
        return parents and {"op": "node.move", **place, "parent": self.random.choice(parents)}

    def file(self, kind):
        files = self.files(*MOVABLE)
        suffix = self.random.choice(sorted({path.suffix for path in files}))
        path = self.random.choice([each for each in files if each.suffix == suffix])
        folders = sorted({each.parent for each in files} | {Path(f"new folder {self.number}")})
        if kind == "file name":
            to = path.with_stem(f"renamed_{self.number}")
        elif kind == "file":
            to = self.random.choice([each for each in folders if each != path.parent]) / path.name
        elif (path := path.parent) == Path():
            return None
        else:
            to = self.random.choice([path.parent, Path("deeper/down")]) / f"folder_{self.number}"
        return {"op": "file.move", "path": res(path), "to": res(to)}

    def member(self, kind):
        found = [
            (s, name)
            for s in self.files(".gd")
            for name in re.findall(MEMBERS[kind], self.text(s), re.MULTILINE)
        ]
        if not found:
            return None
        script, name = self.random.choice(found)
        return {"op": "symbol.rename", "script": res(script), "name": name, "to": f"{kind}_{self.number}"}

    def action(self, _kind):
        settings = read_settings((self.project / "project.godot").read_bytes())
        actions = [name.removeprefix("input/") for name in settings if re.match("input/(?!ui_)", name)]
        return actions and {
            "op": "input.rename",
            "action": self.random.choice(actions),
            "to": f"act_{self.number}",
        }


def res(path):
    return f"res://{path.as_posix()}"


def godot(user, *arguments):
    command = ["godot", "--headless", *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "timeout": ENGINE_SECONDS}
    return subprocess.run(command, cwd=user.project, env=user.env, errors="replace", **options).stdout


def judge(user):
    """How many references of each kind hold, which ones dangle, and what the engine complains of."""
    godot(user, "--import", "--lsp-port", "0", "--dap-port", "0")
    loading = godot(user, "--script", JUDGE)
    playing = godot(user, "--fixed-fps", "60", "--quit-after", "120")
    verdict = json.loads(re.search(r"^JUDGED (.*)", loading, re.MULTILINE)[1])
    complaints = re.findall(r"^(?:\w+ )?(?:ERROR|WARNING):.*", loading + playing, re.MULTILINE)
    verdict["dangling"]["engine messages"] = sorted({each for each in complaints if " at exit" not in each})
    return verdict


def worse(before, after):
    """Names change, so references are compared by their number."""
    lost = [
        f"{kind}: {count} held, and now {after['held'].get(kind, 0)}"
        for kind, count in before["held"].items()
        if after["held"].get(kind, 0) < count
    ]
    for kind, now in after["dangling"].items():
        if len(now) > len(earlier := before["dangling"].get(kind, [])):
            lost += [f"{kind}: {each}" for each in Counter(now) - Counter(earlier)]
    return lost


def attempt(client, operation):
    """Gives the outcome, and the reason unless it was applied."""
    proposed = client.propose(operation)
    change = client.call("change.wait", id=proposed["change"])
    if change["verdict"] == "accept":
        client.call("change.approve", id=change["change"], weaken=True)
        return "applied", ""
    reason = change["findings"][0]["message"] if change["findings"] else change["message"]
    return "refused" if reason.startswith("Operation 1") else "not accepted", reason


def run(project, options):
    counts = Counter(dict.fromkeys(("applied", "refused", "not accepted", "broken"), 0))
    with ExitStack() as stack:
        folder = (
            options.keep / project.name
            if options.keep
            else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        )
        user = User(folder, project)
        user.settings(idle_seconds=ENGINE_SECONDS)
        stack.callback(user.stop)
        last = judge(user)
        print(f"{project.name}: {last['held']}", flush=True)
        chooser, attempts = Chooser(user.project, options.seed), options.count * ATTEMPTS_FOR_EACH
        for number in range(1, attempts + 1):
            kind, operation = chooser.draw()
            with connected(user) as client:
                outcome, reason = attempt(client, operation)
            counts[outcome] += 1
            print(f"  {outcome} ({kind}): {' '.join(operation.values())}\n    {reason}".rstrip(), flush=True)
            is_last = counts["applied"] == options.count or number == attempts
            if is_last or (outcome == "applied" and counts["applied"] % options.judge_every == 0):
                now = judge(user)
                for fault in worse(last, now):
                    counts["broken"] += 1
                    print(f"  BROKEN {fault}", flush=True)
                last = now
            if is_last:
                break
    print(f"{project.name}: " + ", ".join(f"{count} {name}" for name, count in counts.items()), flush=True)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=30, help="how many to apply to each project")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--judge-every", type=int, default=10, metavar="N", help="and after the last")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the copies here")
    options = parser.parse_args()
    results = [run(project.resolve(), options) for project in options.projects]
    return int(any(counts["broken"] or counts["applied"] < options.count for counts in results))


if __name__ == "__main__":
    raise SystemExit(main())
