"""Guessing the unseen cards."""

import numpy as np

from dealkit.jit.kernel import Integers, Record, inline, kernel
from dealkit.jit.splitmix import mix, shuffle
from hermann_solver.compiled.board import CARDS, LAYOUT, ROWS, Board, Layout
from hermann_solver.compiled.column import CYCLE, UNSEEN, buried_count, make_run
from hermann_solver.plain.position import COLUMNS
from hermann_solver.players.view import is_hidden

# A layout that fits a view, and the view of it as play goes on. Both begin as copies of the view.
SAMPLE = np.dtype(
    [("layout", LAYOUT), ("seen", LAYOUT), ("cards", np.int8, CARDS), ("order", np.int8, CARDS)],
    align=True,
)


@kernel
def draw_sample(
    sample: Record, board: Board, seen: Layout, number: int, count: int, random_state: np.uint64
) -> None:
    """Make `sample` one of `count` that share a random state.

    Each is a fair shuffle. Together they spread each column's next card evenly over all kinds.
    """
    unseen = _list_unseen(seen, sample["order"])
    cards, turn = sample["cards"][:unseen], number * unseen // count
    for place in range(unseen):
        cards[place] = sample["order"][(place + turn) % unseen]
    shuffle(cards, int(np.int64(mix(random_state))))
    deeper = 0
    for index in range(COLUMNS):
        deeper += buried_count(board["columns"][index]) > 0 and is_hidden(seen, index, 0)
    shuffle(cards[deeper:], int(np.int64(mix(mix(random_state) + np.uint64(number)))))

    layout, uppermost = sample["layout"], 0
    for index in range(COLUMNS):
        is_uppermost = True
        for place in range(buried_count(board["columns"][index]) - 1, -1, -1):
            if is_hidden(seen, index, place):
                layout["buried"][index, place] = make_run(
                    cards[uppermost if is_uppermost else deeper], 1
                )
                uppermost, deeper = uppermost + is_uppermost, deeper + (not is_uppermost)
                is_uppermost = False
        for row in range(board["stage"], ROWS):
            if seen["stock"][row, index] == UNSEEN:
                layout["stock"][row, index] = cards[deeper]
                deeper += 1


@inline
def _list_unseen(seen: Layout, cards: Integers) -> int:
    count = 0
    for card in range(CYCLE):
        for _ in range(seen["unseen"][card]):
            cards[count] = card
            count += 1
    return count
