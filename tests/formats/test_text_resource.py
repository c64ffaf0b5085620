import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idpcs.formats.text_resource import Document
from idpcs.records.errors import InputError

SCENE = """; A comment with [brackets] and a " quote
[gd_scene format=3]

[node name="勇者 ]" type="Label" groups=[
"a",
]] ; trailing
text = "first
[node name=\\"Fake\\"]
; still text"
"名 前=" = &"x"
points = Array[ExtResource("1")]([{
"k": Vector2(1, -2e-05) ; a ) in a comment
}])
table = Dictionary[String, int]({})
far = -inf

[connection signal="a" from="." to="." method="b" binds= [1, "]"]]
"""


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("ending", ["", "\n", "\n\n; end", "\n  "])
def test_round_trip_and_structure(bom, newline, ending):
    data = (bom + SCENE.rstrip() + ending).replace("\n", newline).encode()
    document = Document.parse(data, "a.tscn")
    assert document.to_bytes() == data
    assert document.newline == newline
    _, node, connection = document.sections
    assert [(each.tag, each.line) for each in document.sections] == [
        ("gd_scene", 2),
        ("node", 4),
        ("connection", 17),
    ]
    assert node.attribute("name") == "勇者 ]"
    assert [(entry.name, entry.line) for entry in node.body] == [
        ("text", 7),
        ("名 前=", 10),
        ("points", 11),
        ("table", 14),
        ("far", 15),
    ]
    assert node.properties["名 前="] == '&"x"'
    assert connection.attributes["binds"] == '[1, "]"]'


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (b'[a]\nx = "open\n\n', 2, "never closed"),
        (b"[a]\nx = Vector2(1, 2\ny = 1\n", 2, r"closing \)"),
        (b"[a]\nx = [1, 2}\n", 2, r"closing \]"),
        (b'[node name="a"\nx = 1\n', 1, "header lacks"),
        (b"[a]\n\nwords\n", 3, "name = value"),
        (b"[a]\nx = hello\n", 2, "expected a value"),
        (b"[a]\nx =", 2, "expected a value"),
        (b"[a]\nx = 1\n\xff", 3, "UTF-8"),
        (b"[a]\n<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> b\n", 2, "merge conflict"),
        (b"[a]\nx = {\n<<<<<<< HEAD\n1: 1\n=======\n1: 2\n>>>>>>> b\n}\n", 3, "merge conflict"),
    ],
)
def test_a_broken_file_names_the_line_and_the_cause(data, line, cause):
    with pytest.raises(InputError, match=f"res://a.tscn:{line}: .*{cause}") as error:
        Document.parse(data, "res://a.tscn")
    assert error.value.details == {"file": "res://a.tscn", "line": line}


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.integers(0, len(SCENE)), st.integers(0, 40), st.text('[]{}()"\\;=\r\n\t a1\ufeff', max_size=4))
def test_a_damaged_file_is_kept_or_refused(start, length, filler):
    data = (SCENE[:start] + filler + SCENE[start + length :]).encode()
    try:
        assert Document.parse(data, "a.tscn").to_bytes() == data
    except InputError as error:
        assert 1 <= error.details["line"] <= data.count(b"\n") + 1
