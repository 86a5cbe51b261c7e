"""Laying out a numbered deal without leaving compiled code."""

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import kernel
from dealkit.jit.splitmix import shuffle
from hermann_solver.compiled.board import CARDS, CODES, NO_CARD, ROWS, Board, Layout
from hermann_solver.compiled.column import RED_KING, make_run
from hermann_solver.compiled.moves import settled
from hermann_solver.plain.position import COLUMNS, PACK

_PACK = tuple(CODES[card] for card in PACK)


@kernel
def lay_out_deal(board: Board, layout: Layout, deal: int, cards: Integers) -> None:
    """The rules in `layout` stay as they are. `cards` is room for the two packs."""
    for place in range(CARDS):
        cards[place] = _PACK[place]
    shuffle(cards[:CARDS], deal)
    board["piled"] = board["stage"] = board["aces"][0] = board["aces"][1] = 0
    board["needed"], place = RED_KING, 0
    for index in range(COLUMNS):
        for depth in range(index + 1):
            layout["buried"][index, depth] = make_run(cards[place], 1)
            place += 1
        board["columns"][index] = settled(board, layout, index, index + 1)
    for row in range(ROWS):
        for index in range(COLUMNS):
            layout["stock"][row, index] = cards[place] if place < CARDS else NO_CARD
            place += 1
