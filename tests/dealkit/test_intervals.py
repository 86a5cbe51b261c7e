import pytest
from scipy import stats

from dealkit.stats.formatting import format_estimate, format_interval
from dealkit.stats.intervals import Estimate, bracketed_rate, mean, rate
from dealkit.stats.significance import holm, mcnemar
from solo_sim.compiled.outcomes import pay_range
from solo_sim.plain.settlement import DEFAULT_TARIFF
from tests.support import run_json


@pytest.mark.parametrize(("hits", "n"), [(0, 10), (1, 1), (7, 10), (865, 1000)])
def test_wilson_interval_agrees_with_scipy(hits, n):
    expected = stats.binomtest(hits, n).proportion_ci(method="wilson")
    assert rate(hits, n)[:3] == pytest.approx((hits / n, *expected))


def test_undecided_cases_widen_the_interval_upward():
    assert bracketed_rate(80, 15, 100) == (None, rate(80, 100).low, rate(95, 100).high, 100)


def test_mean_agrees_with_scipy():
    values = [3, -4, 12, 0, 2]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    estimate = mean(sum(values), sum(value**2 for value in values), len(values))
    assert estimate[:3] == pytest.approx((2.6, *expected))


def test_too_few_observations_give_no_interval():
    assert mean(4, 16, 1) == (4, None, None, 1)
    assert mean(0, 0, 0) == rate(0, 0) == (None, None, None, 0)


def test_intervals_are_rounded_outward():
    assert format_interval(Estimate(0.5, 0.12349, 0.67891, 9), 100) == "12.34 to 67.90"


def test_mcnemar_is_exact():
    assert mcnemar(1, 9) == pytest.approx(2 * 11 / 1024)
    assert mcnemar(4, 4) == mcnemar(0, 0) == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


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


def test_no_figure_is_written_as_minus_zero():
    assert format_estimate(Estimate(-0.001, -0.02, -0.0005, 9)) == "0.00 (-0.02 to 0.00)"
