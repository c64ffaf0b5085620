import shutil
from pathlib import Path

import pytest

from idpcs.adapters.godot import process
from idpcs.adapters.godot.binaries import binary_reader
from idpcs.graph.model import Kind
from idpcs.system.project import Project
from idpcs.system.workspace import Workspace
from tests.support.engine_dependencies import engine_dependencies, graph_dependencies, run_engine, scanned
from tests.support.scanned import TOWER
from tests.support.user import DEMO

FILES = ["res://色 one.res", "res://paint.material", "res://box.scn"]


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    for name in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / name))
    return lambda source: shutil.copytree(source, tmp_path / "copy" / "game")


@pytest.fixture
def game(copy_of):
    folder = copy_of(TOWER)
    run_engine(folder, "--script", shutil.copy(Path(__file__).with_name("save_binaries.gd"), folder.parent))
    return folder


def read(folder, paths=FILES):
    return binary_reader(Workspace(Project(folder)))(paths)


def test_one_engine_reads_all_that_has_changed_and_runs_no_code(game, monkeypatch):
    started = []
    start = process.GodotProcess
    monkeypatch.setattr(process, "GodotProcess", lambda *given: started.append(given) or start(*given))
    (game / "bad.res").write_bytes(b"RSCC and then nonsense")
    (game / "short.res").write_bytes((game / "色 one.res").read_bytes()[:30])
    facts = read(game, ["res://bad.res", "res://short.res", "res://gone.res", *FILES])
    assert {path: (each.kind, [link.path for link in each.links]) for path, each in facts.items()} == {
        "res://bad.res": (None, []),
        "res://short.res": (None, []),
        "res://色 one.res": (Kind.RESOURCE, []),
        "res://paint.material": (Kind.MATERIAL, ["res://色 one.res"]),
        "res://box.scn": (Kind.SCENE, ["res://paint.material"]),
    }
    assert [path for path in facts if facts[path].problem] == ["res://bad.res", "res://short.res"]
    assert [facts[path].uid for path in FILES] == ["uid://bone", "uid://bpaint", None]
    assert read(game) == {path: facts[path] for path in FILES}
    assert len(started) == 1

    shutil.copy(game / "paint.material", game / "box.scn")
    assert read(game)["res://box.scn"].kind is Kind.MATERIAL


def test_with_no_engine_nothing_is_read_until_there_is_one(game, tmp_path):
    settings = tmp_path / "CONFIG" / "idpcs" / "settings.yaml"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_bytes(b"godot: no-such-program")
    assert read(game) == {}
    settings.unlink()
    assert list(read(game)) == FILES


@pytest.mark.heavy
def test_the_graph_has_every_dependency_that_the_engine_has(game):
    run_engine(game, "--import")
    graph = scanned(game).graph
    reported = engine_dependencies(game)
    assert {path for path, _ in reported} >= {"res://box.scn", "res://chest.glb", "res://crate.gltf"}
    assert reported - graph_dependencies(graph) == set()


def test_the_graph_of_the_demo_has_every_dependency_that_the_engine_has(copy_of):
    demo = copy_of(DEMO)
    reported = engine_dependencies(demo)
    assert len(reported) > 40
    assert reported - graph_dependencies(scanned(demo).graph) == set()
