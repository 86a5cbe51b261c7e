"""A turn as a learner gets it: one seat's view as bits, and a mask of fixed action numbers.

Cards are in the order of the pack. Seats count from the observer's own, in playing order.
"""

from itertools import accumulate, pairwise
from types import MappingProxyType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import inline, kernel
from solo_sim.compiled.cards import (
    CARDS,
    CLUBS,
    SUITS,
    Card,
    CardSet,
    Suit,
    arranged,
    as_dealt,
    has,
)
from solo_sim.compiled.dealing import TERMS, deal_to_fit
from solo_sim.compiled.game import GAME, PackedGame, play
from solo_sim.compiled.notation import move_names
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import (
    BID_SOLO,
    BIDDING,
    CALL_ACE,
    KNOCK,
    NOBODY,
    OVER,
    PASS,
    PHASES,
    PLAYING,
    SEATS,
    TOU,
    TRICKS,
    PackedMove,
    PublicState,
    Seat,
    legal_moves,
)

ACTIONS = (*move_names(CLUBS)[:CARDS], *move_names(CLUBS)[PASS:])
ILLEGAL = -1
_BIDS = 3 + SUITS  # pass, question, knock, and the Solos

PARTS = {
    "hand": CARDS,
    "seat": SEATS,  # the observer's own, from forehand
    "phase": len(PHASES),
    "to_move": SEATS,
    "bids": SEATS * _BIDS,
    "declarer": SEATS,
    "partner": SEATS,
    "called": CARDS,
    "trumps": SUITS,
    "leaders": TRICKS * SEATS,
    "tricks": TRICKS * SEATS * CARDS,
    "tou": 1,
    "overcall": 1,
}
_EDGES = [0, *accumulate(PARTS.values())]
_HAND, _SEAT, _PHASE, _TO_MOVE, _BID, _DECLARER, _PARTNER, _CALLED = _EDGES[:8]
_TRUMPS, _LEADERS, _TRICKS, _TOU, _OVERCALL, SIZE = _EDGES[8:]
SLICES = MappingProxyType(
    {name: slice(*edges) for name, edges in zip(PARTS, pairwise(_EDGES), strict=True)}
)


def as_bytes(record: np.void) -> Integers:
    """A copy as a plain array, which is quicker to hand to a kernel."""
    return np.frombuffer(bytearray(record.tobytes()), np.int8)


@kernel
def start_deal(game: Integers, terms: Integers, deal: int) -> None:
    deal_to_fit(game.view(GAME)[0], terms.view(TERMS)[0], deal)


@kernel
def act(state: Integers, action: int) -> int:
    """Make the move. Return the next seat, or SEATS plus the outcome's cell, or ILLEGAL."""
    game: PackedGame = state.view(GAME)[0]
    public = game["public"]
    is_card = action < CARDS
    move = lowest_bit(arranged(1 << action, public["trumps"])) if is_card else action - CARDS + PASS
    if not has(legal_moves(public, game["hands"][public["to_move"]]), move):
        return ILLEGAL
    play(game, move)
    return SEATS + cell_of(game) if public["phase"] == OVER else int(public["to_move"])


@kernel
def observe(state: Integers, seat: Seat, bits: Integers, mask: Integers) -> None:
    """Fill the two arrays, which are zero."""
    game: PackedGame = state.view(GAME)[0]
    _write_view(game["public"], game["hands"][seat], seat, bits)
    if seat == game["public"]["to_move"]:
        legal = legal_moves(game["public"], game["hands"][seat])
        while legal:
            mask[_action_of(lowest_bit(legal), game["public"]["trumps"])] = 1
            legal &= legal - 1


@inline
def _action_of(move: PackedMove, trumps: Suit) -> int:
    return _as_dealt(move, trumps) if move < PASS else move - PASS + CARDS


@inline
def _as_dealt(card: Card, trumps: Suit) -> Card:
    return lowest_bit(as_dealt(1 << card, trumps))


@inline
def _write_view(public: PublicState, hand: CardSet, me: Seat, bits: Integers) -> None:
    phase, trumps = public["phase"], public["trumps"]
    cards = as_dealt(hand, trumps) if phase >= PLAYING else hand
    for card in range(CARDS):
        bits[_HAND + card], bits[_CALLED + card] = has(cards, card), has(public["called"], card)
    bits[_SEAT + me] = bits[_PHASE + phase] = bits[_TO_MOVE + (public["to_move"] - me) % SEATS] = 1
    bits[_TOU], bits[_OVERCALL] = public["ending"] == TOU, public["rules"]["may_overcall"]
    if phase != BIDDING:
        bits[_DECLARER + (public["declarer"] - me) % SEATS] = 1
    partner = me if cards & public["called"] else public["partner"]
    if partner != NOBODY:
        bits[_PARTNER + (partner - me) % SEATS] = 1
    if phase >= PLAYING:
        bits[_TRUMPS + trumps] = 1
    played = 0
    for number in range(public["length"]):
        move = int(public["moves"][number])
        if move < PASS:
            trick, player = played // SEATS, (_player_of(public, move) - me) % SEATS
            bits[_LEADERS + trick * SEATS + player] |= played % SEATS == 0
            bits[_TRICKS + (trick * SEATS + player) * CARDS + _as_dealt(move, trumps)] = 1
            played += 1
        elif move <= KNOCK or BID_SOLO <= move < CALL_ACE:
            bid = move - PASS if move <= KNOCK else move - CALL_ACE + _BIDS
            bits[_BID + (number - me) % SEATS * _BIDS + bid] = 1


@inline
def _player_of(public: PublicState, card: Card) -> Seat:
    played = public["played"]
    return has(played[1], card) + 2 * has(played[2], card) + 3 * has(played[3], card)
