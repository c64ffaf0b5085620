import json
from urllib.parse import unquote

import pytest
from websockets.sync.client import connect

from idpcs.records.errors import InputError
from tests.support.client import connected
from tests.support.plans import write

WALK = "res://hero.gd#function:walk"


def ids(client, kind):
    return {node["id"] for node in client.call("graph.export")["nodes"] if node["kind"] == kind}


def test_the_commands_answer_and_write_nothing(user):
    before = user.files()
    assert user.run("where", "walking")["results"][0]["id"] == WALK
    assert "function _process calls walk  res://main.gd:7" in user.shell("impact", "Hero.walk").stdout
    assert user.run("impact", user.project / "hero.gd")["targets"] == ["res://hero.gd"]
    assert user.run("impact", "wlak", status=2)["error"]["candidates"] == [WALK]
    assert user.shell("graph", "walk").stdout.startswith("flowchart LR\n")
    assert WALK in {node["id"] for node in user.run("graph", "--json")["nodes"]}
    assert user.files() == before


def test_health_fails_only_for_errors_and_its_sarif_starts_at_the_repository(user):
    user.write("spare.gd", "extends Node\n")
    assert {finding["severity"] for finding in user.run("health")["findings"]} == {"note"}
    user.write("新 關/door.gd", 'extends Node\nconst KEY = preload("res://key.tscn")\n')
    assert "res://新 關/door.gd:2: error: " in user.shell("health").stdout
    (user.folder / ".git").mkdir()
    try:
        done = user.shell("health", "--sarif")
    finally:
        (user.folder / ".git").rmdir()
    (run,) = json.loads(done.stdout)["runs"]
    first = run["results"][0]
    place = first["locations"][0]["physicalLocation"]
    assert (done.returncode, first["level"], place["region"]) == (1, "error", {"startLine": 2})
    assert place["artifactLocation"]["uri"].isascii()
    assert unquote(place["artifactLocation"]["uri"]) == f"{user.project.name}/新 關/door.gd"
    assert run["tool"]["driver"]["rules"][first["ruleIndex"]]["id"] == first["ruleId"]


def test_no_answer_is_stale(user):
    with connected(user) as client:
        for number in range(10, 50):
            user.write("hero.gd", f"extends Area2D\nfunc move_{number}(): pass\n")
            assert client.call("graph.impact", target=f"move_{number}")["total"] == 1
        (user.project / "hero.gd").unlink()
        with pytest.raises(InputError, match="nothing named"):
            client.call("graph.impact", target="move_49")


def test_a_save_is_announced_unasked(user):
    with connected(user) as client:
        client.call("graph.health")
        token = {"Authorization": f"Bearer {client.address['token']}"}
        with connect(
            f"ws://127.0.0.1:{client.address['port']}", additional_headers=token, proxy=None
        ) as socket:
            socket.send(json.dumps({"id": 1, "method": "graph.health"}))
            while "id" not in json.loads(socket.recv(timeout=60)):
                pass
            user.write("new.gd", "extends Node\n")
            while (message := json.loads(socket.recv(timeout=60)))["method"] != "graph.updated":
                pass
    assert message["params"]["revision"] > 0


def test_the_graph_follows_commits_and_a_branch_switch(user):
    user.commit_all()
    with connected(user) as client:
        on_main = client.call("graph.export")
        user.git("switch", "-qc", "caves")
        user.write("caves/deep/bat.gd", "extends Node\nfunc flap(): pass\n")
        user.git("mv", "hero.gd", "caves/hero.gd")
        user.commit_all()
        on_caves = client.call("graph.export")
        assert "res://caves/deep/bat.gd#function:flap" in ids(client, "function")
        assert (len(ids(client, "commit")), ids(client, "system")) == (2, {"system:caves"})
        for branch, graph in (("main", on_main), ("caves", on_caves), ("main", on_main)):
            user.git("switch", "-q", branch)
            assert client.call("graph.export") == graph


def test_a_change_has_its_impact_and_joins_the_graph_with_what_it_protects(user):
    plan = {
        "intent": "Heroes stride",
        "type": "constraint",
        "operations": [
            write("hero.gd", user.read("hero.gd").replace("steps += 1", "steps += 2")) | {"overwrite": True}
        ],
        "checks": [{"kind": "node", "scene": "res://main.tscn", "node": "Music"}],
    }
    (user.folder / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
    change = user.run("do", "--plan", user.folder / "plan.json")
    with connected(user) as client:
        found = client.call("change.impact", id=change["change"])
        assert [each["id"] for each in found["elements"]] == [WALK, "res://main.gd#function:_process"]
        change = client.call("change.approve", id=change["change"])
        assert client.call("change.impact", id=change["change"]) == found

        intent, change_set = f"intent:{change['intent']}", f"change_set:{change['change']}"
        assert {
            (edge["source"], edge["kind"], edge["target"]) for edge in client.call("graph.export")["edges"]
        } >= {
            (change_set, "implements", intent),
            (change_set, "validated_by", f"evidence:{change['evidence']['id']}"),
            ("res://hero.gd", "changed_by", change_set),
            ("res://main.tscn", "protected_by", intent),
        }
        music = client.call("graph.impact", selection={"scene": "res://main.tscn", "nodes": ["Music"]})
        assert intent in [each["id"] for each in music["elements"]]
        client.call("change.undo", id=change["change"])
        assert intent not in ids(client, "intent")


def test_a_damaged_record_is_a_finding_and_the_rest_still_answers(user):
    user.write(".idpcs/intents/INT-1.yaml", "<<<<<<< HEAD\n")
    with connected(user) as client:
        assert client.call("graph.impact", target="walk")["total"] == 2
        assert "INT-1.yaml" in client.call("graph.health")["findings"][0]["message"]
