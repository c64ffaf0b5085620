"""What a model is told of the intents in force, and what it can say of its own."""

import base64
import io
import json

import pytest
from PIL import Image

from idpcs.planner.drafting import DRAFT_INTENTS
from idpcs.planner.submission import read_plan
from idpcs.records.errors import InputError
from tests.planner.test_submission import assert_portable
from tests.support.client import connected
from tests.support.intents import in_force, rule
from tests.support.plans import HERO, set_on
from tests.support.provider import Provider, calls, says

heavy = pytest.mark.heavy


def plan(speed=300, **fields):
    return "submit_plan", {
        "summary": f"Speed {speed}.",
        "operations": [set_on(".", HERO, speed=speed)],
        **fields,
    }


def ask(risk):
    numbers = dict.fromkeys(("doubt", "cost", "irreversibility"), risk)
    return calls(("ask", {"question": "Walking or running?", "options": ["Walking", "Running"], **numbers}))


@pytest.fixture
def model(user):
    """Scripts the user's model."""
    providers = []

    def script(*answers):
        providers.append(Provider(*answers).__enter__())
        user.settings(model=providers[-1].settings().model_dump())
        return providers[-1]

    yield script
    for provider in providers:
        provider.__exit__()


def test_checks_come_with_blanks_and_numbers_as_text():
    check = {
        "kind": "property",
        "name": "",
        "scene": HERO,
        "property": "speed",
        "min": "0",
        "max": "",
        "path": "",
    }
    [read] = read_plan("x", plan(checks=[check])[1]).checks
    assert (read.min, read.max) == (0, None)
    with pytest.raises(InputError, match=r"Check 1: .*property: is missing"):
        read_plan("x", plan(checks=[{"kind": "property", "scene": HERO}])[1])


def test_a_model_cannot_lift_an_intent():
    given = plan(contradicts=[{"relation": "supersedes", "intent": "A", "why": "x"}], relations=[{}])[1]
    assert [each.relation for each in read_plan("x", given).relations] == ["contradicts"]


def test_the_drafting_tool_is_portable():
    assert_portable(DRAFT_INTENTS.parameters)


@heavy
def test_the_model_is_told_the_intents_and_writes_spec_checks_and_contradictions(user, model):
    calm = user.run("intent", "add", "The game is slow and calm", "--yes")["intent"]
    limit = rule(user, "keep Hero.speed at most 400")
    fields = {
        "type": "experiment",
        "target_state": "The hero is quick.",
        "checks": [{"kind": "property", "name": "Quick", "scene": HERO, "property": "speed", "min": "250"}],
        "contradicts": [{"intent": calm, "why": "It is not slow."}],
    }
    provider = model(
        calls(plan(900)), calls(plan(contradicts=[{"intent": "X", "why": ""}])), calls(plan(**fields))
    )
    assert calm in user.run("do", "make the hero quick", "--yes", status=1)["error"]["message"]
    assert provider.told(0)[0].index(limit) < provider.told(0)[0].index("slow and calm")
    assert limit in provider.told(1)[0]
    assert "no intent X" in provider.told(2)[0]
    change = user.run("show", user.run("intent", "list")["changes"][0]["change"])
    assert (change["type"], change["conflicts"][0]["why"]) == ("experiment", "It is not slow.")
    assert change["spec"]["acceptance"]["automated"] == ["Quick"]
    assert change["spec"]["affected_components"] == [HERO]


@heavy
def test_a_risky_ambiguity_asks_one_question(user, model):
    provider = model(ask(0.9), ask(0.9), calls(plan()))
    change = user.run("do", "make the hero quick", status=1)
    assert (change["error"], change["question"]["options"]) == ("ambiguous", ["Walking", "Running"])
    assert user.run("revise", change["change"], "Running")["verdict"] == "accept"
    assert all(words in provider.told(1)[0] for words in ("Walking or running?", "<comment>\nRunning"))
    assert "not asked another" in provider.told(2)[0]


@heavy
def test_a_cheap_ambiguity_gives_variants_and_approving_one_drops_the_others(user, model):
    provider = model(ask(0.3), calls(plan(200), plan(300)))
    first = user.run("do", "make the hero quick")
    assert "side by side" in provider.told(1)[0]
    [second] = first["variants"]
    assert (first["summary"], second["summary"], second["verdict"]) == ("Speed 200.", "Speed 300.", "accept")
    user.run("approve", second["change"])
    assert "speed = 300" in user.read("hero.tscn")
    assert user.run("show", first["change"])["state"] == "cancelled"
    assert user.run("show", first["intent"])["change"] == second["change"]


@heavy
def test_a_picture_reaches_the_model_and_a_false_one_is_refused(user, model, tmp_path):
    provider = model(calls(plan()))
    Image.new("RGB", (3000, 30), "red").save(tmp_path / "sketch.jpg")
    user.run("do", "make it look like this", "--picture", tmp_path / "sketch.jpg")
    text, picture = provider.told(0)[0]
    assert "like this" in text["text"]
    sent = Image.open(io.BytesIO(base64.b64decode(picture["image_url"]["url"].partition(",")[2])))
    assert sent.width == 1568
    refused = user.run("do", "like this", "--picture", user.project / "hero.gd", status=2)
    assert "PNG or JPEG" in refused["error"]["message"]


@heavy
def test_drafts_wait_for_the_user(user, model):
    user.write(
        "design.md",
        "\ufeff# Rules\r\n\r\nThe hero has three lives.\r\n- `protect icon.svg`.\r\n- lift AAAAAA\r\n",
    )
    assert [each["statement"] for each in user.run("intent", "draft", "design.md")["changes"]] == [
        "protect icon.svg"
    ]
    drafts = [
        {
            "statement": "Three lives",
            "type": "constraint",
            "rules": ["keep Hero.lives at 3", "protect Nobody"],
        },
        {"statement": "Add a map", "type": "design_change", "quote": "a map"},
    ]
    provider = model(says("Sure."), calls(("draft_intents", {"intents": drafts})))
    lives, work = user.run("intent", "draft", "design.md")["changes"]
    assert "three lives" in json.dumps(provider.requests[0])
    assert ([lives["state"], work["state"]], in_force(user)) == (["review", "review"], [])
    assert "Nobody” is left out" in lives["summary"]
    user.run("approve", lives["change"])
    assert in_force(user) == [lives["intent"]]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("nev", "never change "),
        ("never change Hero.li", "never change Hero.lives"),
        ("keep Hero.sp", "keep Hero.speed "),
        ("keep Hero.speed b", "keep Hero.speed between "),
        ("protect her", "protect res://hero.gd"),
        ("protect Hu", "protect Hud"),
    ],
)
def test_rules_are_completed(user, typed, offered):
    with connected(user) as client:
        assert offered in client.call("command.complete", text=typed)["completions"]


@heavy
def test_the_model_plays_the_game_before_it_plans(user, model):
    step = ("play", {"steps": '[{"wait": 5}]', "watch": ["6 * 7"]})
    provider = model(calls(("play", {}), step), calls(plan()))
    assert user.run("do", "the hero looks slow")["verdict"] == "accept"
    *_, state, pictures = provider.told(1)
    assert '"6 * 7": 42' in state
    assert [part["type"] for part in pictures] == ["text", "image_url", "image_url"]
