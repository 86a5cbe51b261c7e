"""Generating and making moves.

A move is 12 bits. Its target is a column, `PILE` or `STOCK`.

    11     8 7      4 3      0
    | cards  | target | source |
"""

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import inline, kernel
from hermann_solver.compiled.board import NO_CARD, ROWS, Board, Layout
from hermann_solver.compiled.column import (
    BLACK_ACE,
    CYCLE,
    KINGS,
    RED_KING,
    SERIES,
    Card,
    CardSet,
    Column,
    buried_count,
    cards_of,
    head_of,
    is_ace,
    is_king,
    length_of,
    make_run,
    tail_of,
    top_run,
    with_cards,
    with_run,
    without_cards,
)
from hermann_solver.plain.position import COLUMNS

PackedMove = int

PILE, STOCK = COLUMNS, COLUMNS + 1
DEAL = STOCK << 4
MOST_MOVES = 384  # five runs of twelve cards beside five empty columns make 300, and some more


@inline
def make_move(source: int, target: int, count: int) -> PackedMove:
    return (count << 8) | (target << 4) | source


@inline
def source_of(move: PackedMove) -> int:
    return move & 15


@inline
def target_of(move: PackedMove) -> int:
    return (move >> 4) & 15


@inline
def count_of(move: PackedMove) -> int:
    return (move >> 8) & 15


@inline
def wanted_cards(board: Board, layout: Layout) -> CardSet:
    """The cards that the pile takes."""
    needed: Card = board["needed"]
    if needed == RED_KING and (layout["any_king"] or board["piled"] == 0):
        return KINGS
    return 1 << needed


@kernel
def legal_moves(board: Board, layout: Layout, moves: Integers) -> int:
    """Write every legal move into `moves`, and return how many there are."""
    columns = board["columns"]
    empty = placeable = 0
    for index in range(COLUMNS):
        if columns[index]:
            placeable |= 2 << tail_of(top_run(columns[index]))
        else:
            empty |= 1 << index
    wanted = wanted_cards(board, layout)

    found, stuck = 0, True
    for source in range(COLUMNS):
        run = top_run(columns[source])
        if not run:
            continue
        tail = tail_of(run)
        offered = cards_of(run) if layout["pile_runs"] else 1 << tail
        if offered & wanted:
            moves[found] = make_move(source, PILE, tail - lowest_bit(offered & wanted) + 1)
            found, stuck = found + 1, False
        if (placeable >> head_of(run)) & 1:
            stuck = False
        movable = cards_of(run) if empty else cards_of(run) & placeable
        while movable:
            card = lowest_bit(movable)
            movable &= movable - 1
            targets = empty | (_columns_taking(board, card) if (placeable >> card) & 1 else 0)
            while targets:
                moves[found] = make_move(source, lowest_bit(targets), tail - card + 1)
                found += 1
                targets &= targets - 1

    if board["stage"] < ROWS and (stuck or layout["deal_any_time"]):
        moves[found] = DEAL
        found += 1
    return found


@inline
def _columns_taking(board: Board, card: Card) -> int:
    taking = 0
    for index in range(COLUMNS):
        column = board["columns"][index]
        taking |= ((column != 0) & (tail_of(top_run(column)) + 1 == card)) << index
    return taking


@kernel
def play(board: Board, layout: Layout, move: PackedMove) -> None:
    """Make a legal move, and all that follows by itself."""
    columns = board["columns"]
    if move == DEAL:
        for index in range(COLUMNS):
            card = layout["stock"][board["stage"], index]
            if card != NO_CARD:
                dealt = with_cards(columns[index], make_run(card, 1))
                columns[index] = settled(board, layout, index, dealt)
        board["stage"] += 1
    else:
        source, target, count = source_of(move), target_of(move), count_of(move)
        run = make_run(tail_of(top_run(columns[source])), count)
        if target == PILE:
            pile_up(board, layout, run)
        else:
            columns[target] = with_cards(columns[target], run)
        columns[source] = settled(board, layout, source, without_cards(columns[source], count))

    pile_waiting_ace(board, layout)


@inline
def pile_waiting_ace(board: Board, layout: Layout) -> None:
    """If the pile needs an Ace and the reserve has it, it goes on."""
    needed = board["needed"]
    if is_ace(needed) and board["aces"][needed // SERIES]:
        board["aces"][needed // SERIES] -= 1
        pile_up(board, layout, make_run(needed, 1))


@inline
def pile_up(board: Board, layout: Layout, run: int) -> None:
    board["piled"] += length_of(run)
    either_king = layout["any_king"] and is_ace(tail_of(run))
    board["needed"] = RED_KING if either_king else (tail_of(run) + 1) % CYCLE


@inline
def settled(board: Board, layout: Layout, index: int, column: Column) -> Column:
    """The column once its last card is up, and is neither an Ace nor the pile's first King."""
    while column:
        if not top_run(column):
            column = with_run(column - 1, layout["buried"][index, buried_count(column) - 1])
        card = tail_of(top_run(column))
        if is_ace(card):
            board["aces"][int(card == BLACK_ACE)] += 1
        elif board["piled"] == 0 and is_king(card):
            pile_up(board, layout, make_run(card, 1))
        else:
            break
        column = without_cards(column, 1)
    return column


@inline
def uncovers_a_wanted_card(board: Board, layout: Layout, move: PackedMove) -> bool:
    """Whether a move of part of a run uncovers a card that the pile takes."""
    uncovered = tail_of(top_run(board["columns"][source_of(move)])) - count_of(move)
    return (wanted_cards(board, layout) & (1 << uncovered)) != 0
