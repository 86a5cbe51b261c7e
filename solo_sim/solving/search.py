"""Alpha-beta with a null window: can the side take so many tricks?"""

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
    root, left = search.positions[0], bit_count(hands[0])
    gone = ONE_HAND & ~(hands[0] | hands[1] | hands[2] | hands[3])
    close_gaps(root, hands[0] | (hands[1] << HAND_BITS), hands[2] | (hands[3] << HAND_BITS), gone)
    while begun and gone:
        begun = without(begun, lowest_bit(gone))
        gone &= gone - 1
    root["leader"] = leader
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
        while answer == turns[depth]["wants"] or not turns[depth]["untried"]:
            if depth == 0:
                return answer == YES
            if depth % SEATS == 0:
                _remember(search.transpositions, positions[depth // SEATS], side, answer)
            depth -= 1


@inline
def _open_turn(search: Search, depth: int, side: SeatSet, begun: CardSet) -> None:
    position, turn, place = search.positions[depth >> 2], search.turns[depth], depth & 3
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
        turn["untried"] = cards = distinct(
            hand & position["led"] if hand & position["led"] else hand
        )
        if cards & (cards - 1):
            before = search.turns[depth - 1]
            is_ours = has(friends, before["best_seat"]) == 1
            best = before["best_card"]
            turn["likely"] = likely_replies(position, place, friends, best, is_ours, cards)


@inline
def _try_next_card(search: Search, depth: int) -> None:
    position, turn, place = search.positions[depth >> 2], search.turns[depth], depth & 3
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
    """Set out the next trick, and give its answer if that takes no search."""
    turn, done, position = (
        search.turns[depth],
        search.positions[depth >> 2],
        search.positions[(depth + 1) >> 2],
    )
    leader = turn["best_seat"]
    needed = done["needed"] - has(side, leader)
    if needed <= 0 or needed > left:
        return YES if needed <= 0 else NO
    close_gaps(position, done["pairs"][0], done["pairs"][1], turn["played"])
    position["leader"], position["needed"] = leader, needed
    if left == 1:
        return has(side, _last_winner(position))

    ours, theirs = cards_of(position, side), cards_of(position, ~side)
    least, most = trump_tricks(position, side, theirs), left - trump_tricks(position, ~side, ours)
    if least < needed <= most:
        if has(side, leader):
            least = leaders_tricks(position, theirs)
        else:
            most = left - leaders_tricks(position, ours)
    if least < needed <= most:
        entry = entry_for(search.transpositions, position, side)
        least, most = entry["least"], entry["most"]
    return YES if least >= needed else NO if most < needed else UNDECIDED


@inline
def _last_winner(position: Position) -> Seat:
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
