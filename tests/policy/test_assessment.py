import pytest

from tests.support.plans import edit, setting, write


def assert_refused(user, *operations, cause):
    before = user.files()
    change = user.plan(*operations, yes=True, status=1)
    assert change["verdict"] == "reject"
    assert cause in change["findings"][0]["message"]
    assert user.files() == before


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (".git/hooks/pre-commit", "hidden"),
        ("a/../.idpcs/policies/open.yaml", "hidden"),
        ("addons/IDPCS/plugin.gd", "add-on"),
        ("Hero.gd", "only in case"),
    ],
)
def test_some_files_are_closed_to_plans(user, path, cause):
    assert_refused(user, write(path, "x"), cause=cause)


def test_a_path_cannot_leave_the_project(user, tmp_path):
    assert "not a file inside the project" in user.plan(write("../x.gd", "x"), status=2)["error"]["message"]
    (user.project / "out").symlink_to(tmp_path)
    try:
        assert_refused(user, write("out/x.gd", "x"), cause="out of the project")
    finally:
        (user.project / "out").unlink()
    assert not (tmp_path / "x.gd").exists()


def test_tool_code_raises_the_risk(user):
    change = user.plan(write("gizmo.gd", "@tool\nextends Node\n"))
    assert (change["risk"], change["risk_reasons"]) == (
        "L3",
        ["res://gizmo.gd has tool code, which runs in your editor."],
    )


def test_yes_never_covers_code_that_reaches_out(user):
    operation = write("help.gd", 'extends Node\nfunc open() -> void:\n\tOS.shell_open("help.html")\n')
    assert "--yes never covers" in user.plan(operation, yes=True, status=1)["error"]["message"]
    assert "help.gd" not in user.files()
    assert user.run("approve", user.run("intent", "list")["changes"][0]["change"])["risk"] == "L4"


def test_deleting_many_files_is_denied(user):
    for number in range(21):
        user.write(f"notes/{number}.txt", "x")
    assert_refused(user, *({"op": "file.delete", "path": f"notes/{n}.txt"} for n in range(21)), cause="L5")


def test_a_projects_policy_tightens_the_users_and_never_loosens_it(user):
    user.settings(highest_risk="L2")
    user.write(".idpcs/policies/team.yaml", "highest_risk: L5\nprotected: [hero.*]\n")
    assert_refused(user, write("gizmo.gd", "@tool\nextends Node\n"), cause="allows L2 at most")
    assert_refused(user, edit("hero.gd", "100.0", "1.0"), cause="protects hero.*")


def test_the_audit_log_has_what_was_done_and_what_was_refused(user):
    change = user.plan(setting("application/config/name", "Park"))["change"]
    user.run("undo", change, status=1)
    user.run("approve", change)
    events = [event for event in user.run("log")["events"] if event["change"] == change]
    assert {(event["action"], event["outcome"].partition(":")[0]) for event in events} >= {
        *(("rehearse", "accept L2"), ("change.undo", "refused"), ("change.approve", "applied"))
    }


@pytest.mark.heavy
def test_moving_many_files_is_reversible_and_no_way_into_a_closed_folder(user):
    for number in range(21):
        user.write(f"notes/{number}.txt", f"{number}")
    user.write("notes/help.gd", 'extends Node\nfunc open() -> void:\n\tOS.shell_open("help.html")\n')
    move = {"op": "file.move", "path": "notes", "to": "papers"}
    assert user.plan(move)["risk"] == "L2"
    assert_refused(user, move | {"to": ".idpcs/intents"}, cause="hidden")
