"""What a hint says of its plan."""

import pytest

from dealkit.stats.intervals import Estimate
from hermann_solver import api
from hermann_solver.advice.hints import advise
from hermann_solver.advice.reasons import groups, why
from hermann_solver.plain.moves import parse_line
from hermann_solver.terminal.advice_text import (
    ROWS_IN_A_GAME,
    chance_in_words,
    format_advice,
    format_hint,
)
from hermann_solver.terminal.screen import wrapped
from tests.support import run_json

VIEW = api.parse_view(
    "1: 3S 2H\n2:\n3:\n4:\n5:\n6: 7S 6D 5C\n7: [??] 8D\n8:\n9:\n10:\npile: 9S\naces: AC"
)
LAST_CARD = "turns the last face-down card in column 7"


@pytest.mark.parametrize(
    ("plan", "sentence"),
    [
        ("8D:7-pile", f"It piles 1 card and {LAST_CARD}."),
        (
            "8D:7-2",
            f"It uses up the empty column 2 and {LAST_CARD};"
            " the 8♦ stays off the pile for now, as a place for a black 7.",
        ),
        (
            "7S:6-7 8D:7-6",
            f"It {LAST_CARD}; the 8♦ stays off the pile, to take the 7♠.",
        ),
        (
            "7S:6-7 8D:7-2",
            f"It empties column 6, uses up the empty column 2 and {LAST_CARD};"
            " the 8♦ stays off the pile, to take the 7♠.",
        ),
    ],
)
def test_why(plan, sentence):
    assert why(VIEW, parse_line(plan)) == sentence


def test_every_move_of_a_long_plan_is_in_a_group_and_the_hint_fits():
    game, longest = api.Game.deal(1), 0
    while not game.view().is_won and (advice := advise(game.view(), 1, 1)).options:
        [option] = advice.options
        assert [m for group in groups(option.view, option.plan) for m in group.moves] == option.plan
        assert format_advice(advice).count(":") <= 2 + len(groups(option.view, option.plan))
        assert len(wrapped(format_hint(advice), 80)) <= ROWS_IN_A_GAME
        longest = max(longest, len(option.plan))
        for move in option.plan:
            game = game.play(str(move))
    assert longest > 12


def test_why_is_in_json_and_in_python():
    [move, *_] = run_json("hermann", "hint", 7, "--effort", 1)["moves"]
    assert move["why"] == api.hint(api.Game.deal(7).view(), effort=1)["why"][0]
    assert "in column 4" in move["why"]


def test_odds_are_in_their_lowest_terms():
    said = [chance_in_words(Estimate(p, 0, 1, 9)).split(": ")[1] for p in (0.4, 0.5, 0.7, 0.8)]
    assert [words.split(" (")[0] for words in said] == [
        *("about 2 in 5", "about even", "about 7 in 10", "about 4 in 5")
    ]
