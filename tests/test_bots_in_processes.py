"""Bots on several cores. Each test waits until a second process has joined."""

import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from dealkit.errors import InputError
from dealkit.system import control_groups
from dealkit.system.cache_folder import cache_folders
from dealkit.system.threads import usable_cores
from hermann_solver import api as hermann
from solo_sim import api as solo
from tests.processes import ended, python, started, wait_until
from tests.support import ROOT

BOT = """
import os, pathlib, time

PLACE = 0

class Bot:
    def choose(self, view, legal):
        if os.getpid() != int(pathlib.Path("first").read_text()):
            pathlib.Path("joined").write_text(str(os.getpid()))
            {elsewhere}
        for _ in range(6000):
            if pathlib.Path("joined").exists():
                break
            time.sleep(0.01)
        return self.rng.choice(legal[PLACE:])
"""


def write_bot(elsewhere="pass", first=None):
    Path("first").write_text(str(first or os.getpid()))
    Path("waiting_bot.py").write_text(BOT.format(elsewhere=elsewhere))
    return "waiting_bot.py:Bot"


@pytest.mark.parametrize(("api", "keyword"), [(hermann, "player"), (solo, "players")])
def test_the_rows_are_those_of_one_process(api, keyword):
    options = {keyword: write_bot(), "moves": True}
    shared, alone = (
        api.simulate(12, jobs=jobs, **options).rows.drop(columns="seconds", errors="ignore")
        for jobs in (2, 1)
    )
    assert shared.equals(alone)
    assert not psutil.pid_exists(int(Path("joined").read_text()))


def test_what_was_set_in_a_module_travels_with_its_bot(monkeypatch):
    write_bot()
    monkeypatch.syspath_prepend(Path.cwd())
    module = __import__("waiting_bot")
    module.PLACE = -1
    try:
        shared, alone = (solo.simulate(12, players=module.Bot, jobs=n).rows for n in (2, 1))
    finally:
        del sys.modules["waiting_bot"]
    assert Path("joined").exists()
    assert shared.equals(alone)


def test_a_bot_that_cannot_travel_plays_here():
    with Path("log").open("w") as log:

        class Bot:
            def choose(self, view, legal):
                print(os.getpid(), file=log)

        assert len(hermann.simulate(50, player=Bot, jobs=2).rows) == 50
    assert Path("log").read_text().split() == [str(os.getpid())] * 50


@pytest.mark.parametrize(
    ("elsewhere", "cause"),
    [("1 / 0", r"deal \d+: move 1: ZeroDivisionError in line 10"), ("os._exit(3)", "has crashed")],
)
def test_an_error_in_another_process_is_named(elsewhere, cause):
    with pytest.raises(InputError, match=cause):
        hermann.simulate(12, player=write_bot(elsewhere), jobs=2)


@pytest.mark.slow
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_process_outlives_the_run_even_if_its_bot_hangs(number, status):
    command = ["hermann", "simulate", "--player", "waiting_bot.py:Bot", "--deals", "1e6"]
    write_bot("print('thinking'); time.sleep(999)")
    with started(*command, "--jobs", 2, "--json", cwd=".", start_new_session=True) as process:
        Path("first").write_text(str(process.pid))
        wait_until(lambda: Path("joined").exists() and Path("joined").read_text(), process)
        other = psutil.Process(int(Path("joined").read_text()))
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        result, messages = ended(process, status)  # which waits for all who share its pipes
    assert not other.is_running() or other.status() == psutil.STATUS_ZOMBIE
    if number == signal.SIGINT:
        assert result["unfinished"] >= 1
        assert "Warning" not in messages


@pytest.mark.parametrize(
    "files",
    [
        {"proc/self/cgroup": "0::/pod/us\n", "sys/fs/cgroup/pod/cpu.max": "50000 100000\n"},
        {
            "proc/self/cgroup": "3:cpu,cpuacct:/\n",
            "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "100000\n",
            "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
        },
    ],
    ids=["version 2", "version 1"],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, files):
    monkeypatch.setattr(control_groups, "_ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    assert usable_cores() == 64
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_cores() == 1


def test_only_the_first_process_says_that_it_compiles(tmp_path):
    """Each process has one small kernel to compile. The engine's are borrowed from the cache."""
    usual = cache_folders().writable
    (cache := tmp_path / "hermann-solo").mkdir()
    for module in usual.glob("hermann_solver.*"):
        (cache / module.name).symlink_to(module)
    Path("compiling_bot.py").write_text(
        "import os, pathlib, time\n"
        "from dealkit.jit.bits import highest_bit, without_lowest_bit\n"
        "FIRST = int(os.environ.setdefault('FIRST', str(os.getpid())))\n"
        "class Bot:\n"
        "    def choose(self, view, legal):\n"
        "        if os.getpid() == FIRST:\n"
        "            without_lowest_bit(9)\n"
        "        else:\n"
        "            pathlib.Path('joined').write_text(str(highest_bit(9)))\n"
        "        while not pathlib.Path('joined').exists():\n"
        "            time.sleep(0.01)\n"
    )
    command = "hermann", "simulate", "--player", "compiling_bot.py:Bot", "--deals", "8", "--jobs=2"
    run = python(ROOT / "cli.py", *command, cwd=".", NUMBA_CACHE_DIR=str(tmp_path))
    assert Path("joined").read_text() == "3"
    assert len(run.stderr.splitlines()) == 1
