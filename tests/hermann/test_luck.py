"""Taking the luck out of a win rate."""

import re

import numpy as np
import pytest

from dealkit.stats.control_variates import control_of_wins
from dealkit.stats.intervals import rate
from dealkit.stats.moments import cross_products
from hermann_solver import api as hermann
from hermann_solver.jobs.columns import LUCK_UNITS
from tests.support import read_rows, refusal, report, run, run_json


def adjusted_rate(wins, luck):
    control = control_of_wins(cross_products(wins, np.rint(luck * LUCK_UNITS)))
    return rate(int(wins.sum()), len(wins), control)


@pytest.mark.parametrize("games", [50, 100, 400])
@pytest.mark.parametrize("skill", [1, 0.6, 0.06, 0])
def test_without_luck_simulated_games_keep_their_rate_and_their_interval_holds(skill, games):
    """A fair walk of the judged chance, which a weak player seldom turns into a win."""
    rng, chance = np.random.default_rng(2), np.full((1500, games), 0.3)
    for _ in range(12):
        chance = rng.beta(4 * chance + 1e-9, 4 * (1 - chance) + 1e-9)
    won = rng.random(chance.shape) < skill * chance
    rates = list(map(adjusted_rate, won, chance - 0.3))
    plain = [rate(int(wins.sum()), games) for wins in won]
    bias = np.mean([r.value for r in rates]) - 0.3 * skill
    assert abs(bias) < (0.01 if games == 50 else 0.004)
    assert np.mean([r.low <= 0.3 * skill <= r.high for r in rates]) > 0.925
    assert all(0 <= r.low <= r.value <= r.high <= 1 for r in rates)
    widths = [r.half_width / p.half_width for r, p in zip(rates, plain, strict=True)]
    assert max(widths) <= 1
    assert skill < 1 or np.mean(widths) < 0.6


@pytest.mark.parametrize(
    ("player", "games", "truth"), [("planner", 60, 0.313), ("greedy", 150, 0.018)]
)
def test_real_luck_averages_zero(player, games, truth):
    rows, summary, *_ = hermann.simulate(games, player=player, remove_luck=True)
    adjusted = summary.set_index("statistic").loc["adjusted_win_rate"]
    assert abs(rows["luck"].mean()) < 2.5 * rows["luck"].sem()
    assert adjusted["value"] == pytest.approx(adjusted_rate(rows["won"], rows["luck"]).value)
    assert adjusted["low"] < truth < adjusted["high"]
    assert player == "greedy" or (rows["won"] - rows["luck"]).std() < rows["won"].std() / 2


def test_luck_makes_no_weak_players_figures_worse():
    command = "hermann", "simulate", "--player", "greedy", "--remove-luck"
    result = run_json(*command, "--first", 110, "--deals", 50)
    assert result["adjusted_win_rate"] == result["win_rate"]
    command = "hermann", "compare", "greedy", "random", "--remove-luck"
    assert "do not tell greedy from random" in run(*command, "--first", 61, "--deals", 100).stdout


def test_luck_in_a_comparison_a_file_and_a_report():
    command = "hermann", "compare", "points", "greedy", "--deals", 60, "--remove-luck"
    result = run_json(*command, "--out", "rows.csv", "--store", "s.db")
    a, b = (entry["adjusted_win_rate"]["value"] for entry in result["entries"])
    assert a != result["entries"][0]["win_rate"]["value"]
    assert result["pairs"][0]["adjusted_difference"]["value"] == pytest.approx(a - b)
    text = " ".join(run(*command, "--store", "s.db").stdout.split())
    [verdict] = set(re.findall(r"points wins more often than greedy.*?luck taken out", text))
    assert float(read_rows("rows.csv")[0]["luck"])
    for file in "rows.csv", "s.db":
        page = report("hermann", file)
        assert verdict in page
        assert re.search(rf"with the luck taken out: [^<]*{a:.0%} \([^)]*\) for points", page)
    assert "no luck" in refusal("hermann", "compare", "dfs", "--remove-luck")
