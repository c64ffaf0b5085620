import pytest

from idpcs.operations.scenario import Scenario
from idpcs.records.errors import InputError
from idpcs.system.yaml_files import dump_record
from tests.support.venues import scenario


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("asert: hp == 1", "Did you mean `assert`?"),
        ("{press: jump, wait: 3}", "`wait` does not go with `press`. Start a new step"),
        ("{press: jump, frames: 3}", "`frames` does not go with `press`"),
        ("{hold: jump, frames: 3, until: done}", "not both"),
        ("{hold: jump, within: 3}", "give `frames`"),
        ("frames: 3", "A step needs one of"),
        ("wait: 0", "greater than or equal to 1"),
        ("wait: 1.5", "must be a whole number, not a fraction"),
        ("wait: 999999999", "less than or equal"),
        ("screenshot: ../up", "pattern"),
    ],
)
def test_a_mistake_is_named_with_its_line(step, said):
    with pytest.raises(InputError, match=r"^test\.yaml:3: ") as raised:
        scenario(f"steps:\n  - wait: 1\n  - {step}\n")
    assert said in str(raised.value)


@pytest.mark.parametrize("name", ["../x", "/etc/x", "C:/x", "a\\\\b", ""])
def test_user_files_stay_in_the_user_folder(name):
    with pytest.raises(InputError, match="not a file in user://"):
        scenario(f'user_files: {{"{name}": text}}\nsteps: [wait: 1]')


def test_it_is_written_back_without_defaults_and_reads_the_same():
    read = scenario(
        "\ufeffname: 跳\r\nsteps:\r\n  - {hold: jump, frames: 2}\r\n  - assert: hp\r\n  - click: [0, 0]\r\n"
    )
    written = dump_record(read).decode()
    assert scenario(written) == read == Scenario.model_validate_json(read.model_dump_json())
    assert "assert: hp" in written and "seed" not in written and "null" not in written
