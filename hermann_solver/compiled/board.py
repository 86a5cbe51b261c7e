"""The records that kernels work on, and how a plain position becomes them."""

from typing import NewType

import numpy as np

from dealkit import cards
from dealkit.jit.kernel import Record, inline, new_record
from hermann_solver.compiled.column import (
    BURIED_BITS,
    CYCLE,
    RED_ACE,
    SERIES,
    TAIL_BITS,
    UNSEEN,
    Card,
    Run,
    buried_count,
    top_run,
    without_top_run,
)
from hermann_solver.plain import position as plain
from hermann_solver.plain.position import COLUMNS, PACK, STOCK_SIZES, Column, Position, Rules

CARDS = len(PACK)
ROWS = 5
STAGES = ROWS + 1  # a stage of the game is a number of stock rows dealt
NO_CARD = -1

# All that changes in play.
BOARD = np.dtype(
    [
        ("columns", np.int64, COLUMNS),
        ("piled", np.int8),
        ("needed", np.int8),  # by the pile; the red King wherever either King will do
        ("stage", np.int8),
        ("aces", np.int8, 2),  # in the reserve: red, black
    ],
    align=True,
)

# All that does not, but for a view's counts of unseen cards.
LAYOUT = np.dtype(
    [
        ("buried", np.int16, (COLUMNS, CARDS)),  # runs, the deepest first
        ("stock", np.int8, (ROWS, COLUMNS)),
        ("unseen", np.int8, CYCLE),  # how many of each card lie where a view has UNSEEN
        ("deal_any_time", np.bool_),
        ("pile_runs", np.bool_),
        ("any_king", np.bool_),
    ],
    align=True,
)

Board = NewType("Board", Record)
Layout = NewType("Layout", Record)


def card_code(card: cards.Card) -> Card:
    steps_from_king = SERIES - 1 - cards.RANKS.index(card.rank)
    follows_red_king = card.is_red == (steps_from_king % 2 == 0)
    return steps_from_king + (0 if follows_red_king else SERIES)


CODES = {card: card_code(card) for card in PACK} | {plain.UNSEEN: UNSEEN}


def set_rules(record: Record, rules: Rules) -> None:
    record["deal_any_time"] = rules.deal == "any-time"
    record["pile_runs"] = rules.pile == "runs"
    record["any_king"] = rules.kings == "any"


def pack(position: Position) -> tuple[Board, Layout]:
    board = Board(new_record(BOARD))
    layout = Layout(new_record(LAYOUT))
    rules = position.rules
    set_rules(layout, rules)

    for index, column in enumerate(position.columns):
        if column.up:
            *buried, top = _runs(column)
            layout["buried"][index, : len(buried)] = buried
            board["columns"][index] = (top << BURIED_BITS) | len(buried)

    stage = STOCK_SIZES.index(len(position.stock))
    stock = [NO_CARD] * (stage * COLUMNS) + [CODES[card] for card in position.stock] + [NO_CARD]
    layout["stock"] = np.reshape(stock[: ROWS * COLUMNS], (ROWS, COLUMNS))
    board["stage"] = stage

    board["piled"] = len(position.pile)
    if position.pile and not (rules.kings == "any" and position.pile[-1].rank == "A"):
        board["needed"] = (CODES[position.pile[-1]] + 1) % CYCLE
    if position.has_unseen_cards:
        unseen = [CODES[card] for card in position.unseen_cards()]
        layout["unseen"] = np.bincount(unseen, minlength=CYCLE)
    for ace in position.aces:
        board["aces"][CODES[ace] // SERIES] += 1
    return board, layout


@inline
def take_run(layout: Layout, index: int, column: int) -> tuple[Run, int]:
    """The uppermost run of what is left of a column, buried or not, and the rest."""
    run = top_run(column)
    if run:
        return run, without_top_run(column)
    return int(layout["buried"][index, buried_count(column) - 1]), column - 1


def _runs(column: Column) -> list[Run]:
    """Face-down cards and Aces stand alone, since they never move with another card."""
    runs = [(1 << TAIL_BITS) | CODES[card] for card in column.down]
    previous = None
    for card in column.up:
        code = CODES[card]
        if previous == code - 1 and 0 < code % SERIES < RED_ACE:
            runs[-1] += (1 << TAIL_BITS) | 1
        else:
            runs.append((1 << TAIL_BITS) | code)
        previous = code
    return runs
