"""Heavier melee, without raising enemy health or breaking old saves."""

import re

import pytest

from tests.support.intents import level
from tests.support.user import ROOT


def attempt(user, name, status):
    return user.run("do", "--plan", f"examples/{name}.yaml", "--yes", status=status)


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_heavier_melee_is_accepted_and_its_two_shortcuts_are_refused(demo_user):
    user, before = demo_user, demo_user.files()
    for name, intent, cause in (
        ("heavier_melee_by_enemy_health", "Enemy health stays as it is", "is 6, and must be 3"),
        ("heavier_melee_with_new_save", "Old saves keep loading", "old_save.yaml fails"),
    ):
        change = attempt(user, name, 1)
        assert (change["verdict"], [each["statement"] for each in change["broken"]]) == ("reject", [intent])
        assert cause in change["findings"][0]["message"]
    assert user.run("do", "set Enemy.max_hp to 4", "--yes", status=1)["verdict"] == "reject"
    assert user.files() == before

    assert user.run("do", "set Player.speed to 9")["checks"] == [], "an everyday edit runs no check"
    manual = re.search(
        r"```yaml\n(.*?)```", (ROOT / "docs/intents.md").read_text(encoding="utf-8"), re.DOTALL
    )
    (user.folder / "manual.yaml").write_text(manual[1], encoding="utf-8")
    user.run("do", "--plan", user.folder / "manual.yaml")

    change = attempt(user, "heavier_melee", 0)
    assert [each["is_proof"] for each in change["checks"][:2]] == [True, True]
    assert level(user.run("intent", "score", change["change"], 4), "intent")["status"] == "passed"
    assert [each["status"] for each in user.run("check")["intents"]] == ["holds"] * 3
