"""`--vary`: each value's run is the one made alone, and the differences are those of the rows."""

import os
import re
import signal
import warnings
from pathlib import Path
from time import sleep

import numpy as np
import pandas as pd
import pytest

from dealkit.batch import precision
from dealkit.errors import InputError
from hermann_solver import api as hermann
from hermann_solver.jobs.simulate import PlayerEntry
from solo_sim import api as solo
from solo_sim.jobs.simulate import SimulateJob
from solo_sim.summaries.saved_runs import read_runs
from tests.support import refusal, report, run, run_json

SOLVE = ("hermann", "solve", "--deals", 130, "--budget", 3000)
PLAY = ("hermann", "simulate", "--deals", 300, "--player", "greedy")
SOLO = ("solo", "simulate", "--deals", 2000)
PILE = ("--vary", "pile=cards,runs")
BIDDING = ("--vary", "bidding=first,overcall")


def by_value(file, setting="rules"):
    groups = pd.read_csv(file).groupby(setting, sort=False)
    return [rows.drop(columns="seconds", errors="ignore").set_index("deal") for _, rows in groups]


@pytest.mark.parametrize(
    ("command", "key", "values"),
    [
        (SOLVE, "pile", ["runs", "cards"]),
        ((*PLAY, "--rule", "pile=runs"), "kings", ["alternate", "any"]),
        (SOLO, "bidding", ["first", "overcall"]),
    ],
)
def test_each_value_has_the_figures_and_rows_of_its_run_alone(command, key, values):
    varied = run_json(*command, "--vary", f"{key}={','.join(values)}", "--out", "all.csv")
    for value, found, rows in zip(values, varied["runs"], by_value("all.csv"), strict=True):
        assert found == run_json(*command, "--rule", f"{key}={value}", "--out", "one.csv")
        pd.testing.assert_frame_equal(rows, by_value("one.csv")[0], check_like=True)
    [difference] = varied["differences"]
    assert [difference["b"], difference["a"]] == values == varied["settings"]["rules"][key]


def test_unknown_deals_widen_a_difference_both_ways():
    [gap] = run_json(*SOLVE, *PILE, "--out", "rows.csv")["differences"]
    first, later = (rows["result"] for rows in by_value("rows.csv"))
    assert gap["rescued"] == ((later == "won") & (first == "lost")).sum()
    assert gap["spoilt"] == ((later == "lost") & (first == "won")).sum()
    least = (later == "won").mean() - (first != "lost").mean()
    most = (later != "lost").mean() - (first == "won").mean()
    assert gap["winnable"]["value"] is None
    assert gap["winnable"]["low"] < least < 0 < most < gap["winnable"]["high"]


def test_a_players_differences_are_those_of_the_rows():
    [gap] = run_json(*PLAY, *PILE, "--out", "rows.csv")["differences"]
    first, later = by_value("rows.csv")
    assert gap["win_rate"]["value"] == pytest.approx((later["won"] - first["won"]).mean())
    piled = later["piled"] - first["piled"]
    assert gap["mean_piled"]["value"] == pytest.approx(piled.mean())
    assert gap["mean_piled"]["high"] - piled.mean() == pytest.approx(1.97 * piled.sem(), rel=0.05)


def test_each_rule_has_its_own_default_budget():
    result = hermann.solve([1, 2], vary={"deal": ["stuck", "any-time"]})
    alone = [hermann.solve([1], rules=f"deal={rule}") for rule in ("stuck", "any-time")]
    assert result.rows["budget"].tolist() == 2 * [each.settings["budget"] for each in alone]


def test_the_default_players_adapt_to_a_price_and_a_report_has_the_same_answer():
    command = (*SOLO, "--vary", "solo=2,40", "--out", "rows.csv", "--store", "runs.db")
    found = run_json(*command)
    assert found["settings"]["players"] == ["book"] * 4
    assert not found["notes"]
    first, later = by_value("rows.csv", "tariff")
    assert (first["game"] != later["game"]).any()
    [gap] = found["differences"]
    assert (gap["a"], gap["b"]) == (40, 2)
    for seat, pay in enumerate(gap["pay"], 1):
        assert pay["value"] == pytest.approx((later[f"pay_{seat}"] - first[f"pay_{seat}"]).mean())
    for game, share in gap["frequency"].items():
        expected = (later["game"] == game).mean() - (first["game"] == game).mean()
        assert share["value"] == pytest.approx(expected)

    answer = " ".join(run(*command).stdout.split("\n\n")[0].split())
    assert re.match(r"Seat 1 gets \S+ cents a deal more with solo=40 than with solo=2 \(", answer)
    page = report("solo", "rows.csv")
    assert page.count(answer) == page.count("Differences in pay") == 1
    assert report("solo", "runs.db", "rows.csv").count(answer) == 1
    assert answer in report("solo", "runs.db")


def test_a_price_replaces_that_of_the_tariff_and_a_note_names_its_values():
    with pytest.warns(UserWarning, match=r"^solo=4 and solo=8: The bidding of steady"):
        solo.simulate(10, players="steady", vary={"solo": [2, 4, 8]})
    result = solo.simulate(2, players="random", tariff={"solo": 9, "tou": 1}, vary="solo=2,4")
    assert result.rows["tariff"].tolist() == 2 * ["tou=1", "solo=4 tou=1"]


def test_hermann_shares_stored_rows_with_the_runs_alone_both_ways(monkeypatch):
    run(*PLAY, *PILE, "--store", "varied.db")
    alone = [(*PLAY, "--rule", rule) for rule in ("pile=cards", "pile=runs")]
    expected = [run_json(*command, "--store", "alone.db") for command in alone]
    monkeypatch.delattr(PlayerEntry, "_play")
    monkeypatch.setattr(PlayerEntry, "rows_in_bulk", None)
    assert [run_json(*command, "--store", "varied.db") for command in alone] == expected
    assert run_json(*PLAY, *PILE, "--store", "alone.db")["runs"] == expected


def test_solo_stores_its_work_for_itself_and_for_the_runs_alone(monkeypatch):
    run("solo", "simulate", "--first", 78, "--deals", 555, "--store", "runs.db")
    varied = run_json(*SOLO, *BIDDING, "--store", "runs.db")
    monkeypatch.delattr(SimulateJob, "games")
    assert run_json(*SOLO, *BIDDING, "--store", "runs.db") == varied
    assert run_json(*SOLO, "--store", "runs.db") == varied["runs"][0]
    saved = read_runs([Path("runs.db")])
    assert [(each.deals, each.is_whole) for each in saved] == 3 * [((2000, 1, 2000), True)]


def test_the_rows_of_a_varied_run_are_a_list_of_deals_for_another():
    run("hermann", "solve", 2, 5, *PILE, "--rule", "kings=any", "--out", "rows.csv")
    again = run_json("hermann", "solve", "--deals-from", "rows.csv", *PILE)
    assert again["deals"] == 2
    assert again["settings"]["rules"]["kings"] == "any"
    assert again["differences"][0]["winnable"] == {"value": None, "low": None, "high": None}


def test_a_single_deal_has_an_answer_for_each_value():
    first, second, *_ = run("hermann", "solve", 1, *PILE).stdout.splitlines()
    assert first.startswith("pile=cards: Deal 1 can be won")
    assert second.startswith("pile=runs: Deal 1 can be won")


class Interrupting:
    """It gives up at once, and in its seventh game presses Ctrl-C."""

    games = 0

    def choose(self, view, legal):
        Interrupting.games += 1
        if Interrupting.games == 7:
            os.kill(os.getpid(), signal.SIGINT)
            sleep(0.2)


def test_ctrl_c_leaves_the_same_deals_under_each_value_and_widens_the_differences():
    with pytest.warns(UserWarning, match="Interrupted"):
        result = hermann.simulate(50, player=Interrupting, vary="pile=cards,runs", jobs=1)
    assert result.is_interrupted
    assert result.rows["deal"].tolist() == [1, 1, 2, 2, 3, 3, 4, 4]
    piled = result.summary.set_index("statistic").loc["mean_piled_difference"]
    assert piled["n"] == 4
    assert np.isnan(piled["value"])
    assert -piled["low"] == piled["high"] > 104 / 4


class Bidder:
    phases = ("bid",)

    def choose(self, view, legal):
        return legal[-1] if view.tariff["solo"] > 2 else legal[0]


def test_a_bot_sees_each_price():
    with warnings.catch_warnings(action="ignore"):
        rows = solo.simulate(20, players=Bidder, vary={"solo": [2, 4]}, jobs=1).rows
    first, later = rows["game"].to_numpy().reshape(-1, 2).T
    assert np.all(first != later)


@pytest.mark.parametrize(
    ("command", "half_width", "gaps"),
    [
        (("hermann", "simulate", "--player", "greedy", *PILE), 0.02, lambda gap: [gap["win_rate"]]),
        (("solo", "simulate", *BIDDING), 0.2, lambda gap: gap["pay"]),
    ],
)
def test_a_precision_is_that_of_the_differences(command, half_width, gaps):
    found = run_json(*command, "--precision", half_width)
    widest = max(gap["high"] - gap["low"] for gap in gaps(found["differences"][0])) / 2
    assert found["deals"] > precision.FEWEST_DEALS
    assert half_width / 2 < widest < 1.1 * half_width  # a pilot tells it only roughly


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("hermann solve --vary pile", "two values or more, as in pile=cards,runs"),
        ("hermann solve --vary pile=runs,RUNS", "pile=runs is given twice"),
        ("hermann solve --vary pile=cards,heaps", "cards or runs, not 'heaps'"),
        ("hermann solve --vary budget=1,2", "give deal, pile or kings"),
        ("hermann solve --vary pile=cards,kings=any", "name one key"),
        ("hermann simulate --vary pile=cards,runs --rule pile=runs", "--rule fixes pile"),
        ("solo simulate --vary solo=2,-1", "solo: "),
        ("solo simulate --vary solo=2,1,000", "a comma separates two values"),
        ("solo simulate --vary solo=1,2,3,4,5,6,7,8,9,10,11,12,13", "at most 12"),
    ],
)
def test_refusals(command, words):
    assert words in refusal(*command.split())


@pytest.mark.parametrize(
    "vary", [{}, 3, "", {"pile": "cards"}, {"pile": {"cards", "runs"}}, {"pile": [], "deal": []}]
)
def test_refusals_in_python(vary):
    with pytest.raises(InputError, match=r"^vary: "):
        hermann.solve(2, vary=vary)


def test_a_position_keeps_its_own_rules():
    with pytest.raises(InputError, match="numbered deals"):
        hermann.solve([hermann.Game.deal(1)], vary="pile=cards,runs")
