"""What follows from a game's moves alone."""

from collections.abc import Sequence
from functools import reduce

from dealkit.cards import Card
from solo_sim.plain.cards import CARDS_BY_NAME, SEATS, winning_card
from solo_sim.plain.moves import Move, next_trumps


def trumps_after(moves: Sequence[Move]) -> str | None:
    """The trumps of the highest bid so far, or None while they are still to be named."""
    return reduce(next_trumps, moves, None)


def cards_played_by(seat: int, moves: Sequence[Move]) -> list[Card]:
    """The cards that a seat has played, which follow from the moves alone."""
    trumps = trumps_after(moves) or "H"  # cards before trumps are refused later, with a reason
    cards = [CARDS_BY_NAME[move] for move in moves if move in CARDS_BY_NAME]
    leader, played = SEATS[0], []
    for start in range(0, len(cards), len(SEATS)):
        trick = cards[start : start + len(SEATS)]
        seats = [*SEATS[leader - 1 :], *SEATS[: leader - 1]]
        played += [card for card, player in zip(trick, seats, strict=False) if player == seat]
        leader = seats[trick.index(winning_card(trick, trumps))]
    return played
