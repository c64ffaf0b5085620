from idpcs.records.evidence import Finding
from idpcs.verify.comparison import Comparison


def found(message, file="a.gd", line=1, level="runtime"):
    return Finding(level=level, message=message, file=f"res://{file}", line=line)


def test_one_more_of_an_old_error_is_new(sides):
    comparison = Comparison(*sides({"a.gd": "x"}, {"a.gd": "y"}))
    twice = [found("Trouble at 17", line=2), found("Trouble at 5", line=9)]
    assert comparison.only_new(twice, [found("Trouble at 3", line=9)]) == twice[:1]


def test_an_error_moves_with_its_file(sides):
    uid = "uid://b1\n"
    files = {"a.gd": "one", "a.gd.uid": uid, "b.gd": "two", "c.gd": "three\nfour\nfive"}
    change = dict.fromkeys(files) | {
        "x/z.gd": "edited",
        "x/z.gd.uid": uid,
        "y.gd": "two",
        "x/c.gd": "three\nfour\nedited",
    }
    comparison = Comparison(*sides(files, change))
    assert comparison.moves == {
        "res://a.gd": "res://x/z.gd",
        "res://b.gd": "res://y.gd",
        "res://c.gd": "res://x/c.gd",
    }
    assert not comparison.only_new([found("No res://x/c.gd", "x/z.gd")], [found("No res://c.gd")])


def test_an_error_whose_message_holds_a_changed_name_is_old(sides):
    comparison = Comparison(*sides({"a.gd": "$Foe/Gun"}, {"a.gd": "$Arena/Enemy/Gun"}))
    old = [found("No node Foe/Gun.")]
    assert not comparison.only_new([found("No node Arena/Enemy/Gun.")], old)
    assert comparison.only_new([found("No node Arena/Enemy/Hat.")], old)
    assert len(comparison.only_new([*old, found("No node Enemy/Gun.")], old)) == 1


def test_an_error_does_not_move_to_a_file_that_did_not_change(sides):
    comparison = Comparison(*sides({"a.gd": "x", "b.gd": "x", "c.gd": "x"}, {"a.gd": "y", "b.gd": "y"}))
    assert not comparison.only_new([found("Trouble", "b.gd")], [found("Trouble")])
    assert comparison.only_new([found("Trouble", "c.gd")], [found("Trouble")])


def test_tests_are_told_apart_by_name_and_not_by_reason(sides):
    comparison = Comparison(*sides({"a.gd": "x"}, {"a.gd": "y"}))
    old = [found("The test test_1 fails: got 3", level="function")]
    assert not comparison.only_new([found("The test test_1 fails: got none", level="function")], old)
    assert comparison.only_new([found("The test test_2 fails: got 3", level="function")], old)
