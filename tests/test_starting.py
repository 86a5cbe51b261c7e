"""What a command imports and compiles when it starts."""

from pathlib import Path

import pytest

from tests.processes import python
from tests.support import ROOT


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


def test_a_file_that_a_bot_leaves_open_is_written_out():
    Path("bot.py").write_text(
        "class Bot:\n"
        "    log = open('log.txt', 'w')\n"
        "    def choose(self, view, legal):\n"
        "        self.log.write('asked')\n"
    )
    python(ROOT / "cli.py", "hermann", "simulate", "1", "--player", "bot.py:Bot", cwd=".")
    assert Path("log.txt").read_text() == "asked"


def test_compiling_counts_up_in_a_terminal_and_is_no_part_of_the_working_time(tmp_path):
    Path("slow.py").write_text(
        "import sys, time\n"
        "from dealkit.jit.kernel import kernel\n"
        "from dealkit.jit.bits import highest_bit\n"
        "from dealkit.system.compiling import working_seconds\n"
        "@kernel\n"
        "def twice(bits):\n"
        "    return 2 * highest_bit(bits)\n"
        "sys.stderr.isatty = lambda: True\n"
        "working, all_told = working_seconds(), time.thread_time()\n"
        "assert twice(9) == 6\n"
        "print((working_seconds() - working) / (time.thread_time() - all_told))\n"
    )
    run = python("slow.py", cwd=".", NUMBA_CACHE_DIR=str(tmp_path), TQDM_MININTERVAL="0")
    assert float(run.stdout) < 0.2
    assert "Functions so far: 2" in run.stderr


def test_playing_never_imports_jax():
    code = "import sys, hermann_solver.api, solo_sim.api, cli; assert 'jax' not in sys.modules"
    python("-c", code)
