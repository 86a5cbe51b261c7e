"""Kills, Ctrl-C, rivals and full disks, with real processes."""

import json
import random
import re
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from dealkit.system.threads import chunk_size
from tests.processes import ended, started, stored, timeless_rows, wait_until
from tests.support import read_rows, report, run, run_json

SOLVE = ["hermann", "solve", "--budget", "2e4", "--moves"]
SIMULATE = ["solo", "simulate"]
ENDLESS = ["--deals", "1e9"]  # so that no machine finishes before the signal comes
HARD_DEAL = 1_002_054


@pytest.mark.slow
def test_killed_again_and_again_hermann_ends_with_the_same_rows(tmp_path):
    store = tmp_path / "s.db"
    kill_at_random([*SOLVE, *ENDLESS, "--store", store, "--out", "resumed.csv"], tmp_path)
    assert not (tmp_path / "resumed.csv").exists()
    command = [*SOLVE, "--deals", stored(store) + 100]
    run(*command, "--out", tmp_path / "unbroken.csv")
    run(*command, "--store", store, "--out", tmp_path / "resumed.csv")
    assert timeless_rows(tmp_path / "resumed.csv") == timeless_rows(tmp_path / "unbroken.csv")


@pytest.mark.slow
def test_killed_again_and_again_solo_ends_with_the_same_summary(tmp_path):
    store, command = ["--store", tmp_path / "s.db"], [*SIMULATE, "--deals", "2e6"]
    kill_at_random([*SIMULATE, *ENDLESS, *store], tmp_path)
    assert run_json(*command, *store) == run_json(*command)


def kill_at_random(command, folder):
    rng = random.Random(1)
    for _ in range(3):
        before = stored(folder / "s.db")
        with started(*command, cwd=folder) as process:
            wait_until(lambda before=before: stored(folder / "s.db") > before, process)
            time.sleep(0.15 * rng.random())
            process.kill()
            assert process.wait() == -signal.SIGKILL


@pytest.mark.parametrize("command", [[*SOLVE, "--deals", 150], [*SIMULATE, "--deals", "2e6"]])
def test_two_runs_share_a_store(tmp_path, command):
    alone, shared = run_json(*command), [*command, "--store", tmp_path / "s.db"]
    with (
        started(*shared, "--json", "--jobs", 1, cwd=tmp_path) as first,
        started(*shared, "--json", "--jobs", 2, cwd=tmp_path) as second,
    ):
        assert ended(first)[0] == ended(second)[0] == run_json(*shared) == alone


@pytest.mark.slow
def test_ctrl_c_counts_a_long_search_as_unknown(tmp_path):
    store, out = tmp_path / "s.db", tmp_path / "rows.csv"
    out.write_text("old")
    command = ["hermann", "solve", "--first", HARD_DEAL - 2, "--deals", 6, "--budget", "1e9"]
    with started(
        *command, "--jobs", 2, "--store", store, "--out", out, "--json", cwd=tmp_path
    ) as process:
        wait_until(lambda: stored(store) == 5, process)
        process.send_signal(signal.SIGINT)
        result, message = ended(process, 130)
    assert (result["deals"], result["unknown"], result["unfinished"]) == (6, 1, 1)
    deals = [int(row["deal"]) for row in read_rows(tmp_path / "rows.partial.csv")]
    assert deals == list(range(HARD_DEAL - 2, HARD_DEAL + 4))
    assert "same command" in message
    assert "rows.partial.csv" in message
    assert out.read_text() == "old"
    for kept in store, tmp_path / "rows.partial.csv":
        run("hermann", "report", kept, "--out", tmp_path / "page.html")
        assert "end of the curve: 83% (43 to 97)" in (tmp_path / "page.html").read_text()


@pytest.mark.slow
def test_a_long_deal_holds_up_no_thread_and_a_kill_loses_no_deal_before_it(tmp_path):
    store = tmp_path / "s.db"
    command = ["hermann", "solve", "--first", HARD_DEAL - 9, "--deals", 2000, "--budget", "1e12"]
    with started(*command, "--jobs", 2, "--store", store, cwd=tmp_path) as process:
        wait_until(lambda: stored(store) == 9 + 2000 - chunk_size(2000, 1024, 2), process)


@pytest.mark.slow
def test_a_resumed_run_can_be_interrupted_and_resumed_again(tmp_path):
    store = ["--store", tmp_path / "s.db"]
    run(*SOLVE, "--deals", 100, *store)
    options = [*ENDLESS, *store, "--jobs", 1, "--out", "x.csv", "--json"]
    with started(*SOLVE, *options, cwd=tmp_path) as process:
        wait_until(lambda: stored(tmp_path / "s.db") > 100, process)
        process.send_signal(signal.SIGINT)
        result, _ = ended(process, 130)
    deals = [int(row["deal"]) for row in read_rows(tmp_path / "x.partial.csv")]
    assert deals == list(range(1, result["deals"] + 1))
    assert len(deals) > 100
    command = [*SOLVE, "--deals", len(deals) + 50]
    assert run_json(*command, *store) == run_json(*command)


@pytest.mark.slow
def test_ctrl_c_leaves_out_stored_deals_beyond_those_begun_which_may_be_the_easy_ones(tmp_path):
    command = ["hermann", "solve", "--budget", "1e9", "--jobs", 1, "--store", tmp_path / "s.db"]
    run(*command, "--first", HARD_DEAL + 3, "--deals", 1)
    with started(
        *command, "--first", HARD_DEAL - 2, "--deals", 6, "--json", cwd=tmp_path
    ) as process:
        wait_until(lambda: stored(tmp_path / "s.db") == 3, process)
        process.send_signal(signal.SIGINT)
        result, _ = ended(process, 130)
    assert (result["deals"], result["unfinished"]) == (3, 1)


@pytest.mark.slow
def test_ctrl_c_without_a_store_keeps_one_to_go_on_from(tmp_path):
    command = ["solo", "simulate", "--deals", "1e12", "--out", "rows.csv", "--json"]
    with started(*command, cwd=tmp_path) as process:
        wait_until(lambda: any(file.stat().st_size for file in tmp_path.iterdir()), process)
        process.send_signal(signal.SIGINT)
        result, message = ended(process, 130)
    assert len(read_rows(tmp_path / "rows.partial.csv")) == result["deals"] > 0
    store = tmp_path / re.search(r"add --store (\S+)", message)[1]
    before = stored(store)
    again = run_json("solo", "simulate", "--deals", result["deals"], "--store", store)
    assert again["seats"] == result["seats"]
    assert stored(store) == before > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "hermann simulate --player bot.py:Bot",
        "hermann compare random bot.py:Bot",
        "solo simulate --players bot.py:Bot",
        "solo compare bot.py:Bot",
    ],
)
def test_ctrl_c_does_not_wait_for_a_player_that_hangs(tmp_path, command):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n  def choose(self, view, legal):\n    open('stuck', 'w')\n    while True: pass"
    )
    with started(*command.split(), "--deals", 9, "--jobs", 1, cwd=tmp_path) as process:
        wait_until((tmp_path / "stuck").exists, process)
        process.send_signal(signal.SIGINT)
        text, message = ended(process, 130)
    assert "0 deals were finished, and 1 more" in text
    assert "No deal was finished" in message


@pytest.mark.parametrize(
    ("option", "cause"), [("--out", "cannot write"), ("--store", "the store")], ids=["out", "store"]
)
def test_a_full_disk(tmp_path, option, cause):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    path = tmp_path / "file"
    run("solo", "simulate", "--deals", 10, option, path)
    before = path.read_bytes() if option == "--out" else stored(path)
    with started(*SIMULATE, *ENDLESS, option, path, cwd=tmp_path, preexec_fn=small_disk) as process:
        assert cause in ended(process, 2)[1]
    assert path.read_bytes() == before if option == "--out" else stored(path) >= before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.slow
def test_a_closed_terminal_keeps_the_work(tmp_path):
    def at_a_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    command = [*SOLVE, *ENDLESS, "--out", "rows.csv"]
    with started(*command, cwd=tmp_path, preexec_fn=at_a_terminal) as process:
        wait_until(lambda: any(file.stat().st_size for file in tmp_path.iterdir()), process)
        process.send_signal(signal.SIGHUP)
        ended(process, 130)
    [store] = tmp_path.glob("*.db")
    assert stored(store) == len(read_rows(tmp_path / "rows.partial.csv")) > 0


@pytest.mark.slow
def test_ctrl_c_ends_the_wait_for_a_locked_store(tmp_path):
    run("solo", "simulate", "--deals", 10, "--store", tmp_path / "s.db")
    with closing(sqlite3.connect(tmp_path / "s.db")) as rival:
        rival.execute("BEGIN IMMEDIATE")
        with started(*SIMULATE, "--store", "s.db", cwd=tmp_path) as process:
            assert "Waiting for another program" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            ended(process, 130)


def test_deals_from_a_pipe(tmp_path):
    command = ["solo", "simulate", "--deals-from", "/dev/stdin", "--json"]
    with started(*command, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        output, _ = process.communicate("\n".join(map(str, range(1, 5001))))
    assert json.loads(output)["deal_numbers"] == "1 to 5000"


@pytest.mark.slow
def test_an_interrupted_game_is_unknown_in_a_report(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n  games = 0\n  def choose(self, view, legal):\n    Bot.games += 1\n"
        "    while Bot.games == 4: open('stuck', 'w')"
    )
    command = ["hermann", "simulate", "--player", "bot.py:Bot", "--deals", 9, "--jobs", 1]
    with started(*command, "--store", "s.db", "--out", "x.csv", "--json", cwd=tmp_path) as process:
        wait_until((tmp_path / "stuck").exists, process)
        process.send_signal(signal.SIGINT)
        result, _ = ended(process, 130)
    assert (result["deals"], result["unfinished"]) == (4, 1)
    for name in "s.db", "x.partial.csv":
        assert "Games won with cards hidden: 0% to 70%" in report("hermann", tmp_path / name)
