"""The manual's examples work, and it names all that there is."""

import re
from typing import get_args

import typer

from idpcs.interfaces.cli import app
from idpcs.interfaces.methods import METHODS
from idpcs.operations.catalogue import AnyOperation
from tests.support.plans import write
from tests.support.user import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def example(name):
    return re.search(r"```yaml\n(.*?)```", page(name), re.DOTALL)[1]


def test_the_example_plan_is_accepted(demo_user):
    (demo_user.folder / "plan.yaml").write_text(example("plans.md"), encoding="utf-8")
    demo_user.run("do", "--plan", demo_user.folder / "plan.yaml", "--yes")
    assert '[node name="Steps"' in demo_user.read("hud/hud.tscn")


def test_the_example_policy_protects_its_folder(user):
    user.write(".idpcs/policies/team.yaml", example("guarantees.md"))
    assert user.plan(write("saves/one.json", "{}"), status=1)["verdict"] == "reject"


def test_every_operation_is_listed_with_its_fields():
    for operation in get_args(AnyOperation):
        row = re.search(
            rf"^\| `{operation.model_fields['op'].default}` \|(.*?)\|", page("plans.md"), re.MULTILINE
        )
        assert set(re.findall(r"`(\w+)`", row[1])) == set(operation.model_fields) - {"op"}


def test_every_method_and_command_is_listed():
    assert [name for name in METHODS if f"`{name}`" not in page("protocol.md")] == []
    commands = [name for name, command in typer.main.get_command(app).commands.items() if not command.hidden]
    assert [name for name in commands if f"`{name}" not in page("command-line.md")] == []
