import sys

from scripts.checks import pytest_command, run_steps


def test_heavy_tests_run_only_with_all():
    assert pytest_command(["-k", "git"]) == ["pytest", "-n", "2", "-m", "not heavy", "-k", "git"]
    assert pytest_command(["--all", "-k", "git"]) == ["pytest", "-n", "2", "-k", "git"]


def test_a_failing_step_fails_the_run_and_later_steps_still_run(capfd):
    passing = [sys.executable, "-c", "print('ran')"]
    assert run_steps({"types": [sys.executable, "-c", "exit(3)"], "tests": passing}) == 1
    assert capfd.readouterr().out == "== types\n== tests\nran\nFailed: types\n"
    assert run_steps({"tests": passing}) == 0
