import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import pack
from hermann_solver.compiled.keys import key_of
from hermann_solver.compiled.lines import unpack_move
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_line
from hermann_solver.plain.position import EVERY_RULES, Rules
from tests.hermann.positions import ending, rules_id
from tests.support import cases, deal_numbers

pytestmark = pytest.mark.kernels


def contents(board, layout):
    """The cards of each column, the pile and the reserve, however they are packed."""
    columns = []
    for word, buried in zip(board["columns"].tolist(), layout["buried"].tolist(), strict=True):
        loose = [word >> shift & 511 for shift in range(52, 6, -9)]
        runs = [(run & 31, run >> 5) for run in buried[: word & 127] + loose]
        columns.append([tail - back for tail, length in runs for back in range(length)[::-1]])
    return columns, board["piled"], board["needed"], board["stage"], board["aces"].tolist()


def play_both(position, choose):
    board, layout = pack(position)
    buffer = np.zeros(packed.MOST_MOVES, np.int16)
    while True:
        found = buffer[: packed.legal_moves(board, layout, buffer)].tolist()
        legal = {unpack_move(position, move): move for move in found}
        assert len(legal) == len(found)
        assert set(legal) == set(engine.legal_moves(position))
        if not legal or (move := choose(list(legal))) is None:
            return
        engine.play(position, move)
        packed.play(board, layout, legal[move])
        assert contents(board, layout) == contents(*pack(position))


def at_random(seed, moves):
    rng, left = random.Random(seed), iter(range(moves, 0, -1))
    return lambda legal: rng.choice(legal) if next(left, 0) else None


@pytest.mark.parametrize("case", cases("hermann_lines"), ids=lambda case: case["rules"])
def test_reference_lines(case):
    position = engine.lay_out(int(case["deal"]), Rules.parse(case["rules"].split()))
    line = iter(parse_line(case["moves"]))
    play_both(position, lambda _: next(line, None))
    assert len(position.pile) == int(case["piled"])


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
@settings(max_examples=15)
@given(deal=deal_numbers, cards=st.integers(10, 104), stock=st.sampled_from([0, 9]))
def test_engines_agree_move_for_move(rules, deal, cards, stock):
    play_both(engine.lay_out(deal, rules), at_random(deal, 80))
    play_both(ending(deal, rules, cards, stock), at_random(deal, 40))


def test_a_column_of_over_ninety_cards():
    position = ending(1, Rules(), 103, stock=9)
    for column in position.columns[1:]:
        position.columns[0].up[:0] = column.down + column.up
        column.down, column.up = [], []
    assert len(position.columns[0].down + position.columns[0].up) > 90
    play_both(position, at_random(1, 100))


@pytest.mark.parametrize(("stock", "alike"), [(0, True), (9, False)])
def test_columns_are_interchangeable_only_once_the_stock_is_gone(stock, alike):
    position = ending(3, Rules(), 8 + stock, stock)
    key = key_of(pack(position)[0])
    position.columns.reverse()
    assert (key_of(pack(position)[0]) == key) == alike
