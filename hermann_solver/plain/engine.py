"""The rule book."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from dealkit.cards import RANKS, Card
from dealkit.deals import shuffled
from dealkit.errors import IllegalMoveError, InputError
from hermann_solver.plain.moves import DEAL, PILE, Move, Shift
from hermann_solver.plain.position import COLUMNS, PACK, UNSEEN, Column, Position, Rules

_RANK_BELOW = {higher: lower for lower, higher in pairwise(RANKS)}
_TAKES = {
    below: {c for c in PACK if c.rank == _RANK_BELOW.get(below.rank) and c.is_red != below.is_red}
    for below in PACK
}


class UnseenCardError(InputError):
    def __init__(self, column: int, place: int) -> None:
        super().__init__(f"the last card of column {column + 1} is turned up: which is it?")
        self.column = column
        self.place = place


def lay_out(deal: int, rules: Rules) -> Position:
    cards = shuffled(PACK, deal)
    columns = []
    for size in range(1, COLUMNS + 1):
        columns.append(Column(down=cards[:size]))
        del cards[:size]
    position = Position(rules, columns, stock=cards)
    settle(position)
    return position


def goes_on(card: Card, below: Card) -> bool:
    return card in _TAKES[below]


def pile_takes(position: Position, card: Card) -> bool:
    if not position.pile:
        return card.rank == "K"
    top = position.pile[-1]
    if top.rank == "A":
        return card.rank == "K" and (position.rules.kings == "any" or card.is_red != top.is_red)
    return goes_on(card, top)


def whole_run(column: Column) -> list[Card]:
    start = len(column.up) - 1
    while start > 0 and goes_on(column.up[start], column.up[start - 1]):
        start -= 1
    return column.up[start:]


def settle(position: Position, changed: Iterable[int] = range(COLUMNS)) -> None:
    """Do all that happens by itself, now that these columns have a new last card."""
    for index in changed:
        column = position.columns[index]
        while column.up or column.down:
            if not column.up:
                if column.down[-1] == UNSEEN:
                    raise UnseenCardError(index, len(column.down) - 1)
                column.up.append(column.down.pop())
            rank = column.up[-1].rank
            if rank == "A":
                position.aces.append(column.up.pop())
            elif rank == "K" and not position.pile:
                position.pile.append(column.up.pop())
            else:
                break
    if position.pile and position.pile[-1].rank == "2":
        for ace in position.aces:
            if pile_takes(position, ace):
                position.aces.remove(ace)
                position.pile.append(ace)
                break


def owed_moves(position: Position) -> Iterator[Shift]:
    """The moves that keep a player from being stuck."""
    for source, column in enumerate(position.columns):
        run = whole_run(column)
        may_be_piled = run if position.rules.pile == "runs" else run[-1:]
        for card in may_be_piled:
            if pile_takes(position, card):
                yield Shift(card, source, PILE)
        for target, other in enumerate(position.columns):
            if run and other.up and goes_on(run[0], other.up[-1]):
                yield Shift(run[0], source, target)


def refusal(position: Position, move: Move) -> str | None:
    """Why the move is illegal, or None if it is legal."""
    if isinstance(move, Shift):
        return _shift_refusal(position, move)
    if not position.stock:
        return "the stock is empty"
    if position.rules.deal == "stuck":
        owed = next(owed_moves(position), None)
        if owed:
            return f"you may deal only when stuck, and {owed} can be played"
    return None


def _shift_refusal(position: Position, move: Shift) -> str | None:
    card, source, target = move
    run = whole_run(position.columns[source])
    if card not in run:
        if card in position.columns[source].up:
            return f"the cards on {card} do not form a run with it"
        return f"there is no face-up {card} in column {source + 1}"
    if target == source:
        return f"{card} is already in column {source + 1}"
    if target == PILE:
        if position.rules.pile == "cards" and card != run[-1]:
            return f"{card} is covered, and cards go onto the pile one at a time"
        if not pile_takes(position, card):
            pile = f"ends in {position.pile[-1]}" if position.pile else "starts with a King"
            return f"{card} does not fit the pile, which {pile}"
        return None
    cards = position.columns[target].up
    if cards and not goes_on(card, cards[-1]):
        return f"{card} does not go on {cards[-1]}"
    return None


def legal_moves(position: Position) -> list[Move]:
    shifts = [
        Shift(card, source, target)
        for source, column in enumerate(position.columns)
        for card in whole_run(column)
        for target in _places_for(position, card)
    ]
    moves: list[Move] = [*shifts, DEAL]
    return [move for move in moves if refusal(position, move) is None]


def _places_for(position: Position, card: Card) -> Iterator[int]:
    """Those that the card fits. Putting each other refusal into words would take far longer."""
    for target, column in enumerate(position.columns):
        if not column.up or goes_on(card, column.up[-1]):
            yield target
    if pile_takes(position, card):
        yield PILE


def play(position: Position, move: Move) -> None:
    if reason := refusal(position, move):
        raise IllegalMoveError(reason)
    if isinstance(move, Shift):
        cards = position.columns[move.source].up
        start = len(cards) - 1 - cards[::-1].index(move.card)
        target = position.pile if move.target == PILE else position.columns[move.target].up
        target.extend(cards[start:])
        del cards[start:]
        settle(position, [move.source])
    else:
        for column, card in zip(position.columns, position.stock, strict=False):
            column.up.append(card)
        del position.stock[:COLUMNS]
        settle(position)


def replay(start: Position, line: Iterable[Move]) -> Position:
    """The position at the end of a line of play."""
    position = start.copy()
    for number, move in enumerate(line, 1):
        play_numbered(position, move, number)
    return position


def play_numbered(position: Position, move: Move, number: int) -> None:
    """Play a move of a line. A refusal says which move it is."""
    try:
        play(position, move)
    except IllegalMoveError as error:
        raise IllegalMoveError(f"move {number}, {move}, is illegal: {error}") from None
