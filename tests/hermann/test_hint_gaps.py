"""How far a hint says that each move is behind the best."""

import pytest

from dealkit.stats.intervals import Estimate, rate
from hermann_solver import api
from hermann_solver.advice.hints import Option, advise
from hermann_solver.plain.position import Rules
from hermann_solver.terminal.advice_text import behind_in_words
from tests.hermann.playing import START, hints_along
from tests.support import run, run_json


def test_the_answer_comes_first_and_the_chance_once():
    output = run("hermann", "hint", 1).stdout
    move, chance, *_ = output.splitlines()
    assert move.startswith("Move the 8♠ from column 1")
    assert chance == "Chance of winning: 37% (26 to 50)."
    assert output.count("Chance") == 1
    assert output.count("As good") == 1
    assert output.partition("As good")[2].count("  Move the") == 3


def test_a_gap_is_far_surer_than_the_chances():
    best, *others = advise(START, 4, 128).options
    for option in others:
        assert option.behind.value == pytest.approx(best.chance.value - option.chance.value)
        assert 0 < option.behind.half_width < best.chance.half_width / 4


def test_a_worse_move_is_told_apart_though_the_chances_overlap():
    pairs = (
        (advice.options[0], option)
        for _, advice in hints_along(1, Rules(), samples=32)
        for option in advice.options
    )
    assert any(not o.is_as_good and o.chance.high > best.chance.low for best, o in pairs)


def test_one_sample_is_no_surer_than_many():
    few, many = (advise(START, 2, samples).options[1].behind for samples in (1, 512))
    assert few.half_width > many.half_width


@pytest.mark.parametrize(
    ("behind", "words"),
    [
        ((0.002, -0.009, 0.013), "As good, to within 2 points"),
        ((0.08, 0.051, 0.109), "8 points behind (5 to 11)"),
        ((0.006, 0.0021, 0.0099), "0.6 points behind (0.2 to 1.0)"),
    ],
)
def test_a_gap_in_words(behind, words):
    assert behind_in_words(Option([], rate(10, 100), START, Estimate(*behind, 128))) == words


def test_json_and_python_have_the_same_gaps():
    moves = run_json("hermann", "hint", 7, "--effort", 4)["moves"]
    table = api.hint(api.Game.deal(7).view(), effort=4)
    assert moves[0]["behind"] == {"value": 0, "low": 0, "high": 0}
    assert [move["as_good"] for move in moves] == table["as_good"].tolist()
    gaps = table[["behind", "behind_low", "behind_high"]].to_numpy().tolist()
    assert [list(move["behind"].values()) for move in moves] == gaps
