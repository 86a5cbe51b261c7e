"""No figure is stale, biased by a choice of deals, or outside its range."""

from solo_sim.outcomes import pay_range
from solo_sim.plain.settlement import DEFAULT_TARIFF
from tests.support import run_json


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
