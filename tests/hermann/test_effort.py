"""A comparison of solvers tests their positions and their time."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import gmean

from dealkit.stats.ratios import PairedEfforts
from dealkit.stats.verdicts import corrected
from hermann_solver import api
from hermann_solver.jobs.solve import SolverEntry
from hermann_solver.summaries.measures import TIME, effort_verdicts
from tests.support import report, run, run_json

COMPARE = "hermann", "compare", "best-first", "portfolio", "--budget", "2e4", "--deals"
FEWER = "portfolio needs fewer positions than best-first, by a factor of"


def words(text):
    return " ".join(text.split())


def test_the_ratios_are_those_of_the_deals_that_both_settled():
    [pair] = run_json(*COMPARE, 20, "--out", "rows.csv", "--summary", "summary.csv")["pairs"]
    rows = pd.read_csv("rows.csv").pivot(index="deal", columns="name")
    rows = rows[(rows["result"] != "unknown").all(axis=1)]
    assert 5 < len(rows) < 20
    summary = pd.read_csv("summary.csv").set_index("statistic")
    page = report("hermann", "rows.csv")
    for effort in "positions", "seconds":
        ratio = pair[f"{effort}_ratio"]
        assert ratio["value"] == pytest.approx(
            gmean(rows[effort]["best-first"] / rows[effort]["portfolio"])
        )
        assert ratio["low"] < ratio["value"] < ratio["high"]
        assert summary["n"][f"{effort}_ratio"] == len(rows)
        assert f">{ratio['value']:.2f} (" in page
    assert FEWER in words(page)
    assert FEWER in words(run(*COMPARE, 20).stdout)
    assert FEWER in words(run(*COMPARE, 20, "--details").stdout)


def test_times_from_two_runs_are_not_compared():
    api.solve(20, store="s.db")
    names = ["portfolio", ("portfolio", {"noise": 2})]
    first, resumed = (
        api.compare(names, 30, store="s.db").summary.set_index("statistic") for _ in range(2)
    )
    assert first["n"][["positions_ratio", "seconds_ratio"]].tolist() == [30, 10]
    assert resumed.equals(first)
    api.compare(names[1], 10, first=31, store="s.db")
    later = api.compare(names, 10, first=31, store="s.db").summary.set_index("statistic")
    assert np.isnan(later["value"]["seconds_ratio"])


def test_a_report_compares_no_times_of_two_files():
    for name in "best-first", "portfolio":
        run("hermann", "compare", name, "--budget", "1e4", "--deals", 20, "--out", f"{name}.csv")
    page = words(report("hermann", *Path().glob("*.csv")))
    assert ">-</td>" in page.partition("Time, A / B")[2].partition("</table>")[0]


def test_neither_solver_always_runs_first(monkeypatch):
    order = []
    row = SolverEntry.row

    def noted_row(entry, *arguments):
        order.append(entry.method.solver.kind)
        return row(entry, *arguments)

    monkeypatch.setattr(SolverEntry, "row", noted_row)
    run(*COMPARE[:4], "--budget", 10, "--deals", 100, "--jobs", 1)
    assert 35 < order[::2].count("best-first") < 65


def verdicts_on(a, b):
    pair = PairedEfforts.of(np.array(a), np.array(b)).tested("a", "b", TIME)
    return effort_verdicts(corrected([pair]))


def test_the_verdict_names_the_quicker_one():
    quick, slow = [1, 2, 3] * 50, [2, 4, 6] * 50
    assert verdicts_on(slow, quick)[0].startswith("b is quicker than a, by a factor of 2.00 (1.9")
    assert "by a factor of 2.0 (1.2 to 3.2)" in verdicts_on(slow[:10], quick[:10])[0]
    assert verdicts_on(quick, quick) == ["These deals do not tell a from b by their time."]
    assert verdicts_on([1], [9]) == []


def test_a_coarse_clock_gives_no_ratio():
    assert verdicts_on([0, 1, 1] * 50, [1, 2, 2] * 50) == []
