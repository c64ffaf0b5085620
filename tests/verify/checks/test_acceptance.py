"""A plan's own checks."""

import pytest

from tests.support.intents import assert_breaks, in_force, level, propose
from tests.support.plans import HERO, edit, set_on

FASTER = set_on(".", scene=HERO, speed=300)
FEELS = {"kind": "score", "name": "It feels quick"}
RUNS = {
    "kind": "scenario",
    "name": "Runs far",
    "scenario": {"steps": [{"wait": 60}, {"assert": "hero.position.x > 300"}]},
}


def prop(name, **fields):
    return {"kind": "property", "scene": HERO, "property": name, **fields}


def test_checks_should_fail_before_and_pass_after(user):
    checks = [
        prop("speed", min=250),
        prop("mood", equals="calm"),
        prop("scale", equals="Vector2(1, 1)"),
        prop("lives"),
    ]
    change = propose(user, FASTER, checks=checks)
    assert [each["status"] for each in change["checks"]] == ["passed"] * 4
    assert ["already passed" in each["detail"] for each in change["checks"]] == [False, True, True, False]
    assert level(change, "intent")["status"] == "passed"


@pytest.mark.heavy
def test_checks_that_prove_nothing_or_fail(user):
    assert level(propose(user, FASTER, checks=[prop("speed", min=1)]), "intent")["status"] == "not_checked"
    change = propose(
        user, FASTER, checks=[prop("speed", max=200), prop("speed"), prop("sped", min=1)], status=1
    )
    assert (change["verdict"], level(change, "intent")["status"]) == ("revise", "failed")
    assert [each["status"] for each in change["checks"]] == ["failed"] * 3


@pytest.mark.heavy
def test_a_pinned_check_guards_later_changes_and_a_tweak_is_no_rule(user):
    change = propose(user, FASTER, checks=[RUNS, prop("speed", equals=300)])
    assert [each["suggested"] for each in change["checks"]] == [True, False]
    assert (
        "Runs far" in user.run("approve", change["change"], "--pin", "Runs", status=2)["error"]["candidates"]
    )
    user.run("approve", change["change"])
    first = propose(user, set_on(".", scene=HERO, speed=400), yes=True)
    second = propose(user, set_on(".", scene=HERO, speed=500), yes=True)
    assert [(each["relation"], each["intent"]) for each in second["relations"]] == [
        ("supersedes", first["intent"])
    ]
    assert in_force(user) == [change["intent"]]
    assert_breaks(user, change["intent"], edit("hero.gd", "speed * delta", "delta"))


@pytest.mark.heavy
def test_a_subjective_check_waits_for_a_score_before_the_change_is_kept(user):
    user.commit_all()
    change = propose(user, FASTER, checks=[FEELS], yes=True)
    name = change["change"]
    assert (change["checks"][0]["status"], level(change, "intent")["status"]) == ("pending", "not_checked")
    assert "waits for a person's score" in user.run("merge", name, status=1)["error"]["message"]
    assert level(user.run("intent", "score", name, 2), "intent")["status"] == "failed"
    assert "scored 2" in user.run("merge", name, status=1)["error"]["message"]
    scored = user.run("intent", "score", name, 5)
    assert (scored["verdict"], scored["findings"], level(scored, "intent")["status"]) == (
        "accept",
        [],
        "passed",
    )
    user.run("merge", name)
    assert "It feels quick: 5" in user.git("show", f"HEAD:.idpcs/intents/{change['intent']}.yaml")
    assert user.git("status", "--porcelain") == ""
