import pytest

from idpcs.formats.project_settings import read_settings, set_setting
from idpcs.records.errors import InputError

SETTINGS = b"""; Engine configuration file.

config_version=5

[application]

config/name="Game"
config/icon="res://icon.svg"

[autoload]

Zed="*res://zed.gd"
; Needs Zed.
Mid="*res://mid.gd"

[input]

jump={
"events": []
}
"""


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_read(newline):
    assert read_settings(SETTINGS.replace(b"\n", newline)) == {
        "config_version": "5",
        "application/config/name": '"Game"',
        "application/config/icon": '"res://icon.svg"',
        "autoload/Zed": '"*res://zed.gd"',
        "autoload/Mid": '"*res://mid.gd"',
        "input/jump": '{\n"events": []\n}',
    }


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    ("name", "raw", "old", "new"),
    [
        ("application/config/name", '"New"', '"Game"', '"New"'),
        ("application/config/name", None, 'config/name="Game"\n', ""),
        ("autoload/Abe", '"*res://a.gd"', 'mid.gd"\n', 'mid.gd"\nAbe="*res://a.gd"\n'),
        ("autoload/Mid", None, 'Mid="*res://mid.gd"\n', ""),
        ("display/window/size", "1", "[input]", "[display]\n\nwindow/size=1\n\n[input]"),
        ("rendering/a", "1", "}\n", "}\n\n[rendering]\n\na=1\n"),
        ("input/跳", "{\n}", "}\n", '}\n"跳"={\n}\n'),
        ("input/jump", None, '\n[input]\n\njump={\n"events": []\n}\n', ""),
        ("input/absent", None, "", ""),
    ],
)
def test_set_changes_only_its_own_lines(newline, name, raw, old, new):
    changed = set_setting(SETTINGS.replace(b"\n", newline), name, raw)
    assert changed == SETTINGS.replace(old.encode(), new.encode()).replace(b"\n", newline)
    assert read_settings(changed).get(name) == raw


@pytest.mark.parametrize("data", [b"", b"config_version=5", b"\xef\xbb\xbf[b]\nx=1", SETTINGS])
@pytest.mark.parametrize("name", ["a/new", "z/new"])
def test_a_setting_can_be_added_to_any_file(data, name):
    assert read_settings(set_setting(data, name, "1")) == read_settings(data) | {name: "1"}


@pytest.mark.parametrize("raw", ['"open', "", "1\nother=2"])
def test_a_malformed_value_is_refused(raw):
    with pytest.raises(InputError, match="application/config/name"):
        set_setting(SETTINGS, "application/config/name", raw)
