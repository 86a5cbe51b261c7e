"""Users' own players, and the modules beside them."""

import os
import pickle
import shutil
import sys

import pytest

from dealkit.bots import scripts
from dealkit.bots.sources import source_in_file
from dealkit.errors import InputError
from tests.processes import ended, started
from tests.support import ROOT, run, run_json


@pytest.fixture(autouse=True)
def own_search_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(scripts, "_folders", set())
    before = set(sys.modules)
    yield
    for name in set(sys.modules) - before:
        if name.partition(".")[0] in ("lib", "aid"):
            del sys.modules[name]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return source_in_file(f"{folder}/bot.py:Bot")


def bot(answer, head="", body="pass"):
    return f"{head}\nclass Bot:\n  def choose(self, view, legal):\n    {body}\n    return {answer}"


def answer(script):
    return script.new_bot(0).choose(None, [])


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


def test_a_store_follows_a_helper_in_a_plain_folder(tmp_path):
    command = ["solo", "compare", f"{tmp_path}/bot.py:Bot", "--deals", 5]
    results = []
    for place in 0, -1:
        code = bot("legal[place.N]", "from lib import place")
        write(tmp_path, {"bot.py": code, "lib/place.py": f"N = {place}"})
        results.append(run_json(*command, "--store", tmp_path / "s.db")["entries"])
    assert results[0] != results[1] == run_json(*command)["entries"]


def test_a_store_is_not_used_for_a_bot_that_reads_a_file(tmp_path):
    command = ["solo", "compare", f"{tmp_path}/bot.py:Bot", "--deals", 5]
    code = bot("legal[N]", f"with open({str(tmp_path / 'n.txt')!r}) as file: N = int(file.read())")
    results = []
    for place in "0", "-1":
        write(tmp_path, {"bot.py": code, "n.txt": place})
        results.append(run_json(*command, "--store", tmp_path / "s.db")["entries"])
    assert results[0] != results[1] == run_json(*command)["entries"]


def test_a_bot_with_a_helper_loads_on_two_threads(tmp_path):
    player = f"{ROOT}/tests/cases/bot_with_helper.py:Bot"
    command = ["hermann", "simulate", "--deals", 8, "--player", player]
    with started(*command, "--jobs", 2, cwd=tmp_path) as process:
        assert ended(process)[0] == run(*command, "--jobs", 1).stdout


def with_value(folder, layout, value):
    return write(folder, LAYOUTS[layout] | {"lib/deep/value.py": f"N = {value}"})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edited_helper_is_used(tmp_path, layout, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert [answer(with_value(tmp_path, layout, n)) for n in (1, 2, 1)] == [1, 2, 1]


@pytest.mark.parametrize("layout", sorted(LAYOUTS.keys() - {"late"}))
def test_two_bots_keep_helpers_of_one_name_apart(tmp_path, layout):
    sources = [with_value(tmp_path / f"{n}", layout, n) for n in (3, 4)]
    assert list(map(answer, sources)) == [3, 4]


def test_a_late_import_never_finds_another_bots_helper(tmp_path):
    for source in [with_value(tmp_path / f"{n}", "late", n) for n in (3, 4)]:
        with pytest.raises(ModuleNotFoundError):
            answer(source)


@pytest.mark.parametrize("layout", sorted(LAYOUTS.keys() - {"late"}))
def test_helpers_travel_to_a_machine_that_lacks_them(tmp_path, layout):
    sent = pickle.dumps(with_value(tmp_path / "here", layout, 5))
    scripts._forget(tmp_path / "here")
    shutil.rmtree(tmp_path / "here")
    assert answer(pickle.loads(sent)) == 5


def test_a_fingerprint_follows_the_version_and_the_file(tmp_path):
    def mark(move, version):
        return write(tmp_path, {"bot.py": f"{bot(move)}\n  version = {version}"}).fingerprint

    assert mark(1, 7) == mark(1, 7)
    assert len({mark(1, 7), mark(2, 7), mark(1, 8), mark(1, None)}) == 4


def test_a_broken_helper_is_named_each_time(tmp_path):
    for _ in range(2):
        with pytest.raises(InputError, match=r"SyntaxError in line 1: .*aid\.py"):
            write(tmp_path, {"bot.py": bot(1, "import aid"), "aid.py": "N = ("})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_fingerprint_follows_the_helpers(tmp_path, layout):
    def mark(value):
        files = LAYOUTS[layout] | {"lib/deep/value.py": f"N = {value}"}
        return write(tmp_path, files | {"bot.py": files["bot.py"] + "\n  version = 1"}).fingerprint

    assert mark(1) == mark(1) != mark(2)


def test_a_fingerprint_is_the_same_in_every_process(tmp_path):
    code = bot("legal[0]") + "\n  version = 1\n  def __init__(self): self.liked = set('abcdefg')"
    write(tmp_path, {"bot.py": code})
    marks = set()
    for seed in "12":
        script = "from dealkit.bots.sources import source_in_file; "
        script += "print(source_in_file('bot.py:Bot').fingerprint)"
        variables = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT)}
        with started(script, program=["-c"], cwd=tmp_path, env=variables) as process:
            marks.add(ended(process)[0])
    [mark] = marks
    assert "unversioned" not in mark
