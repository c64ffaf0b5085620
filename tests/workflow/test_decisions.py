"""Approve, undo, redo and roll back, with no editor open."""

import hashlib

import yaml

from tests.support.plans import HERO, WIDE_CHANGE, add, edit, set_on, setting, write

FASTER = set_on(".", scene=HERO, speed=300)


def test_a_wide_change_is_one_step_and_undo_restores_every_byte(user):
    original = user.files()
    change = user.plan(*WIDE_CHANGE)["change"]
    assert user.files() == original
    user.run("approve", change)
    applied = user.files()
    assert {name for name in original if original[name] != applied[name]} == {
        *("hero.gd", "hero.tscn", "main.tscn", "project.godot")
    }
    user.run("undo", change)
    assert user.files() == original
    user.run("redo", change)
    assert user.files() == applied
    user.run("rollback", change)
    assert user.files() == original


def test_the_ledger_records_the_bytes_that_landed(user):
    change = user.plan(*WIDE_CHANGE, yes=True, intent="Count coins")
    intent = yaml.safe_load(user.read(f".idpcs/intents/{change['intent']}.yaml"))
    assert (intent["statement"], intent["human_review"]) == ("Count coins", "none")
    evidence = yaml.safe_load(user.read(f".idpcs/evidence/{intent['evidence']}.yaml"))
    assert evidence["files"] == {
        file["path"]: hashlib.sha256(user.files()[file["path"].removeprefix("res://")]).hexdigest()
        for file in change["files"]
    }


def test_a_plan_from_the_ledger_can_be_run_again(user):
    change = user.plan(*WIDE_CHANGE, yes=True)
    (user.folder / "again.yaml").write_bytes(user.files()[f".idpcs/plans/{change['change']}.yaml"])
    user.run("undo", change["change"])
    assert user.run("do", "--plan", user.folder / "again.yaml")["steps"] == change["steps"]


def test_a_failed_plan_keeps_none_of_its_edits_and_all_of_the_users(user):
    user.replace("main.gd", "extends Node2D", "extends Node2D\n# My own edit.")
    before = user.files()
    operations = (
        edit("hero.gd", "100.0", "5.0"),
        setting("application/config/name", "X"),
        set_on("Nobody", a=1),
    )
    change = user.plan(*operations, yes=True, status=1)
    assert "Operation 3" in change["findings"][0]["message"]
    assert "did not pass" in user.run("approve", change["change"], status=1)["error"]["message"]
    assert user.files() == before


def test_a_file_that_cannot_be_written_leaves_all_as_it_was(user):
    before = user.files()
    change = user.plan(*WIDE_CHANGE)["change"]
    (user.project / "project.godot").chmod(0o444)
    try:
        assert "read-only" in user.run("approve", change, status=1)["error"]["message"]
    finally:
        (user.project / "project.godot").chmod(0o644)
    assert user.files() == before
    assert user.run("approve", change)["state"] == "applied"


def test_approving_twice_applies_once(user):
    change = user.plan(add(type="Timer"))["change"]
    user.run("approve", change)
    applied = user.files()
    assert user.run("approve", change)["state"] == "applied"
    assert user.files() == applied


def test_an_edit_made_during_the_review_survives_approval(user):
    change = user.plan(add(type="Timer", name="Clock", properties={"wait_time": 3}))["change"]
    user.replace("main.tscn", "Vector2(40, 60)", "Vector2(1, 2)")
    assert user.run("approve", change)["state"] == "applied"
    assert "Vector2(1, 2)" in user.read("main.tscn")
    assert "Clock" in user.read("main.tscn")


def test_a_different_diff_is_shown_again(user):
    change = user.plan(FASTER)["change"]
    user.replace("hero.tscn", "120.0", "7.0")
    again = user.run("approve", change, status=1)
    assert "-speed = 7.0" in again["files"][0]["diff"]
    assert "speed = 7.0" in user.read("hero.tscn")
    assert user.run("approve", change)["state"] == "applied"


def test_a_change_that_another_file_now_breaks_is_not_applied(user):
    change = user.plan(edit("hero.gd", "func walk", "func walk_on"), edit("main.gd", "walk", "walk_on"))[
        "change"
    ]
    user.replace("hero.tscn", "120.0", "7.0")
    user.write("guard.gd", "extends Hero\n\nfunc _ready() -> void:\n\twalk(1.0)\n")
    before = user.files()
    again = user.run("approve", change, status=1)
    assert (again["verdict"], again["findings"][0]["file"]) == ("revise", "res://guard.gd")
    assert user.files() == before


def test_undo_never_overwrites_a_later_edit_and_rollback_keeps_it(user):
    original = user.read("hero.tscn")
    change = user.plan(FASTER, yes=True)["change"]
    user.replace("hero.tscn", "radius = 8.0", "radius = 9.0")
    before = user.files()
    error = user.run("undo", change, status=1)["error"]
    assert (error["kind"], error["files"]) == ("moved_on", [HERO])
    assert user.files() == before
    user.run("rollback", change)
    assert user.read("hero.tscn") == original.replace("radius = 8.0", "radius = 9.0")


def test_rollback_shows_a_conflict_and_writes_nothing(user):
    change = user.plan(FASTER, yes=True)["change"]
    user.replace("hero.tscn", "300.0", "301.0")
    before = user.files()
    assert user.run("rollback", change, status=1)["error"]["kind"] == "conflict"
    assert user.files() == before


def test_rollback_does_not_break_later_work_unless_forced(user):
    change = user.plan(write("gem.gd", "class_name Gem\nextends Node\n"), yes=True)["change"]
    user.write("ruby.gd", "extends Gem\n")
    error = user.run("rollback", change, status=1)["error"]
    assert (error["kind"], error["findings"][0]["file"]) == ("breaks_project", "res://ruby.gd")
    user.run("rollback", change, "--force")
    assert "gem.gd" not in user.files()


def test_a_rejected_change_cannot_be_approved(user):
    before = user.files()
    change = user.plan(FASTER)
    assert user.run("reject", change["intent"])["state"] == "rejected"
    assert user.run("approve", change["change"], status=1)["error"]["kind"] == "refused"
    assert user.files() == before


def test_undo_works_after_the_sidecar_stopped_and_the_project_moved(new_user):
    user = new_user()
    original = user.files()
    change = user.plan(FASTER, yes=True)["change"]
    user.stop()
    user.project = user.project.rename(user.folder / "moved")
    user.run("undo", change)
    assert user.files() == original


def test_undo_and_redo_do_not_break_what_came_after(user):
    rules = user.plan(write("rules.gd", "class_name Rules\nconst STEP := 2\n"), yes=True)["change"]
    use = user.plan(edit("hero.gd", "steps += 1", "steps += Rules.STEP"), yes=True)["change"]
    assert user.run("undo", rules, status=1)["error"]["kind"] == "breaks_project"
    user.run("undo", use)
    user.run("undo", rules)
    assert user.run("redo", use, status=1)["error"]["kind"] == "breaks_project"


def test_undo_may_bring_back_the_error_that_the_change_fixed(user):
    user.replace("hero.gd", "steps += 1", "$Gone")
    before = user.files()
    user.run("undo", user.plan(edit("hero.gd", "$Gone", "pass"), yes=True)["change"])
    assert user.files() == before


def test_a_revision_that_fails_leaves_the_plan_before_it(user):
    change = user.run("do", "set Hero.speed to 5")
    assert "still waits" in user.run("revise", change["change"], "a bit slower", status=1)["message"]
    assert user.run("approve", change["intent"])["change"] == change["change"]
