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


@pytest.mark.parametrize("command", [SOLVE, ["hermann", "simulate", "1", "--player", "expert"]])
def test_a_second_run_of_hermann_compiles_nothing(command):
    python("cli.py", *command)
    assert python("cli.py", *command).stderr == ""


def test_only_the_first_run_compiles(tmp_path):
    cold, warm = (python("cli.py", *SIMULATE, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert cold.stderr.count("Compiling") == 1
    assert warm.stderr == ""
    assert warm.stdout == cold.stdout


@pytest.fixture
def toy_package(tmp_path):
    shutil.copytree(ROOT / "dealkit", tmp_path / "dealkit")
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / "constants.py").write_text("ANSWER = 1")
    (tmp_path / "toy" / "__init__.py").write_text(
        "from dealkit.jit.kernel import kernel\nfrom toy.constants import ANSWER\n"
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


def test_a_damaged_cache_means_compiling_again(toy_package):
    cache = toy_package / "cache"
    python("-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR=str(cache))
    [file] = cache.glob("*/*/*")
    whole = file.read_bytes()
    for damaged in b"", whole[: len(whole) // 2], whole[:999] + bytes(500) + whole[1499:]:
        file.write_bytes(damaged)
        assert (
            python("-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR=str(cache)).stdout == "1\n"
        )
        assert file.read_bytes() != damaged


def test_kernels_run_on_a_full_disk(toy_package):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); import toy"
    cache = toy_package / "cache"
    assert python("-B", "-c", full, cwd=toy_package, NUMBA_CACHE_DIR=str(cache)).stdout == "1\n"
    assert not list(cache.glob("*/*/*"))


def test_two_first_runs_cannot_mix_up_a_kernels_forms(toy_package):
    """Each starts from an empty cache, and their files are then merged in the worst order."""
    (toy_package / "toy" / "kinds.py").write_text(
        "from dealkit.jit.kernel import kernel\n@kernel\ndef half(x): return x // 2"
    )

    def halves(cache, *numbers):
        code = f"from toy.kinds import half; print([half(x) for x in {numbers}], half.stats[1:])"
        return python("-c", code, cwd=toy_package, NUMBA_CACHE_DIR=str(toy_package / cache)).stdout

    halves("first", 9)
    halves("second", 9.0)
    shutil.copytree(toy_package / "second", toy_package / "first", dirs_exist_ok=True)
    printed = halves("first", 9, 9.0)
    assert "[4, 4.0]" in printed
    assert printed.endswith("Counter())\n")  # no miss


def test_a_file_that_no_kernel_imports_recompiles_nothing(toy_package):
    cache = toy_package / "cache"
    for text in "one", "two":
        (toy_package / "toy" / "commands.py").write_text(f"HELP = '{text}'")
        with (toy_package / "dealkit" / "options.py").open("a") as options:
            options.write(f"# {text}\n")
        python("-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR=str(cache))
    assert len(list(cache.glob("*/*/*"))) == 1


def test_old_caches_are_pruned(toy_package):
    root = toy_package / "cache" / "hermann-solo"
    old, recent, other = (root / name for name in (f"a-{'0' * 16}", f"b-{'1' * 16}", "notes"))
    for folder in old, recent, other:
        folder.mkdir(parents=True)
    for folder in old, other:
        os.utime(folder, (0, 0))
    python("-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR=str(root.parent))
    assert [folder.exists() for folder in (old, recent, other)] == [False, True, True]
