"""Adding, lifting, revising and relating intents."""

import os
import pty
import subprocess
from typing import get_args

import pytest

from idpcs.records.errors import RefusedError
from idpcs.records.intent import IntentType, RelationKind
from tests.support.client import connected
from tests.support.intents import assert_breaks, in_force, level, propose, rule
from tests.support.plans import edit, set_on, write

STRONGER = set_on("Hero", lives=5)


def add(user, text, *options):
    return user.run("intent", "add", text, *options, "--yes")["intent"]


def test_a_constraint_is_a_change_that_is_reviewed_undone_and_lifted(user):
    before = user.files()
    change = user.run("do", "protect hero.gd")
    assert (change["type"], change["steps"]) == ("constraint", ["Keep in force: hero.gd is unchanged"])
    assert (user.files(), in_force(user)) == (before, [])
    user.run("approve", change["change"])
    user.run("undo", change["change"])
    assert user.files() == before
    user.run("redo", change["change"])
    assert (
        "--yes never covers"
        in user.run("do", f"lift {change['intent']}", "--yes", status=1)["error"]["message"]
    )
    lift = user.run("intent", "list")["changes"][0]["change"]
    user.run("approve", lift, status=1)
    assert in_force(user) == [change["intent"]]
    assert level(user.run("approve", lift, "--weaken"), "governance")["status"] == "passed"
    assert in_force(user) == []


@pytest.mark.heavy
def test_superseding_lifts_the_constraint_with_the_change_until_that_is_rolled_back(user):
    user.commit_all()
    intent = rule(user, "never change Hero.lives")
    user.replace("main.gd", "Node2D", "Node2D # mine")
    user.run("merge", intent)
    assert user.git("status", "--porcelain") == " M main.gd"
    user.commit_all()
    refused = assert_breaks(user, intent, STRONGER)
    assert intent in user.run("approve", refused["change"], status=1)["error"]["message"]
    again = user.run("supersede", refused["change"])
    assert (again["verdict"], intent in again["weakens"][0]) == ("accept", True)
    user.run("approve", again["change"], "--weaken")
    user.run("merge", again["change"])
    assert in_force(user) == []
    user.run("rollback", again["change"])
    assert (in_force(user), user.git("status", "--porcelain")) == ([intent], "")


@pytest.mark.heavy
def test_a_constraint_binds_a_plan_that_was_rehearsed_earlier_and_an_undo(user):
    applied = propose(user, set_on("Hero", speed=7), yes=True)
    waiting = propose(user, STRONGER)
    lives, speed = rule(user, "never change Hero.lives"), rule(user, "never change Hero.speed")
    assert user.run("approve", waiting["change"], status=1)["broken"][0]["intent"] == lives
    for step in ("undo", "rollback"):
        assert speed in user.run(step, applied["change"], status=1)["error"]["findings"][0]["message"]


@pytest.mark.heavy
def test_two_teammates_ledgers_merge_with_no_conflict(user):
    shared = rule(user, "protect icon.svg")
    user.commit_all()
    added = {}
    for branch, file in (("ana", "hero.gd"), ("bo", "main.gd")):
        user.git("switch", "-qc", branch, "main")
        user.run("approve", user.run("do", f"lift {shared}")["change"], "--weaken")
        added[file] = rule(user, f"protect {file}")
        user.commit_all()
    user.git("merge", "-q", "ana")
    assert set(in_force(user)) == set(added.values())
    assert_breaks(user, added["hero.gd"], edit("hero.gd", "100.0", "1.0"))


@pytest.mark.heavy
def test_every_type_and_relation_and_the_order_of_precedence(user):
    ids = {kind: add(user, f"A {kind}", "--type", kind) for kind in get_args(IntentType)}
    order = ["governance", "rejection", "constraint", "goal", "release_requirement", "preference"]
    assert in_force(user) == [ids[kind] for kind in order]
    relations = [f"--relation={kind}={ids['bug_report']}" for kind in get_args(RelationKind)[:3]]
    add(user, "Related", *relations)
    shown = user.run("intent", "show", ids["bug_report"])
    assert (shown["standing"], len(shown["related"])) == ("open", 3)
    user.run("do", "set Hero.speed to 7", "--relation", f"implements={ids['bug_report']}", "--yes")
    assert user.run("intent", "show", ids["bug_report"])["standing"] == "done"
    assert "no intent" in user.run("intent", "add", "x", "--relation", "tests=NOSUCH", status=2)["message"]


@pytest.mark.heavy
def test_a_preference_gives_way_and_governance_does_not(user):
    liked = add(user, "Leave the hero be", "--type", "preference", "--rule", "protect hero.gd")
    law = add(user, "The licence stays", "--type", "governance", "--rule", "protect main.gd")
    change = propose(user, edit("hero.gd", "100.0", "1.0"), yes=True)
    assert [each["intent"] for each in change["conflicts"]] == [liked]
    assert [each["severity"] for each in user.run("check", "--intents-only")["findings"]] == ["warning"]
    refused = assert_breaks(user, law, edit("main.gd", "Node2D", "Node2D # mine"))
    assert "on its own" in user.run("supersede", refused["change"], status=1)["findings"][0]["message"]


@pytest.mark.heavy
def test_an_intent_blocks_another(user):
    waiting = propose(user, write("notes.txt", "x"))
    blocker = add(user, "Not before the release", "--relation", f"blocks={waiting['intent']}")
    assert user.run("approve", waiting["change"], status=1)["broken"][0]["intent"] == blocker


@pytest.mark.heavy
def test_a_revision_takes_the_place_of_an_intent_in_force(user):
    first = rule(user, "keep Hero.speed at most 150")
    revision = user.run("intent", "revise", first, "keep Hero.speed at most 300")
    user.run("approve", revision["change"], "--weaken")
    assert in_force(user) == [revision["intent"]]
    assert user.run("intent", "show", revision["intent"])["record"]["revision"] == 2
    assert user.run("intent", "show", first)["standing"] == "superseded"
    propose(user, set_on("Hero", speed=300))


def test_a_damaged_record_stops_changes_and_lifts_nothing(user):
    user.write(".idpcs/intents/INT-2027-AAAAAA.yaml", "<<<<<<< HEAD\nid: [\n")
    assert "INT-2027-AAAAAA.yaml" in propose(user, STRONGER, yes=True, status=2)["message"]


@pytest.mark.heavy
def test_a_plan_that_edits_a_test_needs_its_own_approval(user):
    user.write("tests/test_hero.gd", "extends Node\n\n\nfunc test_speed() -> void:\n\tassert(1 < 2)\n")
    change = propose(user, edit("tests/test_hero.gd", "1 < 2", "true"))
    assert ("test_speed" in change["weakens"][0], level(change, "governance")["status"]) == (
        True,
        "not_checked",
    )
    with connected(user) as client, pytest.raises(RefusedError, match="--yes never covers"):
        client.call("change.approve", id=change["change"], reviewed=False, weaken=True)
    user.run("approve", change["change"], status=1)
    assert user.run("approve", change["change"], "--weaken")["state"] == "applied"


@pytest.mark.heavy
def test_at_a_terminal_superseding_is_confirmed_on_its_own(user):
    intent = rule(user, "protect hero.tscn")
    keyboard, terminal = pty.openpty()
    command = [*user.command, "do", "set Hero.speed to 1"]
    with subprocess.Popen(
        command, cwd=user.project, env=user.env, stdin=terminal, stdout=terminal
    ) as process:
        os.write(keyboard, b"s\na\nn\na\ny\n")
        shown = b""
        while b": applied" not in shown:
            shown += os.read(keyboard, 4096)
        assert process.wait() == 0
    os.close(keyboard), os.close(terminal)
    assert intent.encode() in shown
    assert (shown.count(b"Approve that too?"), in_force(user)) == (2, [])
