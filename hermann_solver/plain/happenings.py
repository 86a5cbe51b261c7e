"""What has happened by itself after a move, read from the positions before and after it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from dealkit.cards import Card
from hermann_solver.plain.moves import Move, Shift
from hermann_solver.plain.position import COLUMNS, Position


class Happening(NamedTuple):
    kind: Literal["turned", "set aside", "started the pile", "piled"]
    card: Card
    column: int | None  # None for an Ace from the reserve


def happenings(before: Position, move: Move, after: Position) -> Iterator[Happening]:
    """In the order of the rules."""
    for index, cards in _uncovered(before, move).items():
        column, face_down = after.columns[index], len(before.columns[index].down)
        left = len(column.down) + len(column.up)
        for depth in reversed(range(max(left - 1, 0), len(cards))):
            card = cards[depth]
            if depth < face_down:
                yield Happening("turned", card, index)
            if depth >= left:
                yield Happening(
                    "set aside" if card.rank == "A" else "started the pile", card, index
                )
    if len(after.pile) > len(before.pile) and after.pile[-1].rank == "A":
        yield Happening("piled", after.pile[-1], None)


def cards_moved(before: Position, move: Shift) -> int:
    return before.columns[move.source].up[::-1].index(move.card) + 1


def _uncovered(before: Position, move: Move) -> dict[int, list[Card]]:
    """The columns in which something may happen, as the move alone leaves them."""
    columns = [column.down + column.up for column in before.columns]
    if isinstance(move, Shift):
        return {move.source: columns[move.source][: -cards_moved(before, move)]}
    return {index: [*columns[index], card] for index, card in enumerate(before.stock[:COLUMNS])}
