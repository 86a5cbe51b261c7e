"""Positions that are small enough for a search without any reduction, and that search."""

import heapq
import random
from functools import cache

import numba
import numpy as np

from hermann_solver.compiled.board import BOARD, CARDS, pack
from hermann_solver.compiled.moves import MOST_MOVES, legal_moves, play
from hermann_solver.plain.position import EVERY_RULES
from tests.hermann.positions import ending

WON, LOST, TOO_LARGE = range(3)
ROOM = 4000


@numba.njit
def every_move(board, layout, steps, _trial):
    return legal_moves(board, layout, steps)


@numba.njit
def every_bit(board, _layout, _trial):
    c = board["columns"]
    status = board["piled"] << 16 | board["needed"] << 8 | board["stage"]
    return status, c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], c[9]


@numba.njit
def search(start, layout, steps_of, key, room, trial):
    """The verdict and the positions seen. It tries the fewest runs first, to stumble on wins."""
    boards, steps = np.empty(room + 1, BOARD), np.empty(MOST_MOVES, np.int16)
    boards[0] = start
    seen, waiting = {key(start, layout, trial)}, [(0, 0)]
    while waiting:
        parent = -heapq.heappop(waiting)[1]
        for step in steps[: steps_of(boards[parent], layout, steps, trial)]:
            count = len(seen)
            boards[count] = boards[parent]
            child = boards[count]
            play(child, layout, step)
            if child["piled"] == CARDS:
                return WON, boards[:count]
            seen.add(key(child, layout, trial))
            if len(seen) > count:
                if count == room:
                    return TOO_LARGE, boards
                mess = -2 * child["piled"] - 20 * child["stage"]
                for column in child["columns"]:
                    mess += 2 * (column & 127) + (column > 0) + 2 * (column >> 16 > 0)
                heapq.heappush(waiting, (mess, -count))
    return LOST, boards[: len(seen)]


@cache
def settled_positions():
    """Cramped endings, often won by a hair, with their verdicts from the unpruned search."""
    rng, settled = random.Random(0), []
    for seed in range(11_000):
        rules, stock = EVERY_RULES[seed % 8], 9 if seed // 8 % 3 else 0
        position = ending(seed, rules, rng.randint(34, 56) + 2 * stock, stock)
        board, layout = pack(position)
        verdict, _ = search(board, layout, every_move, every_bit, ROOM, None)
        if verdict != TOO_LARGE:
            settled.append((board, layout, verdict))
    return settled
