import pytest

from idpcs.verify.names import misnamed, unknown_buses
from idpcs.verify.translations import inconsistent, keys_left_behind

ENGINE = frozenset({"position", "velocity", "_process"})
FILES = {
    "foe.gd": "var health = 3\nfunc _process(_delta):\n\tvar armour = 1\n",
    "gun.gd": "func hit(body):\n\tbody.health -= 1\n\tbody.position.x = 0\n",
}


def places(findings):
    return [(each.file.removeprefix("res://"), each.line) for each in findings]


def changed(name, old, new):
    assert old in FILES[name]
    return {name: FILES[name].replace(old, new)}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (changed("foe.gd", "health", "life"), [("gun.gd", 2)]),
        (changed("foe.gd", "health", "life") | changed("gun.gd", "health", "life"), []),
        (changed("foe.gd", "health", "life") | {"stats.json": '{"health": 1}'}, []),
        (changed("gun.gd", "position", "positoin"), [("gun.gd", 3)]),
        (changed("gun.gd", "= 0\n", "= 0\n\tbody.velocty = 1\n"), [("gun.gd", 4)]),
        (changed("gun.gd", "= 0\n", "= 0\n\tprint(body.from_a_server)\n"), []),
        (changed("foe.gd", "_process", "_proccess"), [("foe.gd", 2)]),
        (changed("foe.gd", "_process", "_tick"), []),
    ],
)
def test_names_on_untyped_values(sides, change, expected):
    assert places(misnamed(*sides(FILES, change), ENGINE)) == expected


def test_a_renamed_audio_bus_is_missed_by_its_users(sides):
    layout = '[gd_resource type="AudioBusLayout" format=3]\n\n[resource]\nbus/1/name = &"Music"\n'
    scene = '[gd_scene format=3]\n\n[node name="A" type="AudioStreamPlayer"]\nbus = &"Music"\n'
    files = {"default_bus_layout.tres": layout, "a.tscn": scene}
    before, after, paths = sides(files, {"default_bus_layout.tres": layout.replace("Music", "Songs")})
    assert not places(unknown_buses(before, paths))
    assert places(unknown_buses(after, paths)) == [("a.tscn", 4)]


TABLE = "keys,en,fr\r\nSCORE,Score: %d,Points : %d\r\nQUIT,Quit,\r\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("t.csv", "\ufeff" + TABLE, []),
        ("t.csv", TABLE.replace("Points : %d", "Points"), [("t.csv", 2)]),
        ("t.csv", TABLE.replace("Quit,", "Quit, now,"), [("t.csv", 3)]),
        ("fr.po", 'msgid "Hi %s"\nmsgstr "Salut %s"\n\nmsgid "Bye {who}"\nmsgstr "Adieu"\n', [("fr.po", 4)]),
        ("fr.po", 'msgid "SCORE"\nmsgstr "Points : %d"\n', []),
    ],
)
def test_translations_must_agree(sides, name, text, expected):
    _, after, paths = sides({}, {name: text})
    assert places(inconsistent(after, paths)) == expected


def test_a_renamed_translation_key_is_missed_by_its_users(sides):
    files = {"t.csv": TABLE, "a.gd": 'extends Node\nvar text = tr("SCORE")\n'}
    change = {"t.csv": TABLE.replace("SCORE", "POINTS").replace("QUIT", "EXIT")}
    assert places(keys_left_behind(*sides(files, change))) == [("a.gd", 2)]
