"""Drawing a position in so many rows."""

from itertools import zip_longest

from dealkit.cards import Card, card_with_symbol
from hermann_solver.plain.engine import goes_on
from hermann_solver.plain.position import COLUMNS, PACK, Column, Position

CELL = 7  # the width of a column, which has room for 10♠-2♠
FACE_DOWN = "##"


def draw(position: Position, rows: int) -> list[str]:
    """Columns that are too long are folded. No game makes one that needs over seven rows."""
    pile = (
        f"{card_with_symbol(position.pile[-1])} ({len(position.pile)} of {len(PACK)})"
        if position.pile
        else "empty"
    )
    aces = " ".join(map(card_with_symbol, position.aces)) or "none"
    head = [
        f"Pile: {pile}    Aces: {aces}    Stock: {len(position.stock)}",
        "".join(f"{number:>{CELL}}" for number in range(1, COLUMNS + 1)),
        "---".rjust(CELL) * COLUMNS,
    ]
    columns = [_cells(column, rows - len(head)) for column in position.columns]
    return head + [
        "".join(cell.rjust(CELL) for cell in row).rstrip()
        for row in zip_longest(*columns, fillvalue="")
    ]


def _cells(column: Column, rows: int) -> list[str]:
    """The face-down cards fold first, and then the runs, from the longest."""
    runs = [list(map(card_with_symbol, run)) for run in _runs(column.up)]
    parts = [[FACE_DOWN] * len(column.down), *runs]
    folds = [f"{len(column.down)}x{FACE_DOWN}", *(f"{run[0]}-{run[-1]}" for run in runs)]
    for index in sorted(range(len(parts)), key=lambda index: (index > 0, -len(parts[index]))):
        if sum(map(len, parts)) > rows and len(parts[index]) > 1:
            parts[index] = [folds[index]]
    return [cell for part in parts for cell in part]


def _runs(cards: list[Card]) -> list[list[Card]]:
    runs: list[list[Card]] = []
    for card in cards:
        if runs and goes_on(card, runs[-1][-1]):
            runs[-1].append(card)
        else:
            runs.append([card])
    return runs
