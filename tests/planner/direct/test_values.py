import pytest

from idpcs.planner.direct.errors import MayBeProseError
from idpcs.planner.direct.values import read_property, with_component
from idpcs.records.errors import InputError
from idpcs.records.reflection import PropertyInfo


def info(kind, value="", choices=()):
    return PropertyInfo(name="it", type=kind, value=value, choices=list(choices))


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("String", "007", "007"),
        ("String", "true, (1, 2)", "true, (1, 2)"),
        ("String", '"a" and "b"', '"a" and "b"'),
        ("String", r'"two\nlines"', "two\nlines"),
        ("String", r"C:\new", r"C:\new"),
        ("String", "“It’s on”", "It’s on"),
        ("String", '""', ""),
        ("bool", "False", False),
        ("bool", "on", True),
        ("int", "-0xff", -255),
        ("int", "1_000", 1000),
        ("int", "1.9", 1.9),
        ("float", "1e3", 1000.0),
        ("float", ".5", 0.5),
        ("float", "nan", "nan"),
        ("Vector2", "(1, -2.5)", [1, -2.5]),
        ("Vector2", "1, 2", [1, 2]),
        ("Vector2", "Vector2(1, 2)", "Vector2(1, 2)"),
        ("Color", "light blue", "light blue"),
        ("Array", '["a, b", [1, 2], null]', ["a, b", [1, 2], None]),
        (
            "Shape2D",
            '{"type": "CircleShape2D", "properties": {}}',
            {"type": "CircleShape2D", "properties": {}},
        ),
        ("Texture2D", "res://my art/a, b.png", "res://my art/a, b.png"),
    ],
)
def test_values(kind, text, value):
    read = read_property(text, info(kind))
    assert (read, type(read)) == (value, type(value))


def test_enums_and_flags_go_by_name():
    assert read_property("word smart", info("int", choices=["Word (Smart)"])) == "word smart"
    assert read_property("fire, water", info("int", choices=["Fire", "Water"])) == ["fire", "water"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("float", "twice as fast"),
        ("float", "500, and make it jump"),
        ("Vector2", "(1, 2) and hide it"),
        ("Color", "red when it is hit"),
    ],
)
def test_a_phrase_is_not_a_value(kind, text):
    with pytest.raises(MayBeProseError):
        read_property(text, info(kind))


@pytest.mark.parametrize(
    "text", ["1e999", "9" * 5000, "0x_", "{a: 1}", "[" * 99 + "]" * 99], ids=lambda t: t[:9]
)
def test_bad_values_are_input_errors(text):
    with pytest.raises(InputError):
        read_property(text, info("float"))


def test_one_component():
    assert with_component(info("Vector3", "Vector3(1, 2.5, -3)"), "y", "7") == [1, 7, -3]
    with pytest.raises(InputError, match="only x, y"):
        with_component(info("Vector2", "Vector2(0, 0)"), "z", "7")
