"""A verdict in words agrees with the figures beside it."""

import re
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealkit.stats.intervals import mean
from dealkit.stats.moments import moments
from dealkit.stats.paired import LOST, UNKNOWN, WON, PairedWins, cross_table
from dealkit.stats.significance import LEVEL, p_of_no_difference
from dealkit.stats.verdicts import Measure, Pair, corrected, verdict

BEATS = Measure("{better} beats {worse} by {size}{interval}", scale=100)


@st.composite
def contests_of_wins(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    deals, unknown = draw(st.sampled_from([1, 5, 40, 300])), draw(st.sampled_from([0, 0.01, 0.2]))
    results = {}
    for name in "ABCD"[: draw(st.integers(2, 4))]:
        results[name] = np.where(rng.random(deals) < rng.choice([0, 0.3, 0.4, 0.9]), WON, LOST)
        results[name][rng.random(deals) < unknown] = UNKNOWN
    return [
        PairedWins.of(cross_table(results[a], results[b])).tested(a, b, BEATS)
        for a, b in combinations(results, 2)
    ]


@st.composite
def contests_of_pay(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    deals, names = draw(st.sampled_from([1, 2, 30, 300])), "ABCD"[: draw(st.integers(2, 4))]
    pays = {name: rng.integers(-3, 4 + rng.integers(3), deals) for name in names}
    gaps = {(a, b): mean(*moments(pays[a] - pays[b])) for a, b in combinations(pays, 2)}
    return [Pair(a, b, gap, p_of_no_difference(gap), BEATS) for (a, b), gap in gaps.items()]


@settings(max_examples=400)
@given((contests_of_wins() | contests_of_pay()).map(corrected))
def test_every_claim_is_borne_out_by_its_pair(pairs):
    seen = {(each.a, each.b): each for p in pairs for each in (p, p.seen_from(p.b))}
    text = verdict(pairs)
    assert text.endswith(".")
    if best := re.match(r"(\w) is best: it", text):
        assert all(p.difference.low > 0 and p.p < LEVEL for p in seen.values() if p.a == best[1])
        text = text.replace(best[0], best[1])
    text = re.sub(r"by (\d+(?:\.\d+)?)(?=, but|\.(?!\d))", r"by \1 to \1", text)  # all deals alike
    leads = re.findall(r"(\w) beats (\w) by (?:\S+ \()?(\S+) to ([\d.,]*\d)\)?(, but)?", text)
    for a, b, low, high, doubt in leads:
        pair = seen[a, b]
        assert 0 <= float(low) <= 100 * pair.difference.low + 1e-9
        assert 0 < 100 * pair.difference.high <= float(high.replace(",", "")) + 1e-9
        assert (pair.p >= LEVEL) == bool(doubt)
    ties = re.findall(r"do not tell (\w) from ([^.]*)", text)
    for a, others in ties:
        for pair in (seen[a, b] for b in re.findall("[A-D]", others)):
            assert pair.difference.low is None or pair.difference.low <= 0 <= pair.difference.high
            assert pair.p >= LEVEL
    assert leads or ties


def test_the_exact_test_never_finds_what_the_interval_does_not():
    for only_a, only_b, open_, rest in product(range(40), range(25), (0, 1, 4), (0, 3, 500)):
        wins = PairedWins(only_a + only_b + open_ + rest, only_a, only_b, 0, open_, open_)
        pair = wins.tested("A", "B", BEATS)
        assert pair.p >= LEVEL or pair.winner == ("A" if only_a > only_b else "B")


def test_a_few_unfinished_deals_hide_no_clear_lead():
    wins = PairedWins(9000, 166, 0, 0, 2, 2)
    assert verdict([wins.tested("greedy", "random", BEATS)]) == "greedy beats random by 1.5 to 2.2."


@pytest.mark.parametrize("side", [0, 1])
def test_an_unknown_result_widens_a_difference_as_far_as_it_could_move_it(side):
    results = np.array([[WON] * 30 + [LOST] * 10, [WON, LOST] * 20])
    ends = []
    for guess in WON, LOST, UNKNOWN:
        results[side, [0, 1, -2, -1]] = guess
        ends.append(PairedWins.of(cross_table(*results)).difference())
    *settled, unknown = ends
    assert unknown[:3] == (None, min(e.low for e in settled), max(e.high for e in settled))
