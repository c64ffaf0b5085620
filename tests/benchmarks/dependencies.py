"""Counts how many of the dependencies that the engine reports are edges of the graph.

python -m tests.benchmarks.dependencies PROJECT... [--import]
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.support.engine_dependencies import engine_dependencies, graph_dependencies, run_engine, scanned


def compare(source, always_import):
    """How many the engine reports, and those that the graph lacks."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_DATA_HOME=f"{scratch}/data", XDG_CACHE_HOME=f"{scratch}/cache")
        folder = Path(scratch, "copy", "project")
        shutil.copytree(source, folder, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns(".git"))
        reported = engine_dependencies(folder)
        found = graph_dependencies(scanned(folder).graph)
        # Before an import the engine knows no uids, and so reports the stale path of a file that has moved.
        if always_import or reported - found:
            run_engine(folder, "--import")
            reported = engine_dependencies(folder)
            found = graph_dependencies(scanned(folder).graph)
        return len(reported), sorted(reported - found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument(
        "--import", dest="imports", action="store_true", help="always import, to include what models need"
    )
    options = parser.parse_args()
    total = missed = 0
    for project in options.projects:
        reported, lacking = compare(project, options.imports)
        total, missed = total + reported, missed + len(lacking)
        print(f"{reported - len(lacking):5} of {reported:5}  {project}", flush=True)
        for path, needed in lacking:
            print(f"        {path} needs {needed}")
    print(f"{total - missed} of {total} dependencies in {len(options.projects)} projects")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
