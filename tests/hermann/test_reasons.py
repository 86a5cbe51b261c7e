"""What a hint says of its plan."""

import re
from itertools import pairwise

import pytest

from dealkit.batch.printout import Printout
from dealkit.cards import card_with_symbol
from hermann_solver import api
from hermann_solver.advice.hints import advise
from hermann_solver.advice.reasons import groups, why
from hermann_solver.plain import engine
from hermann_solver.plain.moves import DEAL, PILE, parse_line
from hermann_solver.plain.position import Rules
from hermann_solver.terminal.advice_text import ROWS_IN_A_GAME, advice_in_words, format_hint
from hermann_solver.terminal.screen import wrapped
from tests.hermann.playing import hints_along
from tests.support import run_json

VIEW = api.parse_view(
    "1: 3S 2H\n2:\n3:\n4:\n5:\n6: 7S 6D 5C\n7: [??] 8D\n8:\n9:\n10:\npile: 9S\naces: AC"
)
LAST_CARD = "turns the last face-down card in column 7"


def format_advice(advice):
    return Printout(*advice_in_words(advice)).text()


@pytest.mark.parametrize(
    ("plan", "sentence"),
    [
        ("8D:7-pile", f"It piles 1 card and {LAST_CARD}."),
        (
            "8D:7-2",
            f"It uses up the empty column 2 and {LAST_CARD}.",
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
        without_footer = format_advice(advice).partition("Brackets")[0]
        assert without_footer.count(":") <= 2 + len(groups(option.view, option.plan))
        assert len(wrapped(format_hint(advice), 80)) <= ROWS_IN_A_GAME
        longest = max(longest, len(option.plan))
        for move in option.plan:
            game = game.play(str(move))
    assert longest > 12


def test_why_is_in_json_and_in_python():
    [move, *_] = run_json("hermann", "hint", 7, "--effort", 1)["moves"]
    assert move["why"] == api.hint(api.Game.deal(7).view(), effort=1)["why"][0]
    assert "in column 4" in move["why"]


def test_no_place_is_claimed_for_a_card_that_is_not_in_sight():
    assert why(api.Game.deal(1).view(), parse_line("8D:8-3")) == (
        "It turns one of the 7 face-down cards in column 8."
    )


def test_the_ace_that_follows_a_two_is_counted_when_a_card_is_turned():
    columns = "".join(f"{number}:\n" for number in range(3, 11))
    view = api.parse_view(f"1: [{'?? ' * 11}??] 2H\n2: 5D\n{columns}pile: 3S\naces: AC")
    assert why(view, parse_line("2H:1-pile")).startswith("It piles 2 cards and turns")


def is_empty(column):
    return not (column.up or column.down)


def numbers_in(text):
    return {int(number) - 1 for number in re.findall(r"\d+", text)}


class Played:
    """A plan on the real cards. Each method says whether a claim about it is true."""

    def __init__(self, start, plan):
        self.plan = plan
        self.along = [engine.replay(start, plan[:made]) for made in range(len(plan) + 1)]
        self.start = start
        self.end = self.along[-1]
        self.deals = plan[-1] == DEAL
        self.laid_out = self.along[-2] if self.deals else self.end  # before a deal fills columns

    def wins(self, count):
        return self.end.is_won and len(self.start.pile) + int(count) == 104

    def piles(self, count):
        # A new card may be an Ace or the first King, and go to the pile by itself.
        unforeseen = self.laid_out.pile[len(self.start.pile) + int(count) :]
        is_reached = len(self.laid_out.pile) >= len(self.start.pile) + int(count)
        return is_reached and all(card not in self.start.aces for card in unforeseen)

    def empties(self, columns):
        return all(
            is_empty(self.laid_out.columns[at]) and not is_empty(self.start.columns[at])
            for at in numbers_in(columns)
        )

    def uses_up(self, columns):
        return all(
            is_empty(self.start.columns[at]) and not is_empty(self.laid_out.columns[at])
            for at in numbers_in(columns)
        )

    def turns(self, count, column):
        before, after = (p.columns[int(column) - 1].down for p in (self.start, self.end))
        return len(after) < len(before) == int(count or 1)

    def deals_some(self, count, stock):
        return len(self.start.stock) == int(stock) == len(self.end.stock) + int(count)

    def deals_the_last(self, count):
        return len(self.start.stock) == int(count) and not self.end.stock

    def is_stuck(self):
        stuck = self.start.copy()
        stuck.rules = stuck.rules._replace(deal="stuck")
        return DEAL in engine.legal_moves(stuck)

    def rearranges(self):
        return self.laid_out.columns != self.start.columns

    def keeps_back(self, kept, taken):
        for before, after in pairwise(self.along):
            for move in engine.legal_moves(before):
                if move != DEAL and move.target == PILE and card_with_symbol(move.card) == kept:
                    height = len(before.columns[move.source].up)
                    on_it = after.columns[move.source].up[height:][:1]
                    is_piled = move.card in self.end.pile[len(before.pile) :]
                    if list(map(card_with_symbol, on_it)) == [taken] and not is_piled:
                        return True
        return False

    def reaches(self, goal, first, last):
        """With the moves from `first` up to `last`."""
        before, after = self.along[first], self.along[last]
        if goal.startswith("pile"):
            piled = list(map(card_with_symbol, after.pile[len(before.pile) :]))
            cards = goal.removeprefix("pile ").split(" to ")
            return cards[0] == piled[0] and cards[-1] in piled[-2:]
        [at] = numbers_in(goal)
        if goal.startswith("empty"):
            return is_empty(after.columns[at])
        return len(after.columns[at].down) < len(before.columns[at].down)


COLUMN_LIST = r"columns? (\d+(?:(?:, | and )\d+)*)"
CLAIMS = {
    r"piles the last (\d+) cards?, and wins": Played.wins,
    r"piles (\d+) cards?": Played.piles,
    rf"empties {COLUMN_LIST}": Played.empties,
    rf"uses up the empty {COLUMN_LIST}": Played.uses_up,
    r"turns (?:the last|one of the (\d+)) face-down cards? in column (\d+)": Played.turns,
    r"deals (\d+) of the (\d+) cards in the stock": Played.deals_some,
    r"deals the stock's last (\d+) cards?": Played.deals_the_last,
    r"as no card fits the pile and no whole run fits a card": Played.is_stuck,
    r"rearranges the columns": Played.rearranges,
    r"the (\S+) stays off the pile, to take the (\w+.)": Played.keeps_back,
}


def test_every_reason_is_true_of_its_position_and_every_hint_fits():
    met = set()
    for deal, rules in (1, []), (2, []), (3, ["deal=any-time"]), (4, ["pile=runs", "kings=any"]):
        for position, advice in hints_along(deal, Rules.parse(rules)):
            assert max(map(len, format_advice(advice).splitlines())) <= 80
            assert len(wrapped(format_hint(advice), 80)) <= ROWS_IN_A_GAME
            for option in advice.options:
                played = Played(position, option.plan)
                unchecked = option.why
                for pattern, is_true in CLAIMS.items():
                    if claim := re.search(pattern, unchecked):
                        assert is_true(played, *claim.groups()), (deal, option.plan, claim[0])
                        unchecked = unchecked.replace(claim[0], "")
                        met.add(pattern)
                assert set(re.findall(r"\w+", unchecked)) <= {"It", "and", "then"}, option.why
                made = 0
                for goal, moves in groups(option.view, option.plan):
                    assert not goal or played.reaches(goal, made, made + len(moves)), goal
                    made += len(moves)
    assert met == set(CLAIMS)
