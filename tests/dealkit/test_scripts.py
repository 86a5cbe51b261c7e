"""Users' own players, and the modules beside them."""

import py_compile
import sys

import pytest

from dealkit.errors import InputError
from dealkit.files.bots import new_bot
from dealkit.files.scripts import parse_script
from tests.processes import ended, started
from tests.support import ROOT, run, run_json


@pytest.fixture(autouse=True)
def own_search_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return parse_script(f"{folder}/bot.py:Bot")


def bot(answer, head="", body="pass"):
    return f"{head}\nclass Bot:\n  def choose(self, view, legal):\n    {body}\n    return {answer}"


def answer(script):
    return new_bot(script, 0).choose(None, [])


# Each gives the N of lib/deep/value.py.
LAYOUTS = {
    "import": {"bot.py": bot("lib.deep.value.N", "import lib.deep.value")},
    "as": {"bot.py": bot("value.N", "import lib.deep.value as value")},
    "from": {"bot.py": bot("value.N", "from lib.deep import value")},
    "late": {"bot.py": bot("N", body="from lib.deep.value import N")},
    "relative": {
        "bot.py": bot("N", "from lib.other.near import N"),
        "lib/other/near.py": "from ..deep.value import N",
    },
    "star": {
        "bot.py": bot("value.N", "from lib.deep import *"),
        "lib/deep/__init__.py": "__all__ = ['value']",
    },
    "circle": {
        "bot.py": bot("lib.N", "import lib"),
        "lib/__init__.py": "from . import one\nN = one.N",
        "lib/one.py": "from . import two\nfrom .deep.value import N",
        "lib/two.py": "from . import one",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edited_helper_is_noticed_and_used(tmp_path, layout, capsys):
    scripts = [
        write(tmp_path, LAYOUTS[layout] | {"lib/deep/value.py": code})
        for code in ("N = 1\n", "N = 2\n", "N = 1\r\n")
    ]
    assert [answer(script) for script in scripts] == [1, 2, 1]
    assert scripts[0].fingerprint == scripts[2].fingerprint != scripts[1].fingerprint
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_bots_keep_helpers_of_one_name_apart(tmp_path, layout):
    bots = [
        new_bot(write(tmp_path / f"{n}", LAYOUTS[layout] | {"lib/deep/value.py": f"N = {n}"}), 0)
        for n in (3, 4)
    ]
    assert [each.choose(None, []) for each in bots] == [3, 4]


def test_a_store_follows_a_helper_in_a_plain_folder(tmp_path):
    command = ["solo", "compare", f"{tmp_path}/bot.py:Bot", "--deals", 5]
    results = []
    for place in 0, -1:
        code = bot("legal[place.N]", "from lib import place")
        write(tmp_path, {"bot.py": code, "lib/place.py": f"N = {place}"})
        results.append(run_json(*command, "--store", tmp_path / "s.db")["entries"])
    assert results[0] != results[1] == run_json(*command)["entries"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("from importlib import import_module", "importlib.import_module"),
        ("__import__('a' + 'b')", "__import__"),
        ("import sys; sys.path.insert(0, '..')", "sys.path"),
        ("from sys import path", "sys.path"),
        ("exec(text)", "exec"),
        ("weights = open('weights.txt')", "open"),
        ("weights = Path('weights.txt').read_text()", "read_text"),
        ("import numpy as np; np.load('weights.npy')", "np.load"),
        ("import os; os.environ['DEPTH']", "os.environ"),
        ("import elsewhere", "elsewhere is neither beside it"),
        ("import built", "built.pyc is compiled"),
    ],
)
def test_what_cannot_be_known_gives_a_new_fingerprint(tmp_path, code, cause, capsys, monkeypatch):
    files = {"bot.py": bot(1, "import aid"), "aid.py": code, "far/elsewhere.py": ""}
    (tmp_path / "source.py").touch()
    py_compile.compile(tmp_path / "source.py", tmp_path / "built.pyc")
    monkeypatch.syspath_prepend(tmp_path / "far")
    assert write(tmp_path, files).fingerprint != write(tmp_path, files).fingerprint
    [line] = capsys.readouterr().err.splitlines()
    assert "never reused" in line
    assert cause in line


def test_a_store_is_not_used_for_a_bot_that_reads_a_file(tmp_path):
    command = ["solo", "compare", f"{tmp_path}/bot.py:Bot", "--deals", 5]
    code = bot("legal[N]", f"with open({str(tmp_path / 'n.txt')!r}) as file: N = int(file.read())")
    results = []
    for place in "0", "-1":
        write(tmp_path, {"bot.py": code, "n.txt": place})
        results.append(run_json(*command, "--store", tmp_path / "s.db")["entries"])
    assert results[0] != results[1] == run_json(*command)["entries"]


def test_an_installed_package_counts_by_its_release(tmp_path, monkeypatch):
    files = {"bot.py": bot(1, "import numpy.linalg, random")}
    before = write(tmp_path, files).fingerprint
    assert write(tmp_path, files).fingerprint == before
    monkeypatch.setattr("dealkit.files.script_needs.version", lambda _: "99")
    assert write(tmp_path, files).fingerprint != before


def test_a_broken_helper_is_named_each_time(tmp_path):
    script = write(tmp_path, {"bot.py": bot(1, "import aid"), "aid.py": "N = ("})
    for _ in range(2):
        with pytest.raises(InputError, match=r"SyntaxError in line 1: .*aid\.py"):
            answer(script)


def test_a_bot_with_a_helper_loads_on_two_threads(tmp_path):
    player = f"{ROOT}/tests/cases/bot_with_helper.py:Bot"
    command = ["hermann", "simulate", "--deals", 8, "--player", player]
    with started(*command, "--jobs", 2, cwd=tmp_path) as process:
        assert ended(process)[0] == run(*command, "--jobs", 1).stdout
