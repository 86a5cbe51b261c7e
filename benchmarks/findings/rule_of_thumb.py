"""The point count that bids best against three `book` players, and what it loses to them.

A hand gets points for each trump, each matador and each plain Ace. It bids a Solo in its best suit
with enough of them; else it knocks if it can; else it asks a Question, unless it has too few points
in hearts and enough plain Aces to hope for a call.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.deals import FIRST_REPORTED_DEAL, FIRST_TUNING_DEAL
from dealkit.jit.kernel import Integers, kernel
from dealkit.stats.intervals import Estimate
from dealkit.system.threads import map_chunks, usable_cores
from solo_sim.book.entries import SLOTS, entry_of, slot_of
from solo_sim.compiled.cards import (
    ACE,
    BLACK_QUEENS,
    CLUBS,
    DIAMONDS,
    HEARTS,
    MATADORS,
    SEVENS,
    SPADES,
    SUITS,
    TRUMPS,
    arranged,
)
from solo_sim.compiled.game import Game, new_game, start
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import ASK, KNOCK, PASS, SEATS
from solo_sim.compiled.rules import PackedRules, pack_rules
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.names import parse_player
from solo_sim.players.policies import pack_policies
from solo_sim.training.contents import every_hand, list_contents
from solo_sim.training.duplicate import duplicate_pay
from solo_sim.training.evidence import PAY, Evidence
from solo_sim.training.learning import LARGEST_CHUNK
from solo_sim.training.trials import Setup, try_deals

FITTING = 4 * FIRST_TUNING_DEAL
PREFERENCE = np.array([HEARTS, CLUBS, SPADES, DIAMONDS])  # among suits with equal points
BOOK = parse_player("book", Rules(), DEFAULT_TARIFF)


class Needs(NamedTuple):
    question: int
    aces_to_pass: int
    solo: int
    solo_with_black_queens: int


class Rule(NamedTuple):
    points: tuple[int, ...]  # for a trump, a matador besides, and a plain Ace
    needs: list[Needs]  # by seat


class Hands(NamedTuple):
    """Those that the book is written for: their mirror images share their entries."""

    entries: Integers  # by hand and seat
    counts: Integers  # by hand and suit: trumps, matadors and plain Aces
    may_knock: NDArray[np.bool_]


@kernel
def _describe(
    game: Game, rules: PackedRules, hands: Integers, entries: Integers, cards: Integers
) -> None:
    start(game, rules)
    for number, hand in enumerate(hands):
        for seat in range(SEATS):
            game["public"]["to_move"] = seat
            entry, is_mirrored = entry_of(game["public"], hand)
            entries[number, seat] = -1 if is_mirrored else entry
        for suit in range(SUITS):
            cards[number, suit] = arranged(hand, suit)


def _hands() -> Hands:
    hands = every_hand()
    entries, cards = np.zeros((2, len(hands), SEATS), np.int64)
    _describe(new_game(), pack_rules(Rules()), hands, entries, cards)
    kinds = np.array([TRUMPS, MATADORS, SEVENS << ACE])
    counts = np.bitwise_count(cards[:, PREFERENCE, None] & kinds).astype(np.int64)
    kept = entries[:, 0] >= 0
    return Hands(entries[kept], counts[kept], (hands[kept] & BLACK_QUEENS) == BLACK_QUEENS)


def _bids(hands: Hands, points: Integers, needs: Needs) -> Integers:
    needed = np.where(hands.may_knock, needs.solo_with_black_queens, needs.solo)
    asks = (points[:, 0] >= needs.question) | (hands.counts[:, 0, -1] < needs.aces_to_pass)
    return np.select(
        [points.max(axis=1) >= needed, hands.may_knock, asks],
        [PREFERENCE[points.argmax(axis=1)], slot_of(KNOCK), slot_of(ASK)],
        slot_of(PASS),
    )


def _total_pay_of_every_bid(deals: range) -> NDArray[np.float32]:
    policies = pack_policies([BOOK] * SEATS)
    contents = list_contents(policies, Rules())
    setup = Setup(
        policies,
        pack_rules(Rules()),
        payments(DEFAULT_TARIFF),
        policies.books[0],
        contents.legal_slots,
    )
    evidence = Evidence(contents)
    chunks = map_chunks(
        lambda some, _: try_deals(setup, some), deals, LARGEST_CHUNK, usable_cores()
    )
    for _, trials in chunks:
        evidence.add(trials)
    return evidence.sums[..., PAY]


def _best_needs(hands: Hands, points: Integers, pay: NDArray[np.float32]) -> tuple[float, Needs]:
    """`pay` is by hand and slot. One hand stands for all that the rule cannot tell from it."""
    seen = [points.max(1), points.argmax(1), points[:, 0], hands.counts[:, 0, -1], hands.may_knock]
    _, first, kind = np.unique(np.ravel_multi_index(seen, [64] * 5), True, True)
    kinds = Hands(hands.entries[first], hands.counts[first], hands.may_knock[first])
    totals = np.zeros((len(first), SLOTS))
    np.add.at(totals, kind, pay)

    def value(needs: Needs) -> float:
        return float(totals[np.arange(len(first)), _bids(kinds, points[first], needs)].sum())

    strong = int(np.quantile(points.max(axis=1), 0.9))
    needs, counts = Needs(strong, 0, strong, strong), range(2 * strong)
    for _ in range(2):
        needs = max((Needs(*pair, *needs[2:]) for pair in product(counts, range(SUITS))), key=value)
        needs = max((needs._replace(solo=count) for count in counts), key=value)
        needs = max((needs._replace(solo_with_black_queens=count) for count in counts), key=value)
    return value(needs), needs


def fit(deals: int) -> Rule:
    hands, pay = _hands(), _total_pay_of_every_bid(range(FITTING, FITTING + deals))
    fits = {}
    for points in product((1, 2, 3), (1, 2), (1, 2, 3)):
        counted = hands.counts @ points
        by_seat = [_best_needs(hands, counted, pay[entries]) for entries in hands.entries.T]
        fits[sum(value for value, _ in by_seat)] = Rule(points, [needs for _, needs in by_seat])
    return fits[max(fits)]


def pay_against_the_book(rule: Rule, deals: int) -> Estimate:
    """It calls and names trumps as the book does, so that only its bids count."""
    assert BOOK.book
    hands, slots = _hands(), np.frombuffer(BOOK.book.slots, np.int8).copy()
    for seat, needs in enumerate(rule.needs):
        slots[hands.entries[:, seat]] = _bids(hands, hands.counts @ rule.points, needs)
    player = BOOK._replace(book=BOOK.book._replace(slots=slots.tobytes()))
    return duplicate_pay(player, BOOK, range(FIRST_REPORTED_DEAL, FIRST_REPORTED_DEAL + deals))
