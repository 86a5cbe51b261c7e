"""A turn as a learner gets it: one seat's view as bits, and a mask of fixed action numbers.

Cards are in the order of the pack. Seats count from the observer's own, in playing order.
"""

from itertools import accumulate, pairwise
from types import MappingProxyType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit, without_lowest_bit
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
from solo_sim.compiled.game import PackedGame, play
from solo_sim.compiled.notation import move_names
from solo_sim.compiled.public_state import (
    BID_SOLO,
    BIDDING,
    CALL_ACE,
    KNOCK,
    NOBODY,
    PASS,
    PHASES,
    PLAYING,
    SEATS,
    TOU,
    TRICKS,
    PackedMove,
    PublicState,
    Seat,
    as_index,
    legal_moves,
)

ACTIONS = (*move_names(CLUBS)[:CARDS], *move_names(CLUBS)[PASS:])
_ACTION_COUNT = len(ACTIONS)
_BIDS = 3 + SUITS  # pass, question, knock, and the Solos

# By trumps and arranged card
_AS_DEALT = np.array(
    [[ACTIONS.index(card) for card in move_names(trumps)[:PASS]] for trumps in range(SUITS)],
    np.int8,
)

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


@inline
def move_of(action: int, trumps: Suit) -> PackedMove:
    return lowest_bit(arranged(1 << action, trumps)) if action < CARDS else action - CARDS + PASS


@kernel
def act(game: PackedGame, action: int) -> bool:
    """Make the action's move, if it is legal."""
    public = game["public"]
    if not 0 <= action < _ACTION_COUNT:
        return False
    move = move_of(action, public["trumps"])
    if not has(legal_moves(public, game["hands"][as_index(public["to_move"])]), move):
        return False
    play(game, move)
    return True


@kernel
def write_mask(game: PackedGame, mask: Integers) -> None:
    """That of the seat to move. The array is zero."""
    public = game["public"]
    legal = legal_moves(public, game["hands"][as_index(public["to_move"])])
    while legal:
        mask[np.uint8(_action_of(lowest_bit(legal), public["trumps"]))] = 1
        legal = without_lowest_bit(legal)


@kernel
def write_observation(game: PackedGame, seat: Seat, bits: Integers) -> None:
    """The array is zero."""
    _write_view(game["public"], game["hands"][as_index(seat)], seat, bits)


@inline
def _action_of(move: PackedMove, trumps: Suit) -> int:
    return _as_dealt(move, trumps) if move < PASS else move - PASS + CARDS


@inline
def _as_dealt(card: Card, trumps: Suit) -> Card:
    return int(_AS_DEALT[trumps & (SUITS - 1), np.uint8(card)])


@inline
def _write_view(public: PublicState, hand: CardSet, me: Seat, bits: Integers) -> None:
    phase, trumps = public["phase"], public["trumps"]
    cards = as_dealt(hand, trumps) if phase >= PLAYING else hand
    held = cards
    while held:
        bits[np.uint64(_HAND + lowest_bit(held))] = 1
        held = without_lowest_bit(held)
    if public["called"]:
        bits[_CALLED + lowest_bit(public["called"])] = 1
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
            turn = played - as_index(played) + as_index(_player_of(public, move) - me)
            bits[np.uint64(_LEADERS + turn)] = as_index(played) == 0
            bits[np.uint64(_TRICKS + turn * CARDS + _as_dealt(move, trumps))] = 1
            played += 1
        elif move <= KNOCK or BID_SOLO <= move < CALL_ACE:
            bid = move - PASS if move <= KNOCK else move - CALL_ACE + _BIDS
            bits[_BID + (number - me) % SEATS * _BIDS + bid] = 1


@inline
def _player_of(public: PublicState, card: Card) -> Seat:
    played = public["played"]
    return has(played[1], card) + 2 * has(played[2], card) + 3 * has(played[3], card)
