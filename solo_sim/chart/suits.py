"""The chart's rules after the bidding: which Ace to call, and which trumps to name."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from dealkit.cards import SUITS
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from solo_sim.book.file import Book
from solo_sim.chart.counting import Points, holdings
from solo_sim.chart.listing import list_hands
from solo_sim.compiled.notation import dealt_cards
from solo_sim.compiled.public_state import BIDDING, CALL_ACE, CALL_KING, NAME_TRUMPS, NAMING
from solo_sim.plain.cards import BASTA, PACK, SPADILLE
from solo_sim.plain.settlement import GAMES
from solo_sim.players.book_learning.contents import every_hand, situations

LONGEST = 3  # longer suits count as this long
BLACK, DIAMONDS, HEARTS = "CS", "D", "H"
TRUMPS = "trumps"  # beside the games, as a kind of choice

_PLAIN_CARDS = np.array(
    [dealt_cards(c for c in PACK if c.suit == s and c not in (SPADILLE, BASTA)) for s in SUITS]
)


class CallRule(NamedTuple):
    lengths: tuple[int, ...]  # of the called suit in the caller's hand, the best first
    ties: tuple[str, ...]  # among suits of one length, the best first


class TrumpsRule(NamedTuple):
    for_hearts: int  # is added to their count
    ties: tuple[str, ...]


Rule = CallRule | TrumpsRule

_TIES = list(permutations((BLACK, DIAMONDS, HEARTS)))


def rules_tried(choice: str) -> list[Rule]:
    if choice == TRUMPS:
        return [TrumpsRule(*rule) for rule in product((0, -1, 1, -2, 2, -3, 3), _TIES)]
    return [CallRule(*rule) for rule in product(permutations(range(LONGEST + 1)), _TIES)]


def list_choices(book: Book) -> Iterator[tuple[str, Records]]:
    """Each situation's kind of choice, which is the game or TRUMPS, and its hands, as in a listing.

    Mirror images are left out, so of two black suits clubs have the higher cards.
    """
    hands = every_hand()
    for public, held, not_held in situations(book.rules):
        if public["phase"] != BIDDING:
            rows = list_hands(book, public, hands[(hands & (held | not_held)) == held])
            choice = TRUMPS if public["phase"] == NAMING else GAMES[public["game"]]
            yield choice, rows[~rows["is_mirrored"] & (rows["legal"] != 0)]


def measures(choice: str, rows: Records, points: Points) -> Integers:
    """By hand and suit: the count as trumps, or the length to call, or -1 if it is not allowed."""
    if choice == TRUMPS:
        measure = holdings(rows["hand"], SUITS) @ np.array(points)
    else:
        lengths = np.bitwise_count(rows["hand"][:, None] & _PLAIN_CARDS)
        measure = np.minimum(lengths, LONGEST).astype(int)
    in_a_suit = sum(1 << first for first in (CALL_ACE, CALL_KING, NAME_TRUMPS))
    return np.where(rows["legal"][:, None] & (in_a_suit << np.arange(len(SUITS))), measure, -1)


def chosen_suits(rule: Rule, measure: Integers) -> Integers:
    if isinstance(rule, CallRule):
        merit = -np.argsort(rule.lengths)[measure]
    else:
        merit = measure + rule.for_hearts * np.array([suit == HEARTS for suit in SUITS])
    ties = np.array(["".join(rule.ties).index(suit) for suit in SUITS])
    return np.asarray(np.where(measure < 0, -1000, len(SUITS) * merit - ties).argmax(axis=1))
