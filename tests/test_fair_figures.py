"""No figure is stale, biased by a choice of deals, or outside its range."""

import re
import signal
from pathlib import Path

import pytest

from dealkit.jit.digests import digest_of_results
from solo_sim.compiled.outcomes import pay_range
from solo_sim.plain.settlement import DEFAULT_TARIFF
from tests.processes import ended, started, stored, wait_until
from tests.support import read_rows, run, run_json


def test_the_interval_of_a_mean_stays_in_its_range():
    batch = ["--deals", 2, "--first", 3]
    piled = run_json("hermann", "simulate", "--player", "greedy", *batch)["mean_piled"]
    [entry] = run_json("hermann", "compare", "greedy", *batch)["entries"]
    assert entry["piled"] == piled
    assert 0 == piled["low"] < piled["high"] <= 104
    least, most = pay_range(DEFAULT_TARIFF)
    seats = run_json("solo", "simulate", "--players", "random", "--deals", 2)["seats"]
    assert least == min(seat["low"] for seat in seats) or most == max(s["high"] for s in seats)
    assert all(least <= seat["low"] <= seat["high"] <= most for seat in seats)


def page(*files):
    run("hermann", "report", *files, "--out", files[0].with_name("page.html"))
    return files[0].with_name("page.html").read_text()


def test_picked_deals_are_in_no_rate(tmp_path):
    store, picked = tmp_path / "s.db", tmp_path / "picked.csv"
    batch = ["hermann", "simulate", "--player", "greedy", "--store", store]
    run(*batch, "--deals", 30, "--out", tmp_path / "all.csv")
    [rate] = re.findall(r"Games won with cards hidden: [^<]*", page(store))
    (tmp_path / "list.txt").write_text("5 40 42 44")
    files = ["--out", picked, "--summary", tmp_path / "summary.csv"]
    result = run_json(*batch, "--deals-from", tmp_path / "list.txt", *files)
    assert result["win_rate"] == result["mean_piled"] == {"value": None, "low": None, "high": None}
    assert [row["statistic"] for row in read_rows(files[-1]) if row["value"]] == ["won"]
    for text in page(store), page(tmp_path / "all.csv", picked):
        assert re.findall(r"Games won with cards hidden: [^<]*", text) == [rate]
        assert "3, which were picked" in text
    run(*batch, "--deals", 45)
    assert "45, from 1 to 45" in page(store)
    assert "picked" not in page(store)


def test_an_unknown_deal_that_is_tried_again_counts_in_the_rate(tmp_path):
    store = ["--store", tmp_path / "s.db"]
    run("hermann", "solve", "--deals", 4, "--budget", 1, *store)
    again = run_json("hermann", "solve", 1, 3, *store)
    assert (again["won"], again["winnable"]["low"]) == (2, None)
    assert "with every card known: 15.00% to 100.00%" in page(tmp_path / "s.db")


def test_a_file_that_does_not_say_if_it_is_picked_gives_a_rate_only_without_gaps(tmp_path):
    header, rows = "deal,won,piled,player,rules\n", "{},1,104,greedy,deal=stuck\n"
    for deals, has_rate in ([3, 4, 5], True), ([3, 5, 9], False):
        (tmp_path / "rows.csv").write_text(header + "".join(map(rows.format, deals)))
        assert ("Games won with cards hidden: " in page(tmp_path / "rows.csv")) == has_rate


def test_a_setting_that_the_report_does_not_know_keeps_runs_apart(tmp_path):
    (tmp_path / "rows.csv").write_text(
        "deal,won,piled,rules,player,undo,picked,version,my notes\n"
        "1,1,104,deal=stuck,greedy,3,False,9.0,lucky\n"
        "2,1,104,deal=stuck,greedy,3,False,9.0,\n"
        "1,0,7,deal=stuck,greedy,0,False,9.0,\n"
        "2,0,7,deal=stuck,greedy,0,False,9.0,\n"
    )
    assert re.search("for greedy, undo 0; .* for greedy, undo 3\\.", page(tmp_path / "rows.csv"))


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
        assert "Games won with cards hidden: 0.0% to 70.0%" in page(tmp_path / name)


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("hermann solve", "guide.toml"),
        ("hermann solve", "weights.toml"),
        ("hermann simulate", "guide.toml"),
        ("solo simulate", "first.book"),
        ("solo simulate", "master.npz"),
        ("solo simulate", "steady.toml"),
        ("solo simulate", "settlement.py"),
    ],
)
def test_work_is_not_reused_after_shipped_code_or_data_changes(
    tmp_path, monkeypatch, command, file
):
    def code_and_rows(change):
        read = Path.read_bytes
        with monkeypatch.context() as patch:
            patch.setattr(Path, "read_bytes", lambda path: change(path, read(path)))
            digest_of_results.cache_clear()
            result = run_json(*command.split(), "--deals", 1, "--store", tmp_path / "s.db")
        digest_of_results.cache_clear()
        return result["settings"]["code"], stored(tmp_path / "s.db")

    def as_on_windows(path, data):
        return data.replace(b"\n", b"\r\n") if path.suffix in (".py", ".toml") else data

    code, _ = code_and_rows(lambda _, data: data)
    assert code_and_rows(as_on_windows) == (code, 1)
    other, rows = code_and_rows(lambda path, data: data + b"\n" * (path.name == file))
    assert (other != code, rows) == (True, 2)


@pytest.mark.parametrize(
    ("command", "is_told"),
    [
        ("solo simulate", True),
        ("solo compare random", False),
        ("hermann simulate --player greedy", True),
        ("hermann simulate --player random", False),
    ],
)
def test_a_seed_that_changes_nothing_is_pointed_out(command, is_told):
    assert ("--first" in run(*command.split(), "--deals", 3, "--seed", 2).stderr) == is_told
