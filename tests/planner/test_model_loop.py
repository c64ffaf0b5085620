"""The model loop through the real sidecar and engine, over HTTP to a scripted provider."""

import json

import pytest

from tests.planner import small_model
from tests.planner.conftest import KEY
from tests.support.provider import HANG, PROMPT_TOKENS, REPLY_TOKENS, Provider, calls, says, status, submits

FASTER = {"op": "node.set", "scene": "res://player.tscn", "node": ".", "properties": '{"speed": 800}'}
BROKEN = {"op": "file.edit", "path": "res://player.gd", "old": "health -= 1", "new": "helth -= 2"}
MENDED = BROKEN | {"new": "health -= 2"}
LOOK = calls(("read_files", {"paths": ["main.gd"]}))


@pytest.fixture
def play(dock):
    """Runs one intent against a script, and returns the change and the provider."""

    def run(*script, **settings):
        with Provider(*script) as provider:
            dock.use(provider, **settings)
            return dock.do("make the player faster"), provider

    return run


def test_an_accepted_plan_ends_the_conversation(play):
    change, provider = play(submits(FASTER, summary="Doubles the speed."), says("never asked"))
    assert (change["verdict"], change["summary"]) == ("accept", "Doubles the speed.")
    assert "+speed = 800.0" in change["files"][0]["diff"]
    assert (len(provider.requests), change["tokens"]) == (1, PROMPT_TOKENS + REPLY_TOKENS)


def test_a_plan_is_repaired_from_its_findings(play):
    change, provider = play(submits(BROKEN), submits(MENDED))
    assert "res://player.gd:12" in provider.told(1)[0]
    assert "helth" in provider.told(1)[0]
    assert (change["verdict"], change["tokens"]) == ("accept", 2 * (PROMPT_TOKENS + REPLY_TOKENS))
    assert change["objections"] == []


def test_when_repairs_run_out_the_last_plan_is_reviewed_with_its_findings(play):
    last = BROKEN | {"new": "hlth -= 2"}
    change, provider = play(submits(BROKEN), submits(last), submits(MENDED), max_repairs=1)
    assert (change["state"], change["verdict"], len(provider.requests)) == ("review", "revise", 2)
    assert "hlth" in change["findings"][0]["message"]
    assert "approve" not in change["actions"]


@pytest.mark.parametrize(
    ("mistake", "answer"),
    [
        (calls(("submit_plan", '{"operations": [')), "not valid JSON"),
        (calls(("submit_plan", '{"operations": ['), finish_reason="length"), "length limit"),
        (calls(("run_shell", {"command": "ls"})), "no such tool"),
        (calls(("read_files", {"file": "main.gd"})), "paths: is missing"),
        (submits({"op": "node.melt"}), "Operation 1: `op` must be one of"),
        (submits(), "at least one operation"),
        (says("Sure! I would raise the speed."), "no tool call"),
        (says(None), "no tool call"),
    ],
)
def test_a_mistake_is_answered_and_three_in_a_row_end_the_work(play, mistake, answer):
    change, provider = play(*[mistake] * 9)
    assert answer in "".join(provider.told(1))
    assert (change["state"], change["error"], len(provider.requests)) == ("failed", "model", 3)
    assert "no usable plan" in change["message"]


def test_it_recovers_from_mistakes_rate_limits_and_a_time_out(play):
    bad = calls(("submit_plan", "{"))
    script = [HANG, bad, bad, LOOK, status(429, retry_after=0), bad, bad, submits(FASTER)]
    change, provider = play(*script, timeout_seconds=3)
    assert (change["verdict"], len(provider.requests)) == ("accept", len(script))


@pytest.mark.parametrize(
    ("script", "settings", "words"),
    [
        ([status(429, retry_after=0)] * 9, {}, "rate limited"),
        ([HANG] * 9, {"timeout_seconds": 0.5}, "did not answer within 0.5 seconds"),
        ([LOOK] * 9, {}, "same call was answered"),
        ([LOOK] * 9, {"max_turns": 2}, "within 2 turns"),
        ([], {"max_tokens": 50}, "within 50 tokens"),
        ([calls(("decline", {"message": "How much faster?"}))], {}, "How much faster?"),
    ],
)
def test_every_other_ending_is_a_clear_message(play, script, settings, words):
    change, _ = play(*script, **settings)
    assert (change["state"], change["error"]) == ("failed", "model")
    assert words in change["message"]


def test_the_model_is_warned_of_its_last_turn(play):
    change, provider = play(LOOK, submits(FASTER), max_turns=2)
    assert "last turn" in provider.told(1)[-1]
    assert change["verdict"] == "accept"


def test_cancel_cuts_off_the_request(dock):
    with Provider(HANG) as provider:
        dock.use(provider, timeout_seconds=3600)
        name = dock.start("make the player faster")
        assert provider.hanging.wait(120)
        assert dock.call("change.cancel", id=name)["state"] == "cancelled"
        assert provider.hung_up.wait(60)


def test_the_key_reaches_no_message_and_no_file(dock, play, add_files):
    add_files({"player_notes.gd": f'extends Node\n\nconst PLAYER = "{KEY}"\n'})
    change, provider = play(status(401, f"{KEY} is wrong"))
    assert provider.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert "const PLAYER" in provider.told(0)[0]
    assert KEY not in json.dumps([change, provider.requests])
    stored = [file for file in (dock.user.folder / "data").rglob("*") if file.is_file()]
    assert stored
    assert not any(KEY.encode() in file.read_bytes() for file in stored)


@pytest.mark.heavy
def test_a_real_small_models_nonsense_ends_in_a_clear_message(new_user, tmp_path):
    user = new_user()
    user.env.pop("OPENAI_API_KEY", None)
    before = user.files()
    with small_model.serve(tmp_path / "llama.log") as base_url:
        user.run("model", small_model.NAME, "--base-url", base_url)
        change = user.run("do", "add a double jump to the hero", "--yes", status=1)
    assert (change["state"], change["error"]) == ("failed", "model")
    assert "no usable plan" in change["message"]
    assert change["tokens"] > 0
    assert user.files() == before
