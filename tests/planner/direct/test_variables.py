import pytest

from idpcs.formats.gdscript import outline
from idpcs.planner.direct.variables import edit_variable
from idpcs.records.errors import InputError
from idpcs.system.project import Project


@pytest.fixture
def set_x(tmp_path):
    def edit(source, text, axis=""):
        (tmp_path / "a.gd").write_bytes(source.encode())
        members = outline(source).constants | outline(source).variables
        operation = edit_variable("res://a.gd", members["X"], axis, text, Project(tmp_path.resolve()))
        return operation.result(source.encode()).decode()

    return edit


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("const X = 300.0  # 300.0 a second", "500", "const X = 500.0  # 300.0 a second"),
        ("const X := -1", "2", "const X := 2"),
        ("var X = 1", "1.5", "var X = 1.5"),
        ("var X: float = 1", "2", "var X: float = 2.0"),
        ("var X := 1e3:\n\tset(x): X = x", "2", "var X := 2.0:\n\tset(x): X = x"),
        ("static var X = true", "off", "static var X = false"),
        ("const X = &'a # b'", 'say "é" \\', r'const X = &"say \"é\" \\"'),
        ("const X = Vector2(0, -1.5)", "(1, 2)", "const X = Vector2(1, 2)"),
        (
            "\ufeffextends Node\r\nconst X = 1\r\nvar y\r\n",
            "2",
            "\ufeffextends Node\r\nconst X = 2\r\nvar y\r\n",
        ),
        ("class A:\r\n\tconst X = 1\r\nconst X = 1\r\n", "2", "class A:\r\n\tconst X = 1\r\nconst X = 2\r\n"),
        ("var X = 1\nfunc f():\n\tvar X = 10\n", "2", "var X = 2\nfunc f():\n\tvar X = 10\n"),
    ],
)
def test_only_the_literal_changes(set_x, before, text, after):
    assert set_x(before, text) == after


def test_one_component(set_x):
    assert set_x("const X = Vector2(0, -1.5)", "4", "x") == "const X = Vector2(4, -1.5)"


@pytest.mark.parametrize(
    ("source", "text", "words"),
    [
        ("var X := 1", "1.5", "type int"),
        ("var X = 1.0", "fast", "type float"),
        ("var X = 1", "true", "type int"),
        ("var X = Vector2i(1, 2)", "(1.5, 2)", "type Vector2i"),
        ("var X = Vector2(1, 2)", "(1, 2, 3)", "type Vector2"),
        ("\nconst X = 2 * 60", "5", "a.gd:2"),
        ("var X: int", "5", "a.gd:1"),
    ],
)
def test_refusals(set_x, source, text, words):
    with pytest.raises(InputError, match=words):
        set_x(source, text)
