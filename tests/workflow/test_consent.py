"""On a machine where no sandbox works."""

import base64
import json

import pytest

from tests.support.client import connected
from tests.support.plans import edit, write


def test_nothing_runs_until_the_user_agrees(new_user, tmp_path):
    user = new_user()
    user.settings(bubblewrap="false")
    trace = tmp_path / "ran"
    code = f'FileAccess.open("{trace}", FileAccess.WRITE)'
    refused = user.plan(edit("hero.gd", "steps += 1", code), status=1)
    assert (refused["state"], "--unsandboxed" in refused["message"]) == ("cancelled", True)

    with connected(user) as client:

        def asked(*operations):
            change = client.call("change.wait", id=client.propose(*operations)["change"])
            return change if change["state"] == "asking" else None

        change = asked(edit("hero.gd", "steps += 1", code))
        assert change["code"] == [{"path": "res://hero.gd", "text": code}]
        assert not trace.exists()
        client.call("change.answer", id=change["change"], scope="once")
        change = client.call("change.wait", id=change["change"])
        assert (change["verdict"], change["evidence"]["sandboxed"], trace.exists()) == ("accept", False, True)

        change = asked(write("a.gd", "extends Node\n"))
        client.call("change.answer", id=change["change"], scope="project")
        assert not asked(write("b.gd", "extends Node\n"))


@pytest.mark.heavy
def test_the_question_shows_scenario_code_and_play_can_answer_for_the_project(new_user):
    user = new_user()
    user.settings(bubblewrap="false")
    user.write("walks.yaml", "steps:\n  - do: hero.walk(2)\n")
    inline = {"player": "get_child(0)", "steps": [{"do": "hero.walk(1)"}]}
    checks = [{"kind": "scenario", "scenario": inline}, {"kind": "scenario", "file": "res://walks.yaml"}]
    with connected(user) as client:
        plan = base64.b64encode(json.dumps({"intent": "Walk", "checks": checks}).encode()).decode()
        change = client.call("change.propose", plan=plan)["change"]
        shown = str(client.call("change.wait", id=change)["code"])
        assert all(code in shown for code in ("get_child(0)", "hero.walk(1)", "hero.walk(2)"))
        client.call("change.cancel", id=change)
    user.run("play", "walks.yaml", "--unsandboxed", "once")
    user.run("play", "walks.yaml", status=1)
    user.run("play", "walks.yaml", "--unsandboxed", "project")
    assert user.run("play", "walks.yaml")["passed"]


@pytest.mark.heavy
def test_keeping_or_rolling_back_a_record_starts_no_engine(new_user):
    user = new_user()
    user.settings(bubblewrap="false")
    user.commit_all()
    intent = user.run("intent", "add", "Be fun", "--yes")["intent"]
    user.replace("hero.gd", "steps += 1", "steps += 2")
    user.run("merge", intent)
    user.run("rollback", intent)
    assert not [line for line in user.processes() if "--script" in line]
