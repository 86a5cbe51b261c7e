"""The open-hand search: alpha-beta with a null window.

Each search answers one question, whether the side can take so many tricks, with yes or no. It goes
depth first on a stack of its own, since numba cannot cache a recursive kernel. A depth is a number
of cards played, and the steps are numbered in the order in which they are first reached.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import Integers, Records, inline, kernel
from solo_sim.compiled.cards import (
    TRUMPS,
    Card,
    CardSet,
    beaters,
    has,
    suit_of,
)
from solo_sim.compiled.public_state import ALL_SEATS, SEATS, TRICKS, Seat, SeatSet
from solo_sim.solving.ordering import likely_leads, likely_replies
from solo_sim.solving.position import (
    HAND_BITS,
    ONE_HAND,
    POSITION,
    Position,
    close_gaps,
    distinct,
    seat_after,
    without,
)
from solo_sim.solving.sure_tricks import cards_of, leaders_tricks, trump_tricks
from solo_sim.solving.transpositions import Transpositions, entry_for, new_transpositions

NO, YES, UNDECIDED = range(3)

# A seat's turn to play a card.
_TURN = np.dtype(
    [
        ("wants", np.int64),  # YES for the side, and NO for the others
        ("untried", np.int64),
        ("likely", np.int64),
        ("played", np.int64),  # this and the next two describe the trick with the card tried
        ("best_card", np.int64),
        ("best_seat", np.int64),
    ]
)


class Search(NamedTuple):
    """The working memory of one thread. It may be used for deal after deal."""

    positions: Records
    turns: Records
    transpositions: Transpositions


def new_search() -> Search:
    return Search(
        np.zeros(TRICKS + 1, POSITION), np.zeros(TRICKS * SEATS, _TURN), new_transpositions()
    )


@kernel
def most_tricks(
    search: Search, hands: Integers, leader: Seat, side: SeatSet, begun: CardSet
) -> int:
    """The side's tricks at best play, from arranged hands of equal size.

    `begun` holds the cards that have been played to the first trick, and are still in `hands`.
    """
    # Step 1. Set up the root, with the cards by relative rank.
    root, left = search.positions[0], bit_count(hands[0])
    gone = ONE_HAND & ~(hands[0] | hands[1] | hands[2] | hands[3])
    close_gaps(root, hands[0] | (hands[1] << HAND_BITS), hands[2] | (hands[3] << HAND_BITS), gone)
    while begun and gone:
        begun = without(begun, lowest_bit(gone))
        gone &= gone - 1
    root["leader"] = leader

    # Step 2. Bisect between the sure tricks of the two sides, with one search for each guess.
    least = trump_tricks(root, side, cards_of(root, ~side))
    most = left - trump_tricks(root, ~side, cards_of(root, side))
    while least < most:
        root["needed"] = needed = (least + most + 1) // 2
        if _can_take(search, left, side, begun):
            least = needed
        else:
            most = needed - 1
    return least


@inline
def _can_take(search: Search, left: int, side: SeatSet, begun: CardSet) -> bool:
    """Whether the side can take the tricks that the root needs, of the `left` still to play."""
    positions, turns, depth = search.positions, search.turns, 0
    _open_turn(search, depth, side, begun)
    while True:
        _try_next_card(search, depth)
        answer = UNDECIDED
        if depth % SEATS == SEATS - 1:
            answer = _finish_trick(search, depth, left - depth // SEATS - 1, side)
        if answer == UNDECIDED:
            depth += 1
            _open_turn(search, depth, side, begun if depth < SEATS else 0)
            continue
        # Step 10. Back up, past each seat that has its answer (a cutoff) or no card left to try.
        while answer == turns[depth]["wants"] or not turns[depth]["untried"]:
            if depth == 0:
                return answer == YES
            if depth % SEATS == 0:
                # Step 11. Store the new bound in the transposition table.
                _remember(search.transpositions, positions[depth // SEATS], side, answer)
            depth -= 1


@inline
def _open_turn(search: Search, depth: int, side: SeatSet, begun: CardSet) -> None:
    # Step 3. Generate moves: the legal cards, one of each run of equals, and the likely ones.
    position, turn, place = search.positions[_trick(depth)], search.turns[depth], _place(depth)
    seat = seat_after(position["leader"], place)
    hand = position["hands"][seat]
    turn["wants"] = has(side, seat)
    friends = side if turn["wants"] else ALL_SEATS ^ side
    if hand & begun:
        turn["untried"] = hand & begun
    elif place == 0:
        turn["untried"] = distinct(hand)
        turn["likely"] = likely_leads(position, friends, turn["untried"])
    else:
        following = hand & position["led"]
        turn["untried"] = cards = distinct(following if following else hand)
        has_a_choice = (cards & (cards - 1)) != 0
        if has_a_choice:
            before = search.turns[depth - 1]
            is_ours = has(friends, before["best_seat"]) == 1
            best = before["best_card"]
            turn["likely"] = likely_replies(position, place, friends, best, is_ours, cards)


@inline
def _try_next_card(search: Search, depth: int) -> None:
    # Step 4. Make the next move, likely cards first.
    position, turn, place = search.positions[_trick(depth)], search.turns[depth], _place(depth)
    likely = turn["untried"] & turn["likely"]
    card: Card = lowest_bit(likely if likely else turn["untried"])
    turn["untried"] ^= 1 << card
    seat = seat_after(position["leader"], place)
    if place == 0:
        position["led"] = suit_of(card)
        turn["played"], turn["best_card"], turn["best_seat"] = 1 << card, card, seat
    else:
        before = search.turns[depth - 1]
        takes_over = has(beaters(before["best_card"]), card)
        turn["played"] = before["played"] | (1 << card)
        turn["best_card"] = card if takes_over else before["best_card"]
        turn["best_seat"] = seat if takes_over else before["best_seat"]


@inline
def _finish_trick(search: Search, depth: int, left: int, side: SeatSet) -> int:
    """YES or NO if the position after this trick needs no search, and otherwise UNDECIDED."""
    turn, done = search.turns[depth], search.positions[_trick(depth)]
    position = search.positions[_trick(depth + 1)]

    # Step 5. Score the trick. The side may now have enough, or too few tricks may be left.
    leader = turn["best_seat"]
    needed = done["needed"] - has(side, leader)
    if needed <= 0 or needed > left:
        return YES if needed <= 0 else NO

    # Step 6. Set up the next trick.
    close_gaps(position, done["pairs"][0], done["pairs"][1], turn["played"])
    position["leader"], position["needed"] = leader, needed

    # Step 7. The last trick has no choices, so read off its winner.
    if left == 1:
        return has(side, _last_winner(position))

    # Step 8. Bound the result by sure tricks: first those in trumps, then the leader's.
    ours, theirs = cards_of(position, side), cards_of(position, ~side)
    least, most = trump_tricks(position, side, theirs), left - trump_tricks(position, ~side, ours)
    if least < needed <= most:
        if has(side, leader):
            least = leaders_tricks(position, theirs)
        else:
            most = left - leaders_tricks(position, ours)

    # Step 9. Look the position up in the transposition table.
    if least < needed <= most:
        entry = entry_for(search.transpositions, position, side)
        least, most = entry["least"], entry["most"]
    return YES if least >= needed else NO if most < needed else UNDECIDED


@inline
def _trick(depth: int) -> int:
    """The number of the trick, from 0. A shift is quicker than dividing a signed number."""
    return depth >> 2


@inline
def _place(depth: int) -> int:
    """The place within the trick, which is 0 for the lead."""
    return depth & (SEATS - 1)


@inline
def _last_winner(position: Position) -> Seat:
    """The seat that takes the trick when every hand has one card."""
    hands = position["hands"]
    contenders = suit_of(lowest_bit(hands[position["leader"]])) | TRUMPS
    best = highest_bit((hands[0] | hands[1] | hands[2] | hands[3]) & contenders)
    return has(hands[1], best) + 2 * has(hands[2], best) + 3 * has(hands[3], best)


@inline
def _remember(
    transpositions: Transpositions, position: Position, side: SeatSet, answer: int
) -> None:
    entry = entry_for(transpositions, position, side)
    if answer == YES:
        entry["least"] = position["needed"]
    else:
        entry["most"] = position["needed"] - 1
