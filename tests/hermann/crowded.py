"""Crowded positions, with many copies of a few cards, and how far real moves get in them.

They have too few cards to be won. So each is refuted, and its refutation says what no line reaches.
"""

import random
from functools import cache

import numpy as np

from dealkit.jit.kernel import kernel, new_record
from hermann_solver.compiled.board import BOARD, CARDS, LAYOUT, NO_CARD, ROWS, set_rules
from hermann_solver.compiled.column import BURIED_MASK, CYCLE, SERIES, make_run
from hermann_solver.compiled.moves import pile_waiting_ace, settled
from hermann_solver.plain.position import COLUMNS, EVERY_RULES
from hermann_solver.proof.refutations import UNPILED
from tests.hermann.small_positions import every_bit, every_move, search

ROOM = 6000
COPIES = 4


@kernel
def _turn_up(board, layout):
    for index in range(COLUMNS):
        board["columns"][index] = settled(board, layout, index, board["columns"][index])
    pile_waiting_ace(board, layout)


def crowded(seed):
    rng = random.Random(seed)
    board, layout = new_record(BOARD), new_record(LAYOUT)
    set_rules(layout, EVERY_RULES[seed % 8])
    first = rng.randrange(CYCLE)
    few = [(first + step) % CYCLE for step in range(rng.randint(3, 7))]
    # No two of these fit each other, which keeps the searches small.
    others = [card for card in range(rng.randrange(2), CYCLE, 2) if card not in few]
    left = dict.fromkeys(range(CYCLE), COPIES)
    share = rng.uniform(0.2, 0.6)
    if rng.random() < 0.9:
        board["needed"] = rng.choice([*few, (first - 1) % CYCLE, rng.randrange(CYCLE)])
        board["piled"] = SERIES + board["needed"] % SERIES
        if layout["any_king"] and board["needed"] == SERIES:
            board["needed"] = 0

    def draw():
        for cards in few if rng.random() < share else others, others, range(CYCLE):
            if spare := [card for card in cards if left[card]]:
                left[card := rng.choice(spare)] -= 1
                return card
        raise AssertionError

    def draw_run():
        head = tail = draw()
        may_grow = head in few and (board["piled"] or head % SERIES)
        while may_grow and tail % SERIES < SERIES - 2 and left[tail + 1] and rng.random() < 0.4:
            tail += 1
            left[tail] -= 1
        return make_run(tail, tail - head + 1)

    board["stage"] = rng.choice([ROWS - 2, ROWS - 1, ROWS - 1, ROWS - 1, ROWS])
    heights = [rng.randint(2, 5) for _ in range(COLUMNS)]
    for index in rng.sample(range(COLUMNS), rng.choice([0, 0, 1, 2, 3])):
        heights[index] = 1
    layout["stock"] = NO_CARD
    runs = [(index, at) for index, height in enumerate(heights) for at in range(height)]
    stock = list(range(board["stage"] * COLUMNS, ROWS * COLUMNS - 1))
    for place in rng.sample(runs + stock, len(runs + stock)):
        if isinstance(place, tuple):
            layout["buried"][place] = draw_run()
        else:
            layout["stock"][divmod(place, COLUMNS)] = draw()
    board["columns"] = heights
    _turn_up(board, layout)
    return board, layout


@cache
def reach(seed):
    """By a search without any reduction: each column's fewest buried runs, and the largest pile."""
    _, boards = search(*crowded(seed), every_move, every_bit, ROOM, None)
    return (boards["columns"] & BURIED_MASK).min(axis=0), boards["piled"].max()


def oversteps(seed, unread):
    """Whether some line gets further than a refutation says that any can."""
    buried, piled = reach(seed)
    board, _ = crowded(seed)
    is_pile_larger = board["stage"] == ROWS and piled > CARDS - unread[UNPILED]
    return bool(np.any(buried < unread[:COLUMNS]) or is_pile_larger)
