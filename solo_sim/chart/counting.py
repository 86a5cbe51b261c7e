"""How a chart is followed: count the hand in each suit, and take the first line that fits."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.cards import SUITS
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from solo_sim.compiled.cards import BLACK_QUEENS
from solo_sim.compiled.notation import dealt_cards
from solo_sim.compiled.public_state import ASK, BID_SOLO, KNOCK, PASS
from solo_sim.plain.cards import PACK, TRUMP, matadors, suit_of

# Among suits that count the same. Mirror images are left out, so clubs have the higher cards.
PREFERENCE = "HCSD"

Flags = NDArray[np.bool_]

_SOLOS = np.array([BID_SOLO + SUITS.index(suit) for suit in PREFERENCE])
_CARDS_THAT_COUNT = np.array(
    [
        [
            dealt_cards(card for card in PACK if suit_of(card, suit) == TRUMP),
            dealt_cards(matadors(suit)),
            dealt_cards(card for card in PACK if card.rank == "A" and card.suit != suit),
        ]
        for suit in PREFERENCE
    ]
)


class Points(NamedTuple):
    trump: int
    matador: int  # besides its points as a trump
    ace: int  # a plain one


class Needs(NamedTuple):
    """The figures in one column of a chart."""

    question: int
    aces_to_pass: int
    solo: int
    solo_with_black_queens: int


class Line(IntEnum):
    SOLO_WITH_BLACK_QUEENS = 1
    KNOCK = 2
    SOLO = 3
    QUESTION = 4
    PASS = 5
    SHUT_OUT = 6


class Counted(NamedTuple):
    """All that a chart asks about a hand, for many hands."""

    best: Integers  # the count of the best suit in which a Solo may be bid
    best_solo: Integers  # that bid
    hearts: Integers
    plain_aces: Integers  # with hearts as trumps
    has_black_queens: Flags
    may_knock: Flags
    cheapest: Integers  # to shut others out: a Question, else a Solo not in hearts, else a pass


def holdings(hands: Integers, suits: str = PREFERENCE) -> Integers:
    """By hand, and by suit: trumps, matadors and plain Aces."""
    cards = _CARDS_THAT_COUNT[list(map(PREFERENCE.index, suits))]
    return np.asarray(np.bitwise_count(hands[:, None, None] & cards), np.int64)


def count(rows: Records, points: Points) -> Counted:
    held = holdings(rows["hand"])
    legal = rows["legal"]
    counts = held @ np.array(points)
    open_counts = np.where((legal[:, None] >> _SOLOS) & 1, counts, -1)
    cheap_solos = np.where((legal >> BID_SOLO) & 1, _SOLOS[1 + counts[:, 1:].argmax(axis=1)], PASS)
    return Counted(
        best=open_counts.max(axis=1),
        best_solo=_SOLOS[open_counts.argmax(axis=1)],
        hearts=counts[:, 0],
        plain_aces=held[:, 0, -1],
        has_black_queens=(rows["hand"] & BLACK_QUEENS) == BLACK_QUEENS,
        may_knock=(legal >> KNOCK) & 1 == 1,
        cheapest=np.where((legal >> ASK) & 1, ASK, cheap_solos),
    )


def first_line(hands: Counted, needs: Needs | NDArray[Any]) -> Integers:
    """The line that each hand takes. Columns of needs give a row of lines for each."""
    question, aces_to_pass, solo, solo_with_black_queens = needs
    fits = [
        hands.has_black_queens & (hands.best >= solo_with_black_queens),
        hands.may_knock,
        ~hands.has_black_queens & (hands.best >= solo),
        (hands.cheapest == ASK) & (hands.hearts >= question),
        (hands.cheapest == PASS) | (hands.plain_aces >= aces_to_pass),
    ]
    return np.select(fits, list(Line)[:-1], Line.SHUT_OUT)


def bids(hands: Counted, lines: Integers) -> Integers:
    solo = hands.best_solo
    return np.asarray(np.choose(lines - 1, [solo, KNOCK, solo, ASK, PASS, hands.cheapest]))
