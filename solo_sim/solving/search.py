"""The open-hand search: alpha-beta with a null window.

Each search answers one question, whether the side on lead can take so many tricks, with yes or no.
"""

from typing import NamedTuple, NewType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.splitmix import GOLDEN
from solo_sim.compiled.cards import PLAIN, TRUMPS, Card, CardSet, beaters, has
from solo_sim.compiled.public_state import ALL_SEATS, SEATS, Seat, SeatSet
from solo_sim.solving.position import (
    HAND_BITS,
    ONE_HAND,
    HandsByPlace,
    Position,
    TrickSoFar,
    after_trick,
    all_cards,
    cards_of,
    distinct,
    hand_at,
    highest_of_each,
    mask_if_in,
    opened_with,
    plain_suits_of,
    seen_from,
    side_of,
    with_card,
)
from solo_sim.solving.sure_tricks import trump_tricks, verdict_at_sight
from solo_sim.solving.winning_ranks import (
    UNDECIDED,
    YES,
    RankedVerdict,
    failing_alike,
    with_whole_run,
    won_by_rank,
)

# The transposition table: the verdicts on positions at the start of a trick.
#
# Keys are whole positions, so a hit is never false. A new entry simply replaces an old one.

Transpositions = NewType("Transpositions", Records)

_BITS = 12
_ENTRY = np.dtype([(name, np.int64) for name in ("near", "far", "question", "verdict")])


def new_transpositions() -> Transpositions:
    return Transpositions(np.zeros(1 << _BITS, _ENTRY))


@inline
def recall(transpositions: Transpositions, position: Position) -> RankedVerdict:
    """UNDECIDED if the table does not have the position."""
    entry, hands = _entry_for(transpositions, position), position.hands
    has_the_hands = (entry["near"] == hands.near) & (entry["far"] == hands.far)
    verdict: RankedVerdict = entry["verdict"]
    return verdict if has_the_hands & (entry["question"] == _question(position)) else UNDECIDED


@inline
def remember(transpositions: Transpositions, position: Position, verdict: RankedVerdict) -> None:
    entry = _entry_for(transpositions, position)
    entry["near"], entry["far"] = position.hands
    entry["question"], entry["verdict"] = _question(position), verdict


@inline
def _question(position: Position) -> int:
    return (((position.needed << SEATS) | position.side) << HAND_BITS) | position.begun


@inline
def _entry_for(transpositions: Transpositions, position: Position) -> Record:
    near, far = position.hands
    mixed = ((np.uint64(near + position.needed) * GOLDEN) ^ np.uint64(far)) * GOLDEN
    entry: Record = transpositions[mixed >> np.uint64(64 - _BITS)]
    return entry


class Search(NamedTuple):
    """The working memory of one thread. It may be used for deal after deal."""

    transpositions: Transpositions


class _Turn(NamedTuple):
    """A seat's turn to play a card."""

    untried: CardSet
    likely: CardSet
    verdict: RankedVerdict  # from the cards tried so far


def new_search() -> Search:
    return Search(new_transpositions())


@kernel
def most_tricks(
    search: Search, hands: Integers, leader: Seat, side: SeatSet, begun: CardSet
) -> int:
    """The side's tricks at best play, from arranged hands of equal size.

    `begun` holds the cards that have been played to the first trick, and are still in `hands`.
    """
    # Step 1. Look at the deal from the leader's place.
    near = hands[leader] | (hands[(leader + 1) % SEATS] << HAND_BITS)
    far = hands[(leader + 2) % SEATS] | (hands[(leader + 3) % SEATS] << HAND_BITS)
    leaders_side = seen_from(side if has(side, leader) else ALL_SEATS ^ side, leader)
    left = bit_count(hands[0])

    # Step 2. Bisect between the sure tricks of the two sides, with one search for each guess.
    least, lost = trump_tricks(HandsByPlace(near, far), leaders_side)
    most = left - lost
    while least < most:
        needed = (least + most + 1) // 2
        if (
            _can_take(search, Position(HandsByPlace(near, far), leaders_side, needed, left, begun))
            & YES
        ):
            least = needed
        else:
            most = needed - 1
    return least if has(side, leader) else left - least


@kernel
def _can_take(search: Search, position: Position) -> RankedVerdict:
    """Search one trick, with a loop for each seat.

    numba can cache this recursion only because the kernel calls itself, with the same types.
    """
    # Step 3. Look the position up in the transposition table.
    verdict = recall(search.transpositions, position)
    if verdict != UNDECIDED:
        return verdict

    # Step 4. Generate moves, one of each run of equals, and try the likely ones first.
    choices, tops = _choices(position), highest_of_each(all_cards(position.hands))
    first = _Turn(hand_at(choices, 0), likely_leads(position, tops, hand_at(choices, 0)), 0)
    while first.untried:
        one = opened_with(_next_card(first))
        second = _reply(position, choices, tops, one, 1)
        while second.untried:
            two = with_card(one, 1, _next_card(second))
            third = _reply(position, choices, tops, two, 2)
            while third.untried:
                three = with_card(two, 2, _next_card(third))
                fourth = _reply(position, choices, tops, three, 3)
                while fourth.untried:
                    trick = with_card(three, 3, _next_card(fourth))

                    # Step 5. Judge what is left by its sure tricks, or else search it.
                    after = after_trick(position, trick)
                    verdict = verdict_at_sight(after)
                    if verdict == UNDECIDED:
                        verdict = _can_take(search, after)
                    verdict ^= 0 if has(position.side, trick.best_place) else YES

                    # Step 6. Back up, until a seat has a card left that may do better.
                    fourth = _learn(position, 3, fourth, trick, verdict | won_by_rank(trick))
                third = _learn(position, 2, third, three, fourth.verdict)
            second = _learn(position, 1, second, two, third.verdict)
        first = _learn(position, 0, first, one, second.verdict)

    # Step 7. Store the verdict in the transposition table.
    remember(search.transpositions, position, first.verdict)
    return first.verdict


@inline
def _choices(position: Position) -> HandsByPlace:
    """The cards that each hand has to consider."""
    choices = distinct(position.hands)
    if not position.begun:
        return choices
    near, far = position.hands
    return HandsByPlace(
        _forced(choices.near, near, position.begun), _forced(choices.far, far, position.begun)
    )


@inline
def _forced(choices: int, pair: int, begun: CardSet) -> int:
    """The choices of a pair of hands, where one that has played to the trick has no other."""
    for shift in 0, HAND_BITS:
        played = pair & (begun << shift)
        choices = (choices & ~(ONE_HAND << shift)) | played if played else choices
    return choices


@inline
def _reply(
    position: Position, choices: HandsByPlace, tops: CardSet, trick: TrickSoFar, place: int
) -> _Turn:
    hand = hand_at(choices, place)
    cards = hand & trick.led if hand & trick.led else hand
    return _Turn(cards, likely_replies(position, trick, place, tops, cards), 0)


@inline
def _next_card(turn: _Turn) -> Card:
    likely = turn.untried & turn.likely
    return lowest_bit(likely if likely else turn.untried)


@inline
def _learn(
    position: Position, place: int, turn: _Turn, trick: TrickSoFar, verdict: RankedVerdict
) -> _Turn:
    """The turn once its card has had this verdict. One that suits the seat is a cutoff."""
    if has(position.side, place) == (verdict >= YES):
        return _Turn(0, 0, verdict)
    card, hands = trick.last_card, position.hands
    untried = turn.untried & ~failing_alike(card, verdict)
    verdict = with_whole_run(verdict, card, hand_at(hands, place), all_cards(hands))
    return _Turn(untried, turn.likely, turn.verdict | verdict)


@inline
def likely_leads(position: Position, tops: CardSet, cards: CardSet) -> CardSet:
    """The cards to lead first: those of the suits in which the side can win the trick."""
    our_ruffs = their_ruffs = 0
    for place in range(1, SEATS):
        hand, is_friend = hand_at(position.hands, place), mask_if_in(position.side, place)
        ruffs = PLAIN & ~plain_suits_of(hand) if hand & TRUMPS else 0
        our_ruffs, their_ruffs = our_ruffs | (ruffs & is_friend), their_ruffs | (ruffs & ~is_friend)
    unruffed, our_tops = cards & ~their_ruffs, cards_of(position.hands, position.side) & tops
    if unruffed & our_ruffs:
        return unruffed & our_ruffs
    if cards & tops & TRUMPS and cards_of(position.hands, ~position.side) & TRUMPS:
        return cards & tops & TRUMPS
    if unruffed & tops:
        return unruffed & tops
    winning = unruffed & (plain_suits_of(our_tops) | (TRUMPS if our_tops & TRUMPS else 0))
    return winning if winning else unruffed & PLAIN


@inline
def likely_replies(
    position: Position, trick: TrickSoFar, place: int, tops: CardSet, cards: CardSet
) -> CardSet:
    """The cards to try first: sure winners, or low cards if a friend will win the trick."""
    friends, threats, help_ = side_of(position, place), 0, 0
    for later in range(place + 1, SEATS):
        hand, is_friend = hand_at(position.hands, later), mask_if_in(friends, later)
        playable = hand & trick.led if hand & trick.led else hand & TRUMPS
        threats, help_ = threats | (playable & ~is_friend), help_ | (playable & is_friend)
    safe, is_ours = -1 << (highest_bit(threats) + 1), has(friends, trick.best_place)
    winners, low_cards = beaters(trick.best_card) & safe, cards & ~TRUMPS & ~tops
    is_won_anyway = (is_ours & has(safe, trick.best_card)) | (help_ & winners)
    # A card that beats a foe's at least costs the other side a higher one.
    tried = cards & (winners if (cards & winners) | is_ours else beaters(trick.best_card))
    return tried if (tried != 0) & (is_won_anyway == 0) else low_cards
