"""Draws the cases from a seed: evenly over the kinds and the projects."""

import difflib
import itertools
from dataclasses import dataclass
from random import Random

from tests.benchmarks.faults import harmless, scene_faults, script_faults

REAL_COMMIT = "real_commit"
_SITES_CONSIDERED = 12


@dataclass
class Case:
    project: str
    kind: str
    is_fault: bool
    change: dict
    """Each file's new text, or None to delete it."""
    commit: str | None = None
    id: str = ""

    def diff(self, project):
        lines = [f"=== {self.project} {self.id} {self.commit or ''}"]
        for file, text in () if self.commit else self.change.items():
            old = project.texts.get(file, "").splitlines()
            changed = difflib.unified_diff(old, text.splitlines(), lineterm="", n=0) if text and old else []
            lines += [file if text else f"{file} is deleted", *list(changed)[2:]]
        return "\n".join(lines)


def draw(projects, histories, seed, faults, harmless_edits):
    random = Random(seed)
    commits = harmless_edits // 2
    cases = [
        *_spread(_pools(projects, script_faults.KINDS + scene_faults.KINDS, True, seed), faults, random),
        *_spread(_pools(projects, harmless.KINDS, False, seed), harmless_edits - commits, random),
        *_spread(
            {REAL_COMMIT: {name: _commits(name, each, seed) for name, each in histories.items()}},
            commits,
            random,
        ),
    ]
    for number, case in enumerate(cases):
        case.id = f"{seed}-{number}-{case.kind}"
    return cases


def _pools(projects, kinds, is_fault, seed):
    return {
        kind.__name__: {
            name: _sites(name, project, kind, is_fault, seed) for name, project in projects.items()
        }
        for kind in kinds
    }


def _sites(name, project, kind, is_fault, seed):
    """A kind may yield a function, to put off work that is only needed for the site that is drawn."""
    random = Random(f"{seed} {name} {kind.__name__}")
    sample = project.mixed(itertools.islice(kind(project, random), _SITES_CONSIDERED))
    seen = []
    for site in sample:
        change = site() if callable(site) else site
        if (
            change
            and change not in seen
            and any(text != project.texts.get(file, "") for file, text in change.items())
        ):
            seen.append(change)
            yield Case(name, kind.__name__, is_fault, change)


def _commits(name, history, seed):
    commits = list(history.commits())
    Random(f"{seed} {name}").shuffle(commits)
    for commit in commits:
        if change := history.change(commit):
            yield Case(name, REAL_COMMIT, False, change, commit)


def _spread(pools, count, random):
    """Takes from each kind in turn, and from the project that has given the fewest."""
    cases = []
    for kind in itertools.cycle(random.sample(sorted(pools), len(pools))):
        if len(cases) == count or not any(pools.values()):
            return cases
        sources = pools[kind]
        while sources:
            name = min(
                sources, key=lambda each: sum(case.project == each for case in cases) + 3 * random.random()
            )
            if case := next(sources[name], None):
                cases.append(case)
                break
            del sources[name]
    return cases
