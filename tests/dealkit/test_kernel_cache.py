"""The cache of compiled kernels, as a new process finds it."""

import os
import shutil
from pathlib import Path

import pytest

from dealkit import __version__
from tests.processes import python
from tests.support import ROOT


@pytest.fixture
def toy_package(tmp_path):
    shutil.copytree(ROOT / "dealkit", tmp_path / "dealkit")
    # numba does without it, and starts sooner in each of the many processes.
    (tmp_path / "scipy.py").write_text("raise ImportError")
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


@pytest.mark.parametrize(("room", "warning"), [(100, "on every run"), (5000, "do this again")])
def test_kernels_run_on_a_full_disk(toy_package, room, warning):
    full = f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({room}, {room})); import toy"
    places = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "TMPDIR"], str(toy_package))
    run = python("-B", "-c", full, cwd=toy_package, **places)
    assert run.stdout == "1\n"
    assert warning in run.stderr
    assert not list(toy_package.glob("hermann-solo*/*/*"))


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


def compiles(toy_package):
    run = python("-B", "-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR="cache")
    assert run.stdout == "1\n"
    return run.stderr != ""


def replace(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def test_code_that_cannot_change_a_kernel_recompiles_nothing(toy_package):
    imports = "from dealkit import cards\nfrom dealkit.files import text\n"
    replace(toy_package / "toy/constants.py", "ANSWER", f"{imports}ANSWER")
    assert compiles(toy_package)
    for file, old, new in [
        ("__init__.py", __version__, "99"),
        ("cli/program.py", "Interrupted.", "Stopped."),
        ("errors.py", "class InputError", "# edited\nclass InputError"),
        ("files/text.py", "the file is empty", "it is empty"),
        ("system/notes.py", " deals", " games"),
        ("system/compiling.py", '"Compiling"', '"Translating"'),
    ]:
        replace(toy_package / "dealkit" / file, old, new)
    assert not compiles(toy_package)


def test_the_options_the_symbols_and_the_format_of_kernels_recompile_them(toy_package):
    assert compiles(toy_package)
    for file, old, new in [
        ("kernel.py", '"nogil": True', '"nogil": False'),
        ("linking.py", "passes.run(", "passes.run( "),
        ("symbols.py", '"Record"', '"Layout"'),
        ("cache.py", "dumps(result._reduce())", "dumps([*result._reduce()])"),
    ]:
        replace(toy_package / "dealkit/jit" / file, old, new)
        assert compiles(toy_package), file


WIDTHS = """
import numpy as np
from numba import types
from numba.extending import intrinsic, overload
from dealkit.jit.kernel import kernel

@intrinsic
def called(_typing, number):
    "Keeps the calling function from being inlined, as if it were large."
    def emit(_context, builder, _signature, arguments):
        builder.function.attributes.add("noinline")
        return arguments[0]
    return types.int64(types.int64), emit

def ones(width):
    return np.ones(1, [("items", np.int64, width)])[0]

@kernel
def of_record(record):
    return called(len(record.items))

@kernel
def of_field(items):
    return called(len(items))

def measure(items): ...

@overload(measure, jit_options={"_nrt": False})
def closure_like_numbas_own(items):
    width = items.shape[0]
    return lambda items: called(width)

@kernel
def widths(record):
    return of_record(record), of_field(record.items), measure(record.items)
"""


def with_widths(toy_package, code, cache="cache"):
    (toy_package / "widths.py").write_text(WIDTHS)
    code = f"from widths import *; {code}"
    return python("-c", code, cwd=toy_package, NUMBA_CACHE_DIR=cache)


def test_kernels_cached_by_different_processes_run_their_own_code(toy_package):
    for width in 8, 16:
        with_widths(toy_package, f"widths(ones({width}))")
    for order in [8, 16], [16, 8], [8, 4, 16]:
        run = with_widths(toy_package, f"print([widths(ones(width)) for width in {order}])")
        assert run.stdout == f"{[(width,) * 3 for width in order]}\n"
        assert ("Compiling" in run.stderr) == (4 in order)


def test_a_kernels_symbols_do_not_depend_on_what_was_compiled_before(toy_package):
    names = "form = widths.overloads[widths.signatures[-1]].fndesc"
    names += "; print(form.mangled_name, form.env_name)"
    alone = with_widths(toy_package, f"widths(ones(8)); {names}", "one")
    later = with_widths(toy_package, f"widths(ones(3)); widths(ones(8)); {names}", "other")
    assert alone.stdout == later.stdout


def test_kernels_are_compiled_even_if_numba_is_told_not_to(toy_package):
    (toy_package / "count.py").write_text(
        "from dealkit.jit.bits import highest_bit\nprint(highest_bit(9))"
    )
    run = python("count.py", cwd=toy_package, NUMBA_CACHE_DIR="cache", NUMBA_DISABLE_JIT="1")
    assert run.stdout == "3\n"


def test_a_cache_that_cannot_be_written_gives_way_to_one_that_can(toy_package):
    nowhere = str(toy_package / "toy" / "constants.py" / "cache")
    places = {"NUMBA_CACHE_DIR": nowhere, "XDG_CACHE_HOME": nowhere, "HOME": nowhere}
    first, second = (
        python("-c", "import toy", cwd=toy_package, TMPDIR=str(toy_package), **places)
        for _ in range(2)
    )
    assert "This happens once" in first.stderr
    assert (second.stdout, second.stderr) == ("1\n", "")


def test_old_caches_are_pruned(toy_package):
    root = toy_package / "cache" / "hermann-solo"
    old, recent, other = (root / name for name in (f"a-{'0' * 16}", f"b-{'1' * 16}", "notes"))
    for folder in old, recent, other:
        folder.mkdir(parents=True)
    for folder in old, other:
        os.utime(folder, (0, 0))
    python("-c", "import toy", cwd=toy_package, NUMBA_CACHE_DIR=str(root.parent))
    assert [folder.exists() for folder in (old, recent, other)] == [False, True, True]


WITHOUT_A_HOME = """
import os, pwd, runpy
for name in "HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "NUMBA_CACHE_DIR", "MPLCONFIGDIR":
    os.environ.pop(name, None)
pwd.getpwuid = {}.__getitem__
"""


def test_a_user_without_a_home_compiles_once(toy_package):
    code = f"{WITHOUT_A_HOME}import toy"
    runs = [python("-c", code, cwd=toy_package, TMPDIR=str(toy_package)) for _ in range(2)]
    assert [(run.stdout, "Compiling" in run.stderr) for run in runs] == [
        ("1\n", True),
        ("1\n", False),
    ]
    assert not (toy_package / "~").exists()


def test_a_user_without_a_home_gets_a_report(tmp_path):
    rows, page = tmp_path / "rows.csv", tmp_path / "page.html"
    python("cli.py", "solo", "simulate", "--deals", "100", "--out", rows)
    code = f"{WITHOUT_A_HOME}runpy.run_path('cli.py', run_name='__main__')"
    run = python("-c", code, "solo", "report", rows, "--out", page, TMPDIR=str(tmp_path))
    assert "MPLCONFIGDIR" not in run.stderr
    assert "<svg" in page.read_text(encoding="utf-8")


def test_an_entry_leaves_its_callees_fit_for_other_code_to_call():
    script = """
import numba
import numpy as np
from dealkit.jit.kernel import kernel
from hermann_solver.compiled.board import pack
from hermann_solver.compiled.moves import MOST_MOVES, legal_moves, play
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import Rules

def three_moves(board, layout, moves):
    play(board, layout, moves[legal_moves(board, layout, moves) - 1])
    play(board, layout, moves[legal_moves(board, layout, moves) - 1])
    play(board, layout, moves[legal_moves(board, layout, moves) - 1])
    return legal_moves(board, layout, moves)

for decorate in kernel, numba.njit:
    print(decorate(three_moves)(*pack(lay_out(1, Rules())), np.empty(MOST_MOVES, np.int16)))
"""
    Path("both.py").write_text(script)
    ours, numbas = python("both.py", cwd=".").stdout.split()
    assert ours == numbas
