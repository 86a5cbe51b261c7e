"""The public state: what all four players know. With a hand, it is one player's view.

Seats count from 0. A move is the place of a bit, so that one word holds all the legal ones: 0 to 31
are arranged cards, and the rest are the constants below, four of them with a suit added.
"""

from typing import NewType

import numpy as np

from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Record, inline, new_record
from solo_sim.compiled.cards import (
    ACE,
    BLACK_QUEENS,
    HEARTS,
    KING,
    RANKS,
    SPADILLE,
    SUITS,
    TRUMPS,
    Card,
    CardSet,
    Suit,
    beaters,
    has,
)
from solo_sim.plain.game import Rules

PackedRules = NewType("PackedRules", Record)

# Each field is named after the attribute of `Rules` that fills it.
RULES = np.dtype([("may_overcall", np.int64)], align=True)


def pack_rules(rules: Rules) -> PackedRules:
    packed = new_record(RULES)
    for name in RULES.names or ():
        packed[name] = getattr(rules, name)
    return PackedRules(packed)


PublicState = NewType("PublicState", Record)
PackedMove = int
MoveSet = int
Seat = int
SeatSet = int

SEATS, TRICKS, TRICKS_TO_WIN = 4, 6, 4
ALL_SEATS = ALL_SUITS = 0b1111
NOBODY = -1
LONGEST_GAME = 31  # four bids, the call, trumps, 24 cards and the choice

PASS, ASK, KNOCK, STOP, GO_TOU = range(32, 37)
BID_SOLO, CALL_ACE, CALL_KING, NAME_TRUMPS, MOVES = range(37, 54, SUITS)

BIDDING, CALLING, NAMING, PLAYING, CHOOSING, OVER = range(6)
PHASES = ("bid", "call", "trumps", "card", "choice", "over")  # their names
QUESTION, SOLO, VERSCHEIH, LARGE, GAMES = range(5)
PLAIN_ENDING, FIRST, TOU = range(3)
LEAD_PLAIN, LEAD_TRUMP, DUCK, OVERTAKE, RUFF, DISCARD, PLAYS = range(7)

PUBLIC_STATE = np.dtype(
    [
        ("rules", RULES),
        ("phase", np.int64),
        ("to_move", np.int64),
        ("open_bids", np.int64),  # those that would be higher than any so far
        ("game", np.int64),
        ("declarer", np.int64),
        ("partner", np.int64),  # NOBODY in a Solo, and in a Question until the called card falls
        ("called", np.int64),  # as a set of cards, which is empty in a Solo
        ("trumps", np.int64),
        ("unplayed", np.int64),
        ("played", np.int64, SEATS),
        ("shown_void", np.int64, SEATS),  # the cards of the suits that a seat did not follow
        # The clues. By seat, and by the seat then winning: the cards that it failed to win with.
        ("ducked", np.uint32, (SEATS, SEATS)),
        # By seat, the cards that were next to those it played, and would have done the same: above
        # a lead or below a loser, and above a card that took a trick over.
        ("beside", np.uint32, SEATS),
        ("above_winners", np.uint32, SEATS),
        # By card played: its kind of play, times SEATS, plus the seat that was winning before it.
        ("circumstances", np.int8, SPADILLE + 1),
        ("leads", np.int64),  # the cards that opened a trick
        ("led", np.int64),  # the cards of the suit led, or none
        ("yet_to_play", np.int64),  # the seats that have not played to this trick
        ("best_card", np.int64),
        ("best_seat", np.int64),
        ("tricks_played", np.int64),
        ("trick_takers", np.int64),  # the seats that have taken a trick
        ("taken", np.int8, SEATS),  # the tricks of each seat
        ("ending", np.int64),
        ("length", np.int64),
        ("moves", np.int8, LONGEST_GAME),
    ],
    align=True,
)


@inline
def as_index(seat: Seat) -> Seat:
    """The seat, counted round the table. It also spares numba's check for a negative index."""
    return seat & (SEATS - 1)


@inline
def legal_cards(public: PublicState, hand: CardSet) -> CardSet:
    """The cards of the suit led, or the whole hand if it has none."""
    following: CardSet = hand & public["led"]
    return following if following else hand


@inline
def kind_of_play(public: PublicState, card: Card) -> int:
    wins = has(beaters(public["best_card"]), card)
    reply = DUCK + wins if has(public["led"], card) else DISCARD - wins
    return reply if public["led"] else LEAD_PLAIN + has(TRUMPS, card)


@inline
def legal_moves(public: PublicState, hand: CardSet) -> MoveSet:
    """The moves open to the seat whose turn it is, given its hand."""
    phase = public["phase"]
    if phase == PLAYING:
        return legal_cards(public, hand)
    if phase == BIDDING:
        return _legal_bids(public, hand)
    if phase == CALLING:
        return _legal_calls(public["game"], hand)
    if phase == NAMING:
        suit_called = lowest_bit(public["called"]) // RANKS
        other_suits = ALL_SUITS ^ (1 << suit_called)
        return other_suits << NAME_TRUMPS
    return (1 << STOP) | (1 << GO_TOU) if phase == CHOOSING else 0


@inline
def _suits_held(hand: CardSet, rank: int) -> int:
    """A bit for each suit in which a hand, as dealt, has this rank."""
    suits = 0
    for suit in range(SUITS):
        suits |= has(hand, RANKS * suit + rank) << suit
    return suits


@inline
def called_suit(call: PackedMove) -> Suit:
    return (call - CALL_ACE) % SUITS


@inline
def _legal_bids(public: PublicState, hand: CardSet) -> MoveSet:
    bids: MoveSet = public["open_bids"] | (1 << PASS)
    if (hand & BLACK_QUEENS) != BLACK_QUEENS:
        bids &= ~(1 << KNOCK)
    if not _legal_calls(QUESTION, hand):
        bids &= ~(1 << ASK)
    return bids


@inline
def _legal_calls(game: int, hand: CardSet) -> MoveSet:
    suits = ALL_SUITS & ~(1 << HEARTS) if game == QUESTION else ALL_SUITS
    aces = suits & ~_suits_held(hand, ACE)
    return aces << CALL_ACE if aces else (suits & ~_suits_held(hand, KING)) << CALL_KING
