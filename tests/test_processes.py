"""What shows only in a process of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

SOLVE = ["hermann", "solve", "--deals", "2"]
SIMULATE = ["solo", "simulate", "--deals", "100"]


def python(*arguments, cwd=ROOT, **variables):
    command = [sys.executable, *arguments]
    environment = os.environ | variables
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, check=True
    )


@pytest.mark.parametrize("command", [["hermann"], ["solo"], SOLVE[:2], SIMULATE[:2]])
def test_help_imports_nothing_heavy(command):
    imports = python("-X", "importtime", "cli.py", *command, "--help").stderr
    assert "click" in imports
    assert not any(name in imports for name in ("numba", "pandas", "numpy"))


@pytest.mark.parametrize("command", [SOLVE, SIMULATE])
def test_only_the_first_run_compiles(command, tmp_path):
    cold, warm = (python("cli.py", *command, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert cold.stderr.count("Compiling") == 1
    assert warm.stderr == ""
    assert warm.stdout == cold.stdout


@pytest.fixture
def toy_package(tmp_path):
    shutil.copytree(ROOT / "dealkit", tmp_path / "dealkit")
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / "constants.py").write_text("ANSWER = 1")
    (tmp_path / "toy" / "__init__.py").write_text(
        "from dealkit.kernel import kernel\nfrom toy.constants import ANSWER\n"
        "@kernel\ndef answer(): return ANSWER\nprint(answer())"
    )
    return tmp_path


def test_the_cache_notices_a_change_in_another_file(toy_package):
    cache = str(toy_package / "cache")
    assert python("-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR=cache).stdout == "1\n"
    (toy_package / "toy" / "constants.py").write_text("ANSWER = 22")
    assert python("-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR=cache).stdout == "22\n"


def test_kernels_run_where_no_cache_can_be_written(toy_package):
    nowhere = str(toy_package / "toy" / "constants.py" / "cache")
    assert python("-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR=nowhere).stdout == "1\n"
