"""Seeds faults and harmless edits into copies of real projects, and submits each as a plan.

python -m tests.benchmarks.faults PROJECT... [--repository GIT_FOLDER@REVISION]... --results FILE

Results are added to the file as they come, so the same command takes up where it stopped.
"""

import argparse
import json
import re
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from tests.benchmarks.faults.boot_check import BootCheck
from tests.benchmarks.faults.cases import draw
from tests.benchmarks.faults.history import History
from tests.benchmarks.faults.project import Project
from tests.benchmarks.faults.report import report
from tests.support.client import connected
from tests.support.user import User

writing = threading.Lock()


def engine_names():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["godot", "--headless", "--dump-extension-api"], cwd=folder, capture_output=True, check=True
        )
        return set(
            re.findall(r'"name": "(\w+)"', Path(folder, "extension_api.json").read_text(encoding="utf-8"))
        )


def operations(change):
    """A file's .uid goes with it when it is deleted."""
    for name, text in sorted(change.items(), key=lambda item: item[1] is None):
        if text is not None:
            yield {"op": "file.write", "path": f"res://{name}", "text": text, "overwrite": True}
        elif not name.endswith(".uid"):
            yield {"op": "file.delete", "path": f"res://{name}"}


def submit(client, case):
    started = time.monotonic()
    change = client.call("change.wait", id=client.propose(*operations(case.change))["change"])
    seconds = round(time.monotonic() - started, 2)
    details = [level["detail"] for level in (change.get("evidence") or {}).get("levels", [])]
    # A plan that failed for a reason other than its fault says nothing.
    was_judged = change["verdict"] in ("accept", "revise") and (
        "The plan could not be carried out." not in details or "is still used by" in str(change["findings"])
    )
    if "reject" in change["actions"]:
        client.call("change.reject", id=change["change"])
    return {
        "refused": change["verdict"] != "accept",
        "judged": was_judged,
        "seconds": seconds,
        "findings": change["findings"][:3] or change["message"],
    }


def run_project(folder, history, cases, options):
    with tempfile.TemporaryDirectory() as scratch:
        user = User(Path(scratch), folder)
        for file in user.project.rglob("*"):
            file.chmod(file.stat().st_mode | 0o200)
        subprocess.run(
            ["godot", "--headless", "--import"], cwd=user.project, env=user.env, capture_output=True
        )
        boot = None if options.no_boot_check else BootCheck(user.project, Path(scratch, "boot"), user.env)
        order = list(history.commits()) if history else []
        try:
            with connected(user) as client:
                for case in sorted(cases, key=lambda case: order.index(case.commit) if case.commit else -1):
                    if case.commit:
                        history.check_out(f"{case.commit}~", user.project)
                    if case.commit and boot:
                        history.check_out(f"{case.commit}~", boot.folder)
                        boot.start_over()
                    row = {
                        name: getattr(case, name) for name in ("id", "project", "kind", "is_fault", "commit")
                    }
                    row |= {"files": sorted(case.change)} | submit(client, case)
                    row["boot_refused"] = boot.refuses(case.change) if boot else None
                    with writing, options.results.open("a", encoding="utf-8") as file:
                        file.write(json.dumps(row) + "\n")
        finally:
            user.stop()


def recorded(file):
    return (
        [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()] if file.exists() else []
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path, metavar="PROJECT")
    parser.add_argument("--repository", action="append", default=[], help="where a project's commits are")
    parser.add_argument("--results", type=Path, required=True, help="a file of JSON lines")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--harmless", type=int, default=100)
    parser.add_argument("--only", default="", metavar="REGEX", help="of 'PROJECT CASE', to run a subset")
    parser.add_argument("--jobs", type=int, default=2, help="how many projects run at once")
    parser.add_argument("--no-boot-check", action="store_true")
    parser.add_argument("--show", action="store_true", help="print the cases as diffs, and run nothing")
    options = parser.parse_args()

    folders = {"/".join(folder.resolve().parts[-2:]): folder for folder in options.projects}
    names = engine_names()
    projects = {name: Project(folder, names, Random(options.seed)) for name, folder in folders.items()}
    found = {name: History.find(folder, options.repository) for name, folder in folders.items()}
    histories = {name: history for name, history in found.items() if history}
    cases = draw(projects, histories, options.seed, options.faults, options.harmless)
    cases = [case for case in cases if re.search(options.only, f"{case.project} {case.id}")]
    if options.show:
        for case in cases:
            print(case.diff(projects[case.project]))
        return
    done = {(row["project"], row["id"]) for row in recorded(options.results)}
    waiting = {
        name: [case for case in cases if case.project == name and (name, case.id) not in done]
        for name in folders
    }
    largest_first = sorted(filter(waiting.get, folders), key=lambda name: -len(projects[name].files))
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = [
            pool.submit(run_project, folders[name], found[name], waiting[name], options)
            for name in largest_first
        ]
    wanted = {(case.project, case.id) for case in cases}
    print(report([row for row in recorded(options.results) if (row["project"], row["id"]) in wanted]))
    for run in runs:
        run.result()


if __name__ == "__main__":
    main()
