"""Times the graph on a scratch copy of a project, and on one ten times its size. For Linux.

python -m tests.benchmarks.knowledge PROJECT [--peer PATH_OF_GODOT_MAP] [--rounds N]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from websockets.sync.client import connect

from tests.benchmarks.multiplied import multiply
from tests.support.client import connected
from tests.support.user import User

TIMES = 10
SAMPLED = 40
REST_SECONDS = 1
"""Between saves, as a person would leave."""


def whole_process(command, user):
    """Seconds, and the most memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=user.project, env=user.env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def medians(samples):
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def time_scans(user, rounds, peer=None):
    """The programs take turns, so that a busy moment slows each of them."""
    samples = {"first scan": [], "repeat scan": []}
    for _ in range(rounds):
        shutil.rmtree(user.folder / "cache", ignore_errors=True)
        for name in ("first scan", "repeat scan"):
            samples[name].append(whole_process([*user.command, "scan"], user))
        if peer:
            copy = shutil.copytree(user.project, user.folder / "peer's copy")
            samples.setdefault("peer", []).append(whole_process([peer, copy], user))
            shutil.rmtree(copy)
    return {name: medians(taken) for name, taken in samples.items()}


def spread(items, count):
    return items[:: max(1, len(items) // count)]


def seconds_of(client, method, **parameters):
    start = time.perf_counter()
    client.call(method, **parameters)
    return time.perf_counter() - start


def time_saves(user, client, scripts):
    """Until the sidecar announces the save unasked, and until a query has answered with the new function."""
    address = client.address
    headers = {"Authorization": f"Bearer {address['token']}"}
    announced, answered = [], []
    with connect(f"ws://127.0.0.1:{address['port']}", additional_headers=headers, proxy=None) as listener:
        for number, script in enumerate(scripts * 2):
            name = script.removeprefix("res://")
            text = user.read(name) + f"\n\nfunc just_added_{number}():\n\tpass\n"
            time.sleep(REST_SECONDS)
            start = time.perf_counter()
            user.write(name, text)
            if number >= len(scripts):
                client.call("graph.impact", target=f"{script}#function:just_added_{number}")
                answered.append(time.perf_counter() - start)
            while json.loads(listener.recv(timeout=60)).get("method") != "graph.updated":
                pass
            if number < len(scripts):
                announced.append(time.perf_counter() - start)
    return {"save to graph.updated": announced, "save to an answer about it": answered}


def time_sidecar(user, rounds):
    with connected(user) as client:
        nodes = client.call("graph.export")["nodes"]
        ids = {
            kind: [node["id"] for node in nodes if node["kind"] == kind] for kind in ("script", "function")
        }
        print(f"{len(nodes)} elements")
        time.sleep(REST_SECONDS)
        samples = {
            f"impact of a {kind}": [
                seconds_of(client, "graph.impact", target=each) for each in spread(ids[kind], SAMPLED)
            ]
            for kind in ids
        }
        samples["first where"] = [seconds_of(client, "graph.where", text="open")]
        names = (each.rpartition(":")[2] for each in spread(ids["function"], SAMPLED))
        samples["where"] = [seconds_of(client, "graph.where", text=name) for name in names]
        samples |= time_saves(user, client, spread(ids["script"], rounds))
    sidecar = next(line for line in user.processes() if " serve " in line).split()[0]
    status = dict(
        line.split(":", 1) for line in Path(f"/proc/{sidecar}/status").read_text("utf-8").splitlines()
    )
    return samples, int(status["VmHWM"].split()[0]) / 1024


def measure(folder, source, rounds, peer=None):
    user = User(folder, source)
    try:
        figures = time_scans(user, rounds, peer)
        for name, (seconds, memory) in figures.items():
            print(f"{seconds * 1000:9.1f} ms  {memory:6.0f} MB  {name}")
        samples, memory = time_sidecar(user, rounds)
    finally:
        user.stop()
    for name, taken in samples.items():
        print(f"{statistics.median(taken) * 1000:9.1f} ms  {name} (slowest {max(taken) * 1000:.1f} ms)")
    print(f"{'':14}{memory:6.0f} MB  sidecar")
    return figures | {name: [statistics.median(taken), memory] for name, taken in samples.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--peer", help="the godot-map program")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        small = measure(scratch / "small", options.project, options.rounds, options.peer)
        if peer := small.pop("peer", None):
            for name in ("first scan", "repeat scan"):
                print(f"{small[name][0] / peer[0]:9.2f} of the peer's time: {name}")
        print(f"\n{TIMES} times the size")
        multiply(options.project, scratch / "multiplied", TIMES)
        large = measure(scratch / "large", scratch / "multiplied", min(3, options.rounds))
    for name, (seconds, memory) in small.items():
        print(f"{large[name][0] / seconds:6.1f} x time {large[name][1] / memory:6.1f} x memory: {name}")


if __name__ == "__main__":
    main()
