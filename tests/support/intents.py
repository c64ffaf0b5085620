"""Short ways to put intents in force, and to propose plans that have checks."""

import json


def rule(user, text):
    """Returns the id of the intent, which is now in force."""
    return user.run("do", text, "--yes")["intent"]


def propose(user, *operations, status=0, yes=False, **fields):
    file = user.folder / "plan.json"
    plan = {"intent": "Try something", "operations": operations, **fields}
    file.write_text(json.dumps(plan), encoding="utf-8")
    return user.run("do", "--plan", file, *(["--yes"] if yes else []), status=status)


def assert_breaks(user, intent, *operations, words=""):
    before = user.files()
    change = propose(user, *operations, yes=True, status=1)
    assert (change["verdict"], [each["intent"] for each in change["broken"]]) == ("reject", [intent]), change
    assert intent in change["findings"][0]["message"]
    assert words in change["findings"][0]["message"]
    assert user.files() == before
    return change


def in_force(user):
    return [each["intent"] for each in user.run("intent", "list", "--in-force")["intents"]]


def level(change, name):
    return next(each for each in change["evidence"]["levels"] if each["level"] == name)
