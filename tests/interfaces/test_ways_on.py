"""The command line says which change a command could be for, and what to type after a refusal."""

import json

import pytest

import idpcs
from idpcs.records.errors import UncommittedError
from tests.support.client import connected
from tests.support.plans import HERO, edit, set_on, write
from tests.support.terminal import at_a_terminal


def test_changes_that_build_on_each_other_are_found_and_kept_in_order(user):
    user.commit_all()
    file = user.folder / "pace.json"
    file.write_text(json.dumps({"intent": "Pace", "operations": [write("pace.gd", "const FAST := 2\n")]}))
    first = user.run("do", file)["change"]
    assert user.run("approve", status=2)["error"]["candidates"][0] == f"idpcs approve {first}  # Pace"
    user.run("approve", first)
    second = user.plan(edit("hero.gd", "steps += 1", 'steps += preload("pace.gd").FAST'), yes=True)["change"]
    listed = user.shell("status").stdout.partition("Applied, and not kept")[2]
    assert first in listed and second in listed

    refusal = user.run("keep", second, status=1)["error"]
    assert f"{first}, “Pace”" in refusal["message"]
    assert refusal["candidates"][0] == f"idpcs merge {first} {second}"
    assert [kept["change"] for kept in user.run("merge", second, first)["changes"]] == [first, second]
    assert user.git("status", "--porcelain") == ""
    assert user.run("rollback", first, status=1)["error"]["candidates"] == [f"idpcs rollback {first} --force"]


def test_all_are_kept_and_a_refused_undo_names_the_rollback(new_user):
    user = new_user()
    user.commit_all()
    changes = [user.plan(set_on(".", scene=HERO, speed=speed), yes=True)["change"] for speed in (300, 400)]
    assert user.run("undo", changes[0], status=1)["error"]["candidates"] == [f"idpcs rollback {changes[0]}"]
    assert [kept["change"] for kept in user.run("merge", "--all")["changes"]] == changes
    assert user.run("status")["changes"] == []


def test_with_no_id_undo_and_show_take_the_latest_change(new_user):
    user = new_user()
    user.commit_all()
    assert "idpcs do" in user.run("show", status=2)["error"]["message"]
    second, first = (user.plan(write(name, "{}"), intent=name)["change"] for name in ("b.json", "a.json"))
    assert user.run("show")["change"] == first
    for change in (first, second):
        user.run("approve", change)
    assert user.shell("undo").stdout.startswith(f"b.json\n{second}: undone")
    user.run("redo", second)
    user.run("merge", second)
    offered = user.run("undo", status=1)["error"]["candidates"]
    assert offered == [f"idpcs rollback {second}  # b.json", f"idpcs undo {first}  # a.json"]
    assert (user.project / "a.json").exists()


def test_a_review_prints_import_settings_only_if_they_are_the_change_or_are_asked_for(user):
    picture = write("dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>')
    change = user.plan(picture)["change"]
    shown = user.shell("show", change).stdout
    assert ("res://dot.svg.import  added" in shown, "+[remap]" in shown) == (True, False)
    assert "No script or shader needs compiling." in shown
    assert "+[remap]" in user.shell("show", change, "--full").stdout
    own = write("dot.svg.import", '[remap]\n\nimporter="keep"\n')
    assert '+importer="keep"' in user.shell("show", user.plan(picture, own)["change"]).stdout


def test_a_plan_that_cannot_be_carried_out_is_to_be_corrected(user):
    shown = user.shell("show", user.plan(edit("hero.gd", "nonesuch", ""), status=1)["change"]).stdout
    assert "Correct the command or the plan file" in shown
    assert "# if a model is set up" in shown


def test_bad_usage_names_the_commands_own_help(user):
    assert "`idpcs intent score --help`" in user.run("intent", "score", status=2)["error"]["message"]


def test_the_log_keeps_long_actions_apart_from_their_outcome(user):
    user.shell("play", "res://no/such/scenario.yaml")
    assert "play.run res://no/such/scenario.yaml    refused" in user.shell("log", "--limit", 1).stdout


def test_adding_the_class_of_a_scenes_root_points_to_the_scene(user):
    assert "none of the nodes of res://hero.tscn" in user.run("do", "add Hero to Main")["notes"][0]


def test_the_usual_flags_work(user):
    assert user.shell("--version").stdout == f"idpcs {idpcs.__version__}\n"
    assert "--plan" in user.shell("do", "-h").stdout


def chain(user):
    """Three applied changes, each of which needs the one before."""
    user.commit_all()
    steps = [
        write("pace.gd", "const FAST := 2\n"),
        write("boost.gd", 'const TIME := 3 * preload("pace.gd").FAST\n'),
        edit("boost.gd", ":= 3", ":= 5"),
    ]
    return [user.plan(step, intent=f"Step {at}", yes=True)["change"] for at, step in enumerate(steps)]


def test_the_earlier_changes_are_kept_first_each_as_its_own_commit(new_user):
    user = new_user()
    *earlier, last = chain(user)
    (user.project / "mine.txt").write_text("mine")
    refusal = user.run("merge", last, status=1)["error"]
    assert refusal["earlier"] == earlier and "your uncommitted" not in refusal["message"]
    with connected(user) as client:
        with pytest.raises(UncommittedError, match=f"stopped at {earlier[1]}") as stop:
            client.call("change.merge", id=last, earlier=earlier[1:])
        assert stop.value.details["earlier"] == earlier
        assert stop.value.details["stopped_at"] == earlier[1]
        client.call("change.merge", id=last, earlier=earlier[::-1])
    assert user.git("log", "-3", "--format=%s").splitlines() == ["Step 2", "Step 1", "Step 0"]
    assert user.git("status", "--porcelain").split() == ["??", "mine.txt"]
    assert "the branch intent/" in user.shell("keep", last).stdout
    assert "The rollback is committed" in user.shell("rollback", last).stdout


def test_a_terminal_asks_before_it_keeps_the_earlier_changes(new_user):
    user = new_user()
    *_, last = chain(user)
    head = user.git("rev-parse", "HEAD")
    status, shown = at_a_terminal(user, b"n\n", "merge", last)
    assert status and "Keep the earlier changes first" in shown
    assert user.git("rev-parse", "HEAD") == head
    assert at_a_terminal(user, b"y\n", "merge", last)[0] == 0
    assert user.git("log", "-3", "--format=%s").splitlines() == ["Step 2", "Step 1", "Step 0"]


def test_a_change_that_was_committed_under_a_later_one_is_kept_as_records(new_user):
    user = new_user()
    *earlier, last = chain(user)
    user.run("merge", last, "--include", "boost.gd", "--include", "pace.gd")
    assert [kept["change"] for kept in user.run("merge", "--all")["changes"]] == earlier
    names = user.git("diff", "--name-only", "HEAD~2").split()
    assert names and all(name.startswith(".idpcs/") or name.endswith(".uid") for name in names)


def test_only_work_that_reached_a_commit_counts_and_all_says_where_it_stopped(new_user):
    user = new_user()
    user.commit_all()
    names = ("edited.txt", "replaced.txt", "last.txt")
    changes = [user.plan(write(name, "a\nb\nc\n"), intent=name, yes=True)["change"] for name in names]
    (user.project / "edited.txt").write_text("a\nB\nc\n")
    (user.project / "replaced.txt").write_text("other\n")
    user.git("add", *names[:2])
    user.git("commit", "-m", "By hand")
    refusal = user.run("merge", "--all", status=1)["error"]
    assert [*refusal["kept"], refusal["stopped_at"], *refusal["untried"]] == changes
    assert refusal["message"].startswith(f"Keeping stopped at {changes[1]}")
    assert "nothing was written" not in refusal["message"]
    assert user.git("show", "HEAD:edited.txt").split() == ["a", "B", "c"]
