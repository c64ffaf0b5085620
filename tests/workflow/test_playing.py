import re
from pathlib import Path

import pytest
from PIL import Image

from idpcs.records.errors import InputError, SetupError
from tests.support import blockers
from tests.support.client import connected
from tests.support.plans import write
from tests.support.user import DEMO, ROOT, User
from tests.support.venues import ARCADE
from tests.support.windowed import wait_for

pytestmark = pytest.mark.xdist_group("playing")
WIN = "tests/scenarios/win.yaml"


def lasting(tmp_path_factory, source):
    user = User(tmp_path_factory.mktemp("playing"), source)
    yield user, user.files()
    user.stop()


@pytest.fixture(scope="module")
def _arcade(tmp_path_factory):
    yield from lasting(tmp_path_factory, ARCADE)


@pytest.fixture(scope="module")
def _demo(tmp_path_factory):
    yield from lasting(tmp_path_factory, DEMO)


@pytest.fixture
def player(_arcade):
    _arcade[0].restore(_arcade[1])
    return _arcade[0]


@pytest.fixture
def demo_player(_demo):
    _demo[0].restore(_demo[1])
    return _demo[0]


def scenario_file(user, text):
    (user.folder / "try.yaml").write_text(text, encoding="utf-8")
    return user.folder / "try.yaml"


def test_a_scenario_leaves_its_replay_and_pictures_outside_the_project(player):
    files = player.files()
    file = scenario_file(player, "telemetry: {x: $Player.position.x}\nsteps: [wait: 70, screenshot: start]")
    run = player.run("play", file)
    assert run["telemetry"] == [{"frame": 60, "x": 200}, {"frame": 71, "x": 200}]
    assert Image.open(run["pictures"][0]).getpixel((100, 300)) == (0, 255, 0)
    assert Path(run["replay"]).is_file() and player.files() == files


def test_a_failure_names_its_line_and_its_replay_is_shrunk(player):
    player.replace("main.gd", "bonuses += 1", 'call("missing")')
    file = scenario_file(player, "steps:\n  - press: fire\n  - wait: 9\n  - click: Bonus\n  - wait: 9\n")
    run = player.run("play", file, "--save", player.folder / "short.yaml", status=1)
    assert run["message"].startswith(f"{file}:4: frame 15: res://main.gd:19: ")
    assert (player.folder / "short.yaml").read_text(encoding="utf-8") == "steps:\n- click: Bonus\n"
    assert "exists already" in player.run("play", file, "--save", run["replay"], status=2)["error"]["message"]


def test_mistakes_are_bad_input(player):
    run = player.run(
        "play", scenario_file(player, "name: x\nscene: res://mian.tscn\nsteps: [wait: 1]"), status=2
    )
    assert re.search(r"try\.yaml:2: .*Did you mean res://main\.tscn\?", run["message"])
    for arguments in (["none.yaml"], [], ["--explore", "--record"], ["--record", "--seconds", "3"]):
        assert player.run("play", *arguments, status=2)["error"]["kind"] == "input"


def test_a_session_stands_still_through_a_rehearsal_and_an_edit(player):
    with connected(player) as client:
        session = client.call("play.start")["session"]
        moved = client.call("play.step", session=session, steps=[{"go_to": "$NearGem"}, {"press": "frie"}])
        assert (
            moved["signals"] == {"/root/Main/NearGem.taken": 1} and "no input action frie" in moved["problem"]
        )
        assert Image.open(moved["picture"]).getpixel((440, 400)) == (0, 255, 0)
        player.write("late.txt", "new")
        assert player.plan(write("later.txt", "newer"))["verdict"] == "accept"
        watch = ['FileAccess.file_exists("res://late.txt") or FileAccess.file_exists("res://later.txt")']
        seen = client.call("play.look", session=session, node="Player", watch=watch, picture=False)
        assert (seen["frame"], seen["player"]) == (moved["frame"], moved["player"])
        assert seen["values"] == {watch[0]: False} and seen["node"]["properties"]["speed"] == 120
        stopped = client.call("play.stop", session=session)
        assert client.call("play.run", path=stopped["replay"])["frames"] == seen["frame"]
        with pytest.raises(InputError, match="no play session"):
            client.call("play.look", session=session)
        with pytest.raises(SetupError, match="No editor"):
            client.call("play.inspect")


def pictures_of(client, change):
    def finished():
        view = client.call("change.pictures", id=change["change"])
        return view["state"] != "working" and view

    return wait_for(finished, "the pictures")


def test_pictures_show_a_change_and_give_way_to_the_next_rehearsal(player):
    red = {"op": "node.set", "scene": "res://gem.tscn", "node": "Look", "properties": {"color": "red"}}
    change = player.plan(red)
    with connected(player) as client:
        assert client.call("change.pictures", id=change["change"])["state"] == "working"
        assert player.plan(write("other.txt", "x"))["verdict"] == "accept"
        gem, main = pictures_of(client, change)["pictures"]
    assert (gem["scene"], main["scene"]) == ("res://gem.tscn", "res://main.tscn")
    assert [Image.open(gem[side]).getpixel((320, 240)) for side in ("before", "after")] == [
        (0, 255, 0),
        (255, 0, 0),
    ]
    assert main["changed"] == pytest.approx(2 * 200 / (640 * 480), rel=0.15)
    difference = Image.open(main["difference"])
    assert len(set(difference.getpixel((100, 300)))) > 1 and len(set(difference.getpixel((300, 300)))) == 1


@pytest.mark.heavy
def test_a_new_3d_scene_gets_a_camera_and_light(player):
    box = '[gd_scene format=3]\n\n[node name="Box" type="CSGBox3D"]\nposition = Vector3(500, 0, 0)\n'
    with connected(player) as client:
        (picture,) = pictures_of(client, player.plan(write("box.tscn", box)))["pictures"]
    after = Image.open(picture["after"])
    middle, corner = after.getpixel((320, 240)), after.getpixel((2, 2))
    assert picture["before"] is None and middle != corner and min(middle) > 50


@pytest.mark.heavy
def test_with_no_sandbox_nothing_runs_until_it_is_allowed(new_user):
    user = new_user(ARCADE)
    user.settings(bubblewrap="/no/such/program")
    file = scenario_file(user, "steps: [screenshot: start]")
    assert "--unsandboxed" in user.run("play", file, status=1)["error"]["message"]
    assert user.run("play", file, "--unsandboxed", "once")["pictures"]


@pytest.mark.heavy
def test_the_demo_is_won_with_the_same_telemetry_twenty_times(demo_player):
    assert demo_player.run("play", WIN)["pictures"]
    demo_player.replace(WIN, "  - screenshot: victory\n", "")
    demo_player.replace(WIN, "steps:", "sample_every: 1\nsteps:")
    with connected(demo_player) as client:
        runs = [client.call("play.run", path=f"res://{WIN}") for _ in range(20)]
    assert all(run["passed"] and run["telemetry"] == runs[0]["telemetry"] for run in runs)
    assert runs[0]["telemetry"][-1]["coins"] == 10 and len(runs[0]["telemetry"]) == runs[0]["frames"]


@pytest.mark.heavy
def test_the_manuals_example_passes(demo_player):
    page = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    example = re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]
    assert demo_player.run("play", scenario_file(demo_player, example))["passed"]


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("plant", "kind", "said"),
    [
        (blockers.wall, "dead_end", "to Coin10"),
        (blockers.hole, "fall", "falls out of the world"),
        (blockers.pit, "dead_end", "No way leads Player"),
        (blockers.coin_out_of_reach, "dead_end", "to Coin6"),
        (blockers.error_on_pickup, "error", "res://coin/coin.gd"),
    ],
)
def test_the_explorer_finds_a_planted_blocker_and_leaves_a_short_replay(demo_player, plant, kind, said):
    plant(demo_player.project)
    found = demo_player.run("play", "--explore", "--seconds", 280, status=1)
    replayed = demo_player.run("play", found["replay"], status=1)
    assert found["replay_steps"] <= 4
    for run in (found, replayed):
        assert run["kind"] == kind and said in run["message"]


@pytest.mark.heavy
def test_a_longer_way_round_is_no_blocker(demo_player):
    blockers.fence_with_a_gap(demo_player.project)
    found = demo_player.run("play", "--explore", "--seconds", 280)
    assert len(found["reached"]) == 10 and found["notes"] == []
