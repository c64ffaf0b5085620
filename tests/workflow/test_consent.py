"""On a machine where no sandbox works."""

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
