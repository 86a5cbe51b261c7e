"""A precision sets the number of deals."""

from pathlib import Path

from tests.support import refusal, run_json


def test_a_precision_goes_by_the_spread_of_the_adjusted_rate():
    command = "hermann", "simulate", "--player", "points", "--precision", 0.06
    plain, adjusted = run_json(*command), run_json(*command, "--remove-luck")
    assert adjusted["deals"] < plain["deals"] / 1.5
    assert adjusted["adjusted_win_rate"]["high"] - adjusted["adjusted_win_rate"]["low"] < 0.12


def test_a_precision_holds_for_a_pairs_difference_too():
    """These two often win different deals, so their difference varies more than either rate."""
    Path("other.toml").write_text("steps = 2\nspace = 20\nturn = 3")
    result = run_json("hermann", "compare", "points", "points:other.toml", "--precision", 0.06)
    alone = run_json("hermann", "simulate", "--player", "points", "--precision", 0.06)
    difference = result["pairs"][0]["win_difference"]
    assert result["deals"] > alone["deals"]
    assert difference["high"] - difference["low"] < 0.12


def test_solos_precision_is_no_share():
    assert "in cents" in refusal("solo", "simulate", "--precision", "1%")
