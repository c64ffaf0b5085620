"""The official client against `idpcs mcp`."""

import base64
import json
import os
import re
import signal

import jsonschema
import pytest
from mcp import MCPError

from tests.support.agents import change_in, mcp_agent
from tests.support.plans import add, edit, set_on, write
from tests.support.windowed import wait_for

UNASKED = {"apply_up_to": "L2"}


@pytest.fixture(scope="module")
def _lasting_agent(_lasting_user):
    with mcp_agent(_lasting_user[0]) as agent:
        yield agent


@pytest.fixture
def agent(user, _lasting_agent):
    return _lasting_agent


def require_portable(schema):
    """What Anthropic, OpenAI and Gemini all take: one type a value, and no references or unions."""
    assert set(schema) <= {"type", "description", "enum", "items", "properties", "required"}
    assert schema["type"] in ("object", "array", "string", "integer", "number", "boolean")
    assert all(isinstance(option, str) and option for option in schema.get("enum", []))
    if schema["type"] == "array":
        require_portable(schema["items"])
    if schema["type"] == "object":
        assert schema["properties"]
        assert set(schema["required"]) <= set(schema["properties"])
        for name, field in schema["properties"].items():
            assert re.fullmatch(r"[a-zA-Z_]\w{0,63}", name)
            require_portable(field)


def test_the_tools_are_few_small_and_fit_every_provider(agent):
    tools = agent.ask("list_tools").tools
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(tools) <= 15
    assert len(json.dumps(listed).encode()) <= 16_000
    assert 0 < len(agent.client.instructions) <= 2000
    assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == {"propose", "withdraw"}
    for tool in tools:
        assert re.fullmatch(r"[a-z_]{1,40}", tool.name)
        assert 0 < len(tool.description) <= 1024
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        require_portable(tool.input_schema)


def test_one_call_briefs_and_resources_say_the_same(agent):
    brief = agent.call("brief", task="Make the hero walk faster")
    assert "position.x += speed * delta" in brief
    assert "node.add" in brief
    for resource in agent.ask("list_resources").resources:
        assert agent.ask("read_resource", resource.uri).contents[0].text
    assert "var steps" in agent.ask("read_resource", "idpcs://files/hero.gd").contents[0].text
    with pytest.raises(MCPError, match="no resource"):
        agent.ask("read_resource", "idpcs://nothing")


def test_a_brief_comes_with_the_picture_that_the_task_names(agent):
    text, image = agent.start("brief", task="Tint icon.svg red", guide=False).result().content
    assert "res://icon.svg is " in text.text
    assert base64.b64decode(image.data).startswith(b"\x89PNG")


def test_an_image_comes_as_an_image(agent):
    _, image = agent.start("view_image", paths=["res://icon.svg"]).result().content
    assert base64.b64decode(image.data).startswith(b"\x89PNG")


def test_a_refused_plan_is_mended_and_waits_for_the_user(agent, user):
    before = user.files()
    refused = agent.propose(edit("hero.gd", "steps += 1", "stepz += 2"))
    assert "Verdict: revise" in refused
    assert "res://hero.gd:20" in refused
    assert agent.progress
    mended = agent.propose(edit("hero.gd", "stepz", "steps"), revises=change_in(refused), on_top=True)
    assert "waits for the user" in mended
    assert "+\tsteps += 2" in mended
    assert user.files() == before
    assert "is revised" in agent.call("changes", id=change_in(refused))
    assert user.run("approve", change_in(mended))["asked_by"].startswith("tester #")
    assert "steps += 2" in user.read("hero.gd")
    assert "already has it" in agent.propose(add(type="Node"), revises=change_in(mended), fails=True)


def test_mistakes_teach(agent):
    assert "propose" in agent.call("propos", fails=True)
    assert "no tool" in agent.call("approve", id="CHG", fails=True)
    assert "Did you mean operations?" in agent.call("propose", operation="[]", fails=True)
    assert "node.add" in agent.propose({"op": "node.ad"}, fails=True)
    assert "not valid JSON" in agent.call("propose", intent="x", operations='[{"op": ', fails=True)
    assert "not a direct command" in agent.call("propose", command="make it more fun")


def test_arguments_that_do_not_fit_are_named_with_what_is_expected(agent):
    for tool, arguments, told in [
        ("withdraw", {}, "id: is missing, and must be text"),
        ("check", {}, "what: is missing, and must be 'health' or 'project' or 'asset'"),
        ("check", {"what": "all"}, "what: must be 'health', 'project' or 'asset'"),
        ("changes", {"id": 3}, "id: must be text, not a whole number"),
        ("changes", {"ids": "a"}, "ids: no such key. Did you mean id? There are: id, path."),
        ("read_files", {"paths": ["a"], "first_line": "top"}, "first_line: must be a whole number, not text"),
    ]:
        assert agent.call(tool, **arguments, fails=True) == f"{tool}: {told}"


def test_a_retry_after_a_lost_reply_applies_once(agent, user):
    user.settings(agents=UNASKED)
    operations = (
        "- op: file.edit\n  path: res://hero.gd\n  old: var steps\n  new: |-\n    # Counted.\n    var steps"
    )
    first, again = (agent.call("propose", intent="Explain", operations=operations) for _ in range(2))
    assert "is applied" in first
    assert change_in(again) == change_in(first)
    assert user.read("hero.gd").count("# Counted.") == 1


@pytest.mark.heavy
def test_what_is_applied_unasked_stays_under_the_chosen_risk(agent, user):
    user.commit_all()
    user.settings(agents=UNASKED)
    applied = change_in(agent.call("propose", command="set Hero.speed to 7"))
    user.run("merge", applied)
    assert "Human-Review: none" in user.git("log", "-1")
    assert "waits for the user" in agent.propose(write("tool.gd", "@tool\nextends Node\n"))
    user.settings(agents={"apply_up_to": "L5"})
    outward = agent.propose(write("net.gd", "extends Node\n\nvar web := HTTPRequest.new()\n"))
    assert "(L4)" in outward
    assert "waits for the user" in outward
    rule = json.dumps([{"kind": "files", "path": "res://hero.gd"}])
    assert "waits for the user" in agent.call("propose", intent="Keep", type="constraint", checks=rule)
    assert "is cancelled" in agent.call("withdraw", id=change_in(outward))


@pytest.mark.heavy
def test_a_thousand_operations_get_a_short_answer(agent, user):
    user.settings(agents=UNASKED)
    answer = agent.propose(*(add(type="Node2D", name=f"N{number}") for number in range(1000)))
    assert user.read("main.tscn").count('[node name="N') == 1000
    assert len(answer) < 6000


@pytest.mark.heavy
def test_two_agents_work_at_once_and_keep_to_their_own(agent, user):
    with mcp_agent(user, mode="legacy") as other:
        calls = [
            each.start("propose", intent="Tune", operations=[set_on("Timer", wait_time=seconds)])
            for each, seconds in ((agent, 2), (other, 3))
        ]
        mine, theirs = (call.result().content[0].text for call in calls)
        assert "wait_time = 2.0" in mine
        assert "wait_time = 3.0" in theirs
        assert "not this agent's" in other.call("withdraw", id=change_in(mine), fails=True)
    assert "is cancelled" in agent.call("withdraw", id=change_in(mine))


@pytest.mark.heavy
def test_the_read_only_flag_hides_and_refuses_proposals(user):
    with mcp_agent(user, "--read-only") as reader:
        assert "propose" not in [tool.name for tool in reader.ask("list_tools").tools]
        assert "read-only" in reader.call("propose", command="set Hero.speed to 7", fails=True)
        assert "hero.gd" in reader.call("brief")
        assert "indings" in reader.call("check", what="health")


@pytest.mark.heavy
def test_it_outlives_its_sidecar(new_user):
    user = new_user()
    with mcp_agent(user) as agent:
        waiting = change_in(agent.call("propose", command="set Hero.speed to 7"))
        user.stop()
        assert "is cancelled" in agent.call("withdraw", id=waiting)
        endless = edit("hero.gd", "steps += 1", "while true:\n\t\tsteps += 1")
        call = agent.start("propose", intent="Hang", operations=[endless])
        wait_for(lambda: any("probe.gd" in each for each in user.processes()), "the game to start")
        user.replace("hero.gd", "steps += 1", "steps += 2")
        (sidecar,) = (each for each in user.processes() if "idpcs serve" in each)
        os.kill(int(sidecar.split()[0]), signal.SIGKILL)
        assert "Verdict: revise" in call.result().content[0].text


@pytest.mark.heavy
def test_with_no_sandbox_nothing_runs_until_the_user_allows_it(new_user):
    user = new_user()
    user.settings(bubblewrap="false", agents=UNASKED)
    with mcp_agent(user) as agent:
        asking = agent.propose(edit("hero.gd", "steps += 1", "steps += 2"))
        assert "agents allow" in asking
        assert not any("godot" in process for process in user.processes())
        assert user.run("agents", "allow", change_in(asking), "--unsandboxed", "once")["state"] == "applied"
        assert "is applied" in agent.call("changes", id=change_in(asking))
