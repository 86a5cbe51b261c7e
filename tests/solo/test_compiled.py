import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from dealkit.jit.kernel import new_record
from solo_sim.compiled import game as compiled
from solo_sim.compiled.notation import move_names
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.outcomes import AXES, PAY_COLUMNS, by_cell, payments
from solo_sim.compiled.public_state import NOBODY, legal_moves, pack_rules
from solo_sim.plain.cards import PACK, deal_hands
from solo_sim.plain.game import PlainGame, Rules
from solo_sim.plain.record import game_row
from solo_sim.plain.settlement import DEFAULT_TARIFF
from tests.solo.test_plain import FOUR_ACES, RICH
from tests.support import cases, deal_numbers

pytestmark = pytest.mark.kernels

EVERY_CELL = pd.DataFrame({axis: by_cell(axis) for axis in AXES})
EVERY_CELL[PAY_COLUMNS] = payments(DEFAULT_TARIFF)
EVERY_CELL["partner"] = EVERY_CELL["partner"].where(EVERY_CELL["game"] != "solo")
EVERY_CELL["ending_by"] = EVERY_CELL["ending_by"].where(EVERY_CELL["ending"] != "plain")


def play_both(hands, rules, choose):
    plain, game = PlainGame(hands, rules), new_record(compiled.GAME)
    game["hands"] = [sum(1 << PACK.index(card) for card in hand) for hand in hands.values()]
    compiled.start(game, pack_rules(rules))
    public = game["public"]
    while True:
        bits = legal_moves(public, game["hands"][public["to_move"]])
        names = move_names(int(public["trumps"]))
        legal = {name: move for move, name in enumerate(names) if bits >> move & 1}
        assert sorted(legal) == sorted(plain.legal_moves())
        if not legal:
            break
        assert public["to_move"] + 1 == plain.to_move
        is_hidden = plain.game == "question" and plain.called in plain.hands.get(plain.partner, [])
        assert public["partner"] == (
            NOBODY if is_hidden or not plain.partner else plain.partner - 1
        )
        move = choose(sorted(legal))
        plain.play(move)
        compiled.play(game, legal[move])

    cell = EVERY_CELL.loc[cell_of(game)]
    row = game_row(plain, DEFAULT_TARIFF)
    assert cell.dropna().to_dict() == {key: row[key] for key in cell.index if row[key] is not None}
    assert game["tricks"] == plain.tricks


def test_reference_games():
    for case in cases("solo_games"):
        moves = iter(case["moves"].split())
        rules = Rules.parse(case["rules"].split())
        play_both(deal_hands(int(case["deal"])), rules, lambda _, moves=moves: next(moves))


@pytest.mark.parametrize("bidding", ["first", "overcall"])
@settings(max_examples=150)
@given(deal=deal_numbers)
def test_engines_agree_move_for_move(bidding, deal):
    def choose(legal):
        return "pass" if "pass" in legal and rng.random() < 0.7 else rng.choice(legal)

    rng = random.Random(deal)
    for hands in deal_hands(deal), RICH, FOUR_ACES:
        play_both(hands, Rules(bidding), choose)


def test_payments_sum_to_zero():
    possible = EVERY_CELL[EVERY_CELL["partner"].fillna(0) != EVERY_CELL["declarer"]]
    pay = possible[PAY_COLUMNS].to_numpy()
    assert np.all(pay.sum(axis=1) == 0)
    assert np.all(np.abs(pay).max(axis=1) > 0)


def test_a_seat_holds_both_black_queens_in_30_of_552_deals():
    game, deals = new_record(compiled.GAME), 40_000
    queens = sum(1 << PACK.index(("Q", suit)) for suit in "CS")
    hits = np.zeros(4)
    for deal in range(1, deals + 1):
        compiled.deal_cards(game, deal)
        hits += game["hands"] & queens == queens
    chance = 30 / 552
    assert hits / deals == pytest.approx(chance, abs=4 * (chance * (1 - chance) / deals) ** 0.5)
