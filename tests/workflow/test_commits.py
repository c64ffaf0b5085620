"""Keep, with real git."""

from tests.support.plans import HERO, WIDE_CHANGE, edit, set_on

FASTER = set_on(".", scene=HERO, speed=300)


def test_keep_commits_the_change_with_its_trailers_and_rollback_reverts_it(user):
    user.commit_all()
    original = user.files()
    change = user.plan(*WIDE_CHANGE, intent="Count the coins")
    user.run("approve", change["change"])
    applied = user.files()
    kept = user.run("merge", change["change"])
    assert user.files() == applied
    assert user.git("status", "--porcelain") == ""
    assert user.git("branch", "--show-current") == "main"
    assert user.git("rev-parse", f"intent/{change['intent']}-count-the-coins") == kept["commit"]
    assert user.git("log", "-1", "--format=%s%n%(trailers)").splitlines() == [
        "Count the coins",
        f"Intent: {change['intent']}",
        f"Change-Set: {change['change']}",
        f"Evidence: {change['evidence']['id']}",
        "Risk: L2",
        "Human-Review: approved",
    ]
    assert "Roll it back" in user.run("undo", change["change"], status=1)["error"]["message"]

    user.run("rollback", change["change"])
    assert {name: data for name, data in user.files().items() if not name.startswith(".idpcs")} == original
    assert "status: rolled_back" in user.read(f".idpcs/intents/{change['intent']}.yaml")
    assert user.git("status", "--porcelain") == ""
    assert user.git("log", "-1", "--format=%s") == "Roll back: Count the coins"


def test_the_users_own_work_enters_no_commit(user):
    user.commit_all()
    user.replace("hero.tscn", "radius = 8.0", "radius = 9.0")
    user.replace("main.gd", "extends Node2D", "extends Node2D\n# Staged.")
    user.git("add", "main.gd")
    user.write("notes.txt", "Mine.")
    user.run("merge", user.plan(FASTER, yes=True)["change"])
    committed = user.git("show", "HEAD:hero.tscn")
    assert "speed = 300.0" in committed and "radius = 8.0" in committed
    assert user.git("status", "--porcelain").splitlines() == [" M hero.tscn", "M  main.gd", "?? notes.txt"]
    assert "Human-Review: none" in user.git("log", "-1")


def test_keep_names_the_uncommitted_work_that_a_change_needs(user):
    user.commit_all()
    user.write("pace.gd", "class_name Pace\nconst FAST := 2\n")
    user.write("notes.txt", "Mine.")
    change = user.plan(edit("hero.gd", "steps += 1", "steps += Pace.FAST"), yes=True)["change"]
    head = user.git("rev-parse", "HEAD")
    error = user.run("merge", change, status=1)["error"]
    assert (error["kind"], error["files"]) == ("uncommitted", ["res://pace.gd"])
    assert user.git("rev-parse", "HEAD") == head
    user.run("merge", change, "--include", "pace.gd")
    assert user.git("status", "--porcelain") == "?? notes.txt"


def test_keep_asks_when_the_change_edits_an_uncommitted_line(user):
    user.commit_all()
    user.replace("hero.tscn", "120.0", "130.0")
    change = user.plan(FASTER, yes=True)["change"]
    assert user.run("merge", change, status=1)["error"]["files"] == [HERO]


def test_keep_without_git_says_so_and_leaves_the_change_applied(user):
    change = user.plan(FASTER, yes=True)["change"]
    assert "not in a git repository" in user.run("merge", change, status=1)["error"]["message"]
    assert user.run("show", change)["state"] == "applied"


def test_keep_does_not_commit_what_the_user_took_out(user):
    user.commit_all()
    change = user.plan(FASTER, edit("hero.gd", "steps += 1", "steps += 2"), yes=True)["change"]
    user.git("checkout", "hero.gd")
    user.replace("hero.gd", "extends Area2D", "extends Area2D\n# Mine.")
    assert user.run("merge", change, status=1)["error"]["files"] == ["res://hero.gd"]
