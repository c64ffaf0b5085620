import pytest
import yaml

from idpcs.system.yaml_edits import with_texts_replaced


@pytest.mark.parametrize(
    ("text", "old", "new", "edited"),
    [
        ("\ufeff# 註 a\r\na: a  # a\r\n", "a", "b", "\ufeff# 註 a\r\na: b  # a\r\n"),
        (
            "do: |\n  a()\n\n  a(1)\nb: 1\n",
            "a()\n\na(1)\n",
            "c()\n\nc(1)\n",
            "do: |\n  c()\n\n  c(1)\nb: 1\n",
        ),
        ('{"do": "$A"}', "$A", '$"B c"', '{"do": "$\\"B c\\""}'),
        ("do: >\n  a\n  b\nc: 1\n", "a b\n", "d b\n", 'do: "d b\\n"\nc: 1\n'),
    ],
)
def test_a_value_keeps_its_style_or_else_is_quoted(text, old, new, edited):
    def holds_new(data):
        try:
            return new in yaml.safe_load(data).values()
        except yaml.YAMLError:
            return False

    assert next(filter(holds_new, with_texts_replaced(text.encode(), {old: new}))) == edited.encode()
