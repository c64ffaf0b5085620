import json
import sys
import tomllib

import pytest

from idpcs.formats.jsonc import read_jsonc
from idpcs.interfaces.mcp.configuring import PROGRAMS, configure
from idpcs.interfaces.mcp.removing import remove_entries
from idpcs.records.errors import InputError
from idpcs.system.project import Project
from tests.support.agents import mcp_agent

VS_CODE = (
    '\ufeff{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"other": {"url": "http://a/*b*/"} // 註\r\n\t},\r\n}\r\n'
)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", "/data")
    return Project(tmp_path)


def put(project, name, text):
    (file := project.root / name).parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode())
    return file


def keeps(before, after):
    rest = iter(after)
    return all(character in rest for character in before)


def test_what_is_there_stays_and_a_second_run_changes_nothing(project):
    file = put(project, ".vscode/mcp.json", VS_CODE)
    assert [each["changed"] for each in configure(project, [])] == [True] * 4
    text = file.read_bytes().decode()
    assert keeps(VS_CODE, text)
    assert "\n" not in text.replace("\r\n", "")
    assert read_jsonc(text)["servers"]["idpcs"]["command"] == sys.executable
    assert json.loads((project.root / ".cursor/mcp.json").read_bytes())["mcpServers"]["idpcs"]["env"]
    assert not any(each["changed"] for each in configure(project, []))


@pytest.mark.parametrize(
    "before",
    [
        '# mine\r\nmodel = "x" # why\r\n\r\n[mcp_servers.other]\r\ncommand = "o"\r\n\r\n[tui]\r\na = 1',
        '\ufeffmcp_servers = { other = { command = "o" } } # inline\n',
        'mcp_servers.other.command = "o"\nmodel = "x"\n',
        '[mcp_servers.other]\ncommand = "o"\n[mcp_servers.idpcs] # ours\nenabled = true\n'
        '[mcp_servers.idpcs.env]\nA = "b" # mine\n',
    ],
)
def test_toml_keeps_its_comments_and_settings(project, before):
    file = put(project, ".codex/config.toml", before)
    configure(project, ["codex"], read_only=True)
    text = file.read_bytes().decode()
    assert keeps(before, text)
    old, new = (tomllib.loads(each.removeprefix("\ufeff")) for each in (before, text))
    assert new.get("model") == old.get("model")
    assert new["mcp_servers"]["other"] == {"command": "o"}
    assert new["mcp_servers"]["idpcs"]["args"][-2:] == [str(project.root), "--read-only"]
    assert new["mcp_servers"]["idpcs"]["env"]["XDG_DATA_HOME"] == "/data"


@pytest.mark.parametrize("broken", ['{"servers": ', "[]", '{"servers": 3}', "[" * 100_000])
def test_one_unreadable_file_stops_them_all(project, broken):
    file = put(project, ".vscode/mcp.json", broken)
    with pytest.raises(InputError, match=r"mcp\.json cannot be read"):
        configure(project, [])
    assert [path for path in project.root.rglob("*") if path.is_file()] == [file]
    assert file.read_bytes() == broken.encode()


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("vscode", VS_CODE),
        ("claude", '{\n  "mcpServers": {\n    "other": {"command": "idpcs"}\n  },\n  "a": 1\n}\n'),
        ("codex", '# mine\r\nmodel = "x" # why\r\n\r\n[mcp_servers.other]\r\nargs = [\r\n"o",\r\n]\r\n'),
        ("codex", '\ufeffmcp_servers.other.command = "o"\nnote = """\n[mcp_servers.idpcs]\n"""\n'),
        ("codex", 'mcp_servers = {other = {command = "o"}} # inline\n'),
    ],
)
def test_removing_gives_back_the_file_as_it_was(project, name, before):
    file = put(project, PROGRAMS[name].file, before)
    configure(project, [])
    remove_entries(project)
    assert file.read_bytes().decode() == before
    assert [path for path in project.root.rglob("*") if path not in (file, file.parent)] == []
    assert remove_entries(project) == []


def test_removing_keeps_what_was_added_after_the_entry(project):
    configure(project, ["claude", "codex"])
    toml, later = project.root / ".codex/config.toml", "\n# Why\n[tui]\na = 1\n"
    toml.write_bytes(toml.read_bytes() + later.encode())
    file = project.root / ".mcp.json"
    file.write_bytes(file.read_bytes().replace(b"\n    }\n", b'\n    },\n    // Why\n    "b": {}\n'))
    remove_entries(project)
    assert toml.read_bytes().decode() == later
    assert file.read_bytes() == b'{\n  "mcpServers": {\n    // Why\n    "b": {}\n  }\n}\n'


@pytest.mark.parametrize("text", ['{"mcpServers": {"idpcs": {"command": "mine"}}}', '{"idpcs": '])
def test_an_entry_that_is_not_ours_or_cannot_be_read_stays_and_is_named(project, text):
    file = put(project, ".mcp.json", text)
    [told] = remove_entries(project)
    assert told.startswith(".mcp.json is left as it is") and file.read_bytes() == text.encode()


def test_above_the_project_only_its_own_entry_is_removed(tmp_path):
    game, other = Project(tmp_path / "game"), Project(tmp_path / "other")
    configure(game, ["claude"], folder=tmp_path)
    assert remove_entries(other) == [] and (tmp_path / ".mcp.json").exists()
    assert remove_entries(game) and not (tmp_path / ".mcp.json").exists()


@pytest.mark.heavy
def test_the_written_command_starts_the_server(user):
    user.run("agents", "setup", "claude")
    entry = json.loads(user.read(".mcp.json"))["mcpServers"]["idpcs"]
    with mcp_agent(user, command=[entry["command"], *entry["args"]]) as agent:
        assert "hero.gd" in agent.call("brief", guide=False)
