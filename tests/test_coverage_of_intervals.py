"""On simulated data with a known truth, the intervals cover it about 95% of the time."""

import numpy as np
import pytest

from dealkit.stats.changes import mean_difference, padding_for
from dealkit.stats.intervals import bracketed_rate, mean, rate
from dealkit.stats.moments import moments
from dealkit.stats.paired import PairedWins
from dealkit.stats.ratios import PairedEfforts
from dealkit.stats.significance import mcnemar
from solo_sim.jobs.duplicate_tally import duplicate_tally
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.summaries.compare import summarise

TRIALS = 4000  # so that a true coverage of 95% shows as 94% to 96%
# Roughly a seat's pay at Solo: mostly small, and now and then a Tou in hearts.
CENTS = np.array([-36, -12, -6, -4, 4, 6, 12, 36, 108])
CHANCES = np.array([0.006, 0.06, 0.12, 0.34, 0.3, 0.1, 0.06, 0.012, 0.002])


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize(("truth", "n"), [(0.5, 400), (0.26, 200), (0.985, 1000), (0.01, 5000)])
def test_rates(rng, truth, n):
    estimates = (rate(hits, n) for hits in rng.binomial(n, truth, TRIALS))
    assert coverage(estimates, truth) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(("of_wins", "of_losses"), [(0, 0.5), (0.01, 0), (0.003, 0.2), (0, 0.002)])
def test_rates_with_unknown_deals_whichever_they_are(rng, of_wins, of_losses):
    truth, n = 0.9, 2000
    wins = rng.binomial(n, truth, TRIALS)
    hidden_wins, hidden_losses = rng.binomial(wins, of_wins), rng.binomial(n - wins, of_losses)
    found = zip(wins - hidden_wins, hidden_wins + hidden_losses, strict=True)
    covered = coverage((bracketed_rate(won, unknown, n) for won, unknown in found), truth)
    assert covered >= coverage((rate(won, n) for won in wins), truth)
    assert covered > 0.945


def test_mean_pay(rng):
    samples = rng.choice(CENTS, (TRIALS, 1000), p=CHANCES)
    estimates = (mean(*moments(sample)) for sample in samples)
    assert coverage(estimates, CENTS @ CHANCES) == pytest.approx(0.95, abs=0.015)


def test_duplicate_pay_and_its_paired_differences(rng):
    """Both entries share a deal's luck, and an entry's four seats rise and fall together."""
    pays, gaps, naive = [], [], []
    for _ in range(TRIALS):
        luck, skill = (
            rng.choice(CENTS, 500, p=CHANCES),
            rng.choice([-4, 0, 8], 500, p=[0.1, 0.8, 0.1]),
        )
        tally = duplicate_tally([4 * (luck + skill), 4 * luck])
        summary = summarise(tally, ["a", "b"], "steady", DEFAULT_TARIFF)
        pays.append(summary.entries[0][1])
        gaps.append(summary.pairs[0].difference)
        naive.append(mean(*moments(np.repeat(skill, 4))))
    assert coverage(pays, CENTS @ CHANCES + 0.4) == pytest.approx(0.95, abs=0.015)
    assert coverage(gaps, 0.4) == pytest.approx(0.95, abs=0.015)
    assert coverage(naive, 0.4) < 0.75  # with the game as the unit


def test_equal_players_are_seldom_told_apart(rng):
    only_a, only_b, _ = rng.multinomial(1000, [0.1, 0.1, 0.8], 1000).T
    false_alarms = np.mean([mcnemar(a, b) < 0.05 for a, b in zip(only_a, only_b, strict=True)])
    assert 0.025 < false_alarms < 0.06


@pytest.mark.parametrize(
    ("only_a", "only_b", "n"), [(0.1, 0.07, 200), (0.3, 0.005, 50), (0.01, 0.01, 200)]
)
def test_the_interval_of_a_difference_holds(only_a, only_b, n):
    samples = np.random.default_rng(1).multinomial(n, [only_a, only_b, 1 - only_a - only_b], 2000)
    gaps = [PairedWins(n, a, b).difference() for a, b, _ in samples.tolist()]
    assert 0.935 < np.mean([gap.low <= only_a - only_b <= gap.high for gap in gaps]) < 0.998


def test_a_difference_of_rates_with_unknown_deals_whichever_they_are(rng):
    """Here they are all deals that only A wins, or all deals that only B wins."""
    only_a, only_b, _ = rng.multinomial(1000, [0.03, 0.01, 0.96], 1000).T
    hidden_a, hidden_b = rng.binomial(only_a, 0.5), rng.binomial(only_b, 0.5)
    for of_a, of_b in (hidden_a, 0 * hidden_b), (0 * hidden_a, hidden_b):
        found = zip(only_a - of_a, only_b - of_b, of_a + of_b, strict=True)
        gaps = (PairedWins(1000, a, b, 0, unknown, unknown).difference() for a, b, unknown in found)
        assert coverage(gaps, 0.02) > 0.95


@pytest.mark.parametrize(("changed", "most"), [(1, 0.965), (0.01, 1), (0.002, 1)])
def test_a_difference_of_means_however_few_deals_a_change_touches(rng, changed, most):
    """A deal that it touches is played anew, and is then worth 6 cents more on average."""
    padded, plain = [], []
    for _ in range(1000):
        first, anew = rng.choice(CENTS, (2, 500), p=CHANCES)
        later = np.where(rng.random(500) < changed, anew + 6, first)
        padding = padding_for(mean(*moments(later)), mean(*moments(first)))
        padded.append(mean_difference(moments(later - first), padding))
        plain.append(mean(*moments(later - first)))
    assert 0.935 < coverage(padded, 6 * changed) <= most
    assert changed > 0.002 or coverage(plain, 6 * changed) < 0.8


def test_a_difference_of_means_whose_unknown_deals_are_the_extreme_ones(rng):
    gaps = rng.choice([-100, -2, 0, 5, 100], (500, 400), p=[0.01, 0.2, 0.5, 0.24, 0.05])
    known = [sample[sample < 100] for sample in gaps]
    found = (mean_difference(moments(some), 0, 400 - len(some), widest=100) for some in known)
    assert coverage(found, 4.8) > 0.95


@pytest.mark.parametrize(
    ("n", "differing", "most"), [(200, 1, 0.97), (20, 1, 0.98), (200, 0.02, 1), (30, 0.02, 1)]
)
def test_ratios_of_effort_even_if_few_deals_differ(rng, n, differing, most):
    """Both entries share a deal's hardness. Where they differ, the logarithms are skewed."""
    hardness = rng.lognormal(6, 1.5, (1000, n))
    logarithms = (rng.gamma(4, 0.6, hardness.shape) - 2) * (rng.random(hardness.shape) < differing)
    efforts = map(PairedEfforts.of, hardness * np.exp(logarithms), hardness)
    assert 0.935 < coverage((each.ratio() for each in efforts), np.exp(0.4 * differing)) <= most
