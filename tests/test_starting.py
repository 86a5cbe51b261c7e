"""What a command imports and compiles when it starts."""

import pytest

from tests.processes import python


@pytest.mark.parametrize(
    "command", [["hermann"], ["solo"], ["hermann", "solve"], ["solo", "simulate"]]
)
def test_help_imports_nothing_heavy(command):
    imports = python("-X", "importtime", "cli.py", *command, "--help").stderr
    assert "click" in imports
    assert not any(name in imports for name in ("numba", "pandas", "numpy"))


@pytest.mark.parametrize("command", ["solve --deals 2", "simulate 1 --player expert"])
def test_a_second_run_of_hermann_compiles_nothing(command):
    python("cli.py", "hermann", *command.split())
    assert python("cli.py", "hermann", *command.split()).stderr == ""


def test_only_the_first_run_compiles(tmp_path):
    command = "cli.py", "solo", "simulate", "--deals", "100"
    cold, warm = (python(*command, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert cold.stderr.count("Compiling") == 1
    assert warm.stderr == ""
    assert warm.stdout == cold.stdout
