import pytest

from idpcs.verify.format_strings import misformatted

SCRIPT = 'func say():\n\tvar who = find()\n\tprint("%s won" % who)\n\tprint("%d%% of %*d" % [1, 2, 3])\n'


@pytest.mark.parametrize(
    ("edits", "lines"),
    [
        ({"%s won": "%s won %d"}, [3]),
        ({"%s won": "%s won %d", "find()": "[find(), 2]"}, []),
        ({"%s won": "%s has won"}, []),
        ({"2, 3]": "2]"}, [4]),
        ({"%*d": "%d", "2, 3]": "f(2, 3)]"}, []),
        ({"%d%% of %*d": "%d", "3]": "3][0]"}, []),
    ],
)
def test_placeholders_must_fit_their_values(sides, edits, lines):
    text = SCRIPT
    for old, new in edits.items():
        text = text.replace(old, new)
    assert [each.line for each in misformatted(*sides({"a.gd": SCRIPT}, {"a.gd": text}))] == lines
