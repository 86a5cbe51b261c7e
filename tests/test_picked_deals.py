"""Deals that were picked count in no rate."""

import re

import pandas as pd

from solo_sim import api as solo
from tests.support import FAULTS, read_rows, report, run, run_json


def test_rows_that_were_filtered_give_no_rate():
    assert "count in no rate" in (shown := report("hermann", FAULTS / "won_only.csv"))
    assert "100.0%" not in shown
    rows = solo.simulate(30, out="all.csv").rows
    table = pd.read_csv("all.csv")
    table[rows["won"] == 1].to_csv("won.csv", index=False)
    table[rows["won"] == 0].to_csv("lost.csv", index=False)
    assert "on picked deals" in report("solo", "won.csv")
    assert report("solo", "won.csv", "lost.csv") == report("solo", "all.csv")


def test_picked_deals_are_in_no_rate(tmp_path):
    store, picked = tmp_path / "s.db", tmp_path / "picked.csv"
    batch = ["hermann", "simulate", "--player", "greedy", "--store", store]
    run(*batch, "--deals", 30, "--out", tmp_path / "all.csv")
    [rate] = re.findall(r"Games won with cards hidden: [^<]*", report("hermann", store))
    (tmp_path / "list.txt").write_text("5 40 42 44")
    files = ["--out", picked, "--summary", tmp_path / "summary.csv"]
    result = run_json(*batch, "--deals-from", tmp_path / "list.txt", *files)
    assert result["win_rate"] == result["mean_piled"] == {"value": None, "low": None, "high": None}
    assert [row["statistic"] for row in read_rows(files[-1]) if row["value"]] == ["won"]
    for text in report("hermann", store), report("hermann", tmp_path / "all.csv", picked):
        assert re.findall(r"Games won with cards hidden: [^<]*", text) == [rate]
        assert "3, which were picked" in text
    run(*batch, "--deals", 45)
    assert "45, from 1 to 45" in report("hermann", store)
    assert "picked" not in report("hermann", store)


def test_an_unknown_deal_that_is_tried_again_counts_in_the_rate(tmp_path):
    store = ["--store", tmp_path / "s.db"]
    run("hermann", "solve", "--deals", 4, "--budget", 1, *store)
    again = run_json("hermann", "solve", 1, 3, *store)
    assert (again["won"], again["winnable"]["low"]) == (2, None)
    assert "with every card known: 15% to 100%" in report("hermann", tmp_path / "s.db")


def test_a_file_that_does_not_say_if_it_is_picked_gives_a_rate_only_without_gaps(tmp_path):
    header, rows = "deal,won,piled,player,rules\n", "{},1,104,greedy,deal=stuck\n"
    for deals, has_rate in ([3, 4, 5], True), ([3, 5, 9], False):
        (tmp_path / "rows.csv").write_text(header + "".join(map(rows.format, deals)))
        assert (
            "Games won with cards hidden: " in report("hermann", tmp_path / "rows.csv")
        ) == has_rate
