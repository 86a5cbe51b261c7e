"""The cards that a player at a real table has named: adding one, finding one, and changing some."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from dealkit.cards import Card, card_with_symbol
from dealkit.errors import InputError
from hermann_solver.plain.moves import Move, Shift
from hermann_solver.plain.position import COLUMNS, PACK, UNSEEN, Position
from hermann_solver.plain.position_file import format_position, parse_layout
from hermann_solver.plain.record import Playback, Record, Spot, heaps
from hermann_solver.plain.words import cards_moved, refusal_in_words, with_symbols

_COPIES = Counter(PACK)


class ThirdCopyError(InputError):
    def __init__(self, card: Card) -> None:
        super().__init__(f"both {card_with_symbol(card)} have been seen already")


def with_cards(start: Position, cards: Mapping[Spot, Card]) -> Position:
    """The start with these cards in it. Raises InputError if the two packs do not allow that."""
    start = start.copy()
    for spot, card in cards.items():
        spot.put(start, card)
    for card in cards.values():
        if len(spots_of(start, card)) > _COPIES[card]:
            raise ThirdCopyError(card)
    try:
        return parse_layout(format_position(start))  # which guesses the pile's suits anew
    except InputError as error:
        raise InputError(with_symbols(str(error))) from None


def spots_of(start: Position, card: Card) -> list[Spot]:
    """Where it has been named. A file names only the pile's top card: the others are guesses."""
    *others, pile = heaps(start)
    spots = [Spot(heap, depth) for heap, cards in enumerate(others) for depth in range(len(cards))]
    if pile:
        spots.append(Spot(len(others), len(pile) - 1))
    return [spot for spot in spots if spot.card(start) == card]


def last_named(record: Record) -> Spot | None:
    """The latest card of the move that is begun, or else of the layout."""
    copy = replace(record, start=record.start.copy())
    last = None
    copy.forget(record.position if record.begun else record.start)
    while unnamed := copy.unnamed():
        if unnamed.spot.card(record.start) == UNSEEN:
            break
        last = unnamed.spot
        last.put(copy.start, last.card(record.start))
    return last


def whereabouts(record: Record, spot: Spot) -> str:
    """Where the card of a spot lies now."""
    traced = Card(*spot.card(record.start))  # equal to its twin, but another object
    copy = replace(record, start=record.start.copy())
    spot.put(copy.start, traced)
    return next(place for card, place in _places(copy.position) if card is traced)


def _places(position: Position) -> Iterator[tuple[Card, str]]:
    for number, column in enumerate(position.columns, 1):
        for depth, card in enumerate(column.down + column.up, 1):
            yield card, f"card {depth} of column {number}"
    for depth, card in enumerate(position.stock):
        yield card, f"the stock's card for column {depth % COLUMNS + 1}"
    for cards, name in (position.aces, "reserve"), (position.pile, "pile"):
        for depth, card in enumerate(cards, 1):
            yield card, f"card {depth} of the {name}"


def played_from(start: Position, record: Record) -> tuple[Record, str | None]:
    """The same game from a corrected start, up to a move that fails there, and why it fails.

    Raises UnnamedCardError if it brings one more card to light, as the one under an Ace.
    """
    corrected = Record(start)
    if not record.line:
        return corrected, None
    old = Playback(record.start)
    new = Playback(start)
    for move in record.line:
        same = _renamed(move, old.position, new.position)
        if reason := refusal_in_words(new.position, same):
            return corrected, reason
        if len(corrected.moves) == len(record.moves):
            corrected.begun = same
        else:
            old.play(move)
            new.play(same)
            corrected.moves.append(same)
    return corrected, None


def _renamed(move: Move, old: Position, new: Position) -> Move:
    if not isinstance(move, Shift):
        return move
    run = new.columns[move.source].up[-cards_moved(old, move) :]
    return move._replace(card=run[0]) if run else move
