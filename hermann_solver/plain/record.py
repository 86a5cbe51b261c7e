"""A game so far: how the cards lay at its start, and the moves."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from dealkit.cards import Card
from dealkit.errors import InputError
from hermann_solver.plain import engine
from hermann_solver.plain.moves import DEAL, Move
from hermann_solver.plain.position import COLUMNS, STOCK_SIZES, UNSEEN, Column, Position, Rules

STOCK = COLUMNS  # among the `heaps`


def heaps(position: Position) -> list[list[Card]]:
    """Every list of cards. Those that are hidden come first."""
    down, up = zip(*((column.down, column.up) for column in position.columns), strict=True)
    return [*down, position.stock, *up, position.aces, position.pile]


class Spot(NamedTuple):
    """A place in the `heaps` of a game's start."""

    heap: int
    depth: int

    def card(self, start: Position) -> Card:
        return heaps(start)[self.heap][self.depth]

    def put(self, start: Position, card: Card) -> None:
        heaps(start)[self.heap][self.depth] = card


class UnnamedCardError(InputError):
    """A card has come to light that the record does not have."""

    def __init__(self, spot: Spot, column: int) -> None:
        self.spot = spot
        verb = "dealt to" if spot.heap == STOCK else "turned up in"
        self.how = f"{verb} column {column + 1}"
        super().__init__(f"the card {self.how} is not named")


class Playback:
    """Plays a game over from its start.

    It allows any deal from the stock. With real cards, a correction may show that a move was
    owed before one, but the cards have been dealt all the same.
    """

    def __init__(self, start: Position) -> None:
        self._stock_size = len(start.stock)
        self.position = start.copy()
        self.position.rules = start.rules._replace(deal="any-time")
        self._played = 0
        try:
            engine.settle(self.position)
        except engine.UnseenCardError as error:
            raise UnnamedCardError(Spot(error.column, error.place), error.column) from None

    def play(self, move: Move) -> None:
        self._played += 1
        row = self.position.stock[:COLUMNS]
        if move is DEAL and UNSEEN in row:
            dealt = self._stock_size - len(self.position.stock)
            column = row.index(UNSEEN)
            raise UnnamedCardError(Spot(STOCK, dealt + column), column)
        try:
            engine.play_numbered(self.position, move, self._played)
        except engine.UnseenCardError as error:
            raise UnnamedCardError(Spot(error.column, error.place), error.column) from None


@dataclass
class Record:
    """With real cards, `start` has those that have been named, and the others are unseen."""

    start: Position
    moves: list[Move] = field(default_factory=list)
    deal: int | None = None  # the number that gives `start`
    begun: Move | None = None  # the move after these, while it waits for a card to be named
    is_resigned: bool = False

    @classmethod
    def of_deal(cls, deal: int, rules: Rules) -> Self:
        return cls(engine.lay_out(deal, rules), deal=deal)

    @classmethod
    def of_unseen_cards(cls, rules: Rules) -> Self:
        columns = [Column([UNSEEN] * size) for size in range(1, COLUMNS + 1)]
        return cls(Position(rules, columns, [UNSEEN] * STOCK_SIZES[0]))

    @property
    def position(self) -> Position:
        """Until the layout is named, this is the start with every card face down."""
        if not self.moves:
            with suppress(UnnamedCardError):
                return self.position_after(0)
            return self.start.copy()
        return self.position_after(len(self.moves))

    @property
    def line(self) -> list[Move]:
        return [*self.moves, self.begun] if self.begun else self.moves

    @property
    def is_from_the_layout(self) -> bool:
        return self.deal is not None or not any(column.up for column in self.start.columns)

    def position_after(self, count: int) -> Position:
        playback = Playback(self.start)
        for move in self.line[:count]:
            playback.play(move)
        playback.position.rules = self.start.rules
        return playback.position

    def unnamed(self) -> UnnamedCardError | None:
        """The next card that must be named for the game to go on."""
        try:
            self.position_after(len(self.line))
        except UnnamedCardError as error:
            return error
        return None

    def forget(self, position: Position) -> None:
        """Make the cards unseen that are hidden in this position of the game."""
        sizes = [len(column.down) for column in position.columns]
        for column, size in zip(self.start.columns, sizes, strict=True):
            column.down[:size] = [UNSEEN] * size
        dealt = len(self.start.stock) - len(position.stock)
        self.start.stock[dealt:] = [UNSEEN] * len(position.stock)
        self.deal = None
