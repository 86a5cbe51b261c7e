"""Bids, calls and the choice of trumps, from a count of the hand's likely tricks."""

import numpy as np

from dealkit.jit.bits import bit_count, lowest_bit
from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import (
    BASTA,
    BLACK_QUEENS,
    CARDS,
    CLUBS,
    DEALT_SPADILLE,
    DIAMONDS,
    HEARTS,
    KING,
    MANILLE,
    SEVEN,
    SPADES,
    SPADILLE,
    SUITS,
    CardSet,
    Suit,
    arranged,
    has,
    ranks_in,
)
from solo_sim.compiled.public_state import (
    ASK,
    BID_SOLO,
    KNOCK,
    NAME_TRUMPS,
    PASS,
    QUESTION,
    MoveSet,
    PackedMove,
    PublicState,
    called_suit,
)
from solo_sim.players.styles import Style

TRUMP_ACE = BASTA - 1

# What cards add to a hand's strength, in tenths of a trick.
PER_TRUMP = 5
PER_LONG_TRUMP, SHORT_TRUMPS = 4, 2  # besides, for each trump after the first two
FOR_SPADILLE, FOR_MANILLE, FOR_BASTA, FOR_TRUMP_ACE = 5, 4, 3, 1
PER_ACE, PER_KING, PER_KING_WITH_ACE = 6, 1, 2

# How good a suit is to call. A small card reaches the partner; with many, the Ace gets ruffed.
CALL_SCORE_BY_LENGTH = (2, 6, 4, 1, 0, 0, 0)
PER_TRUMP_GIVEN_UP, FOR_MANILLE_GIVEN_UP = 3, 4
BELOW_ANY_SCORE = -100

_BY_PREFERENCE = np.array([HEARTS, CLUBS, DIAMONDS, SPADES])  # hearts pay best, so they win a tie
FOR_NAMING_HEARTS = 2  # they pay more


def _strength_of_trumps(trumps: int) -> int:
    """They have a bit each, as in the top byte of an arranged hand."""
    length = trumps.bit_count()
    for_tops = {
        SPADILLE: FOR_SPADILLE,
        MANILLE: FOR_MANILLE,
        BASTA: FOR_BASTA,
        TRUMP_ACE: FOR_TRUMP_ACE,
    }
    for_length = PER_TRUMP * length + PER_LONG_TRUMP * max(length - SHORT_TRUMPS, 0)
    hand = trumps << CARDS
    return for_length + sum(worth for card, worth in for_tops.items() if (hand >> card) & 1)


_BY_TRUMPS = np.array([_strength_of_trumps(trumps) for trumps in range(256)], np.int8)
_BY_ACE_AND_KING = np.array([0, PER_KING, PER_ACE, PER_ACE + PER_KING + PER_KING_WITH_ACE])


@inline
def strength(hand: CardSet, trumps: Suit) -> int:
    """The tricks that a hand, as dealt, should take, in tenths."""
    for_tops = -_BY_ACE_AND_KING[ranks_in(hand, trumps) >> KING]
    for suit in range(SUITS):
        for_tops += _BY_ACE_AND_KING[ranks_in(hand, suit) >> KING]
    return int(_BY_TRUMPS[np.uint8(arranged(hand, trumps) >> CARDS)] + for_tops)


@inline
def choose_bid(style: Style, public: PublicState, hand: CardSet, legal: MoveSet) -> PackedMove:
    """The best Solo that is strong enough, or else a knock, a Question or a pass."""
    seat = public["to_move"]
    has_spadille = (hand & DEALT_SPADILLE) != 0
    needed = (style["solo_1"], style["solo_2"], style["solo_3"], style["solo_4"])[seat]
    needed += style["solo_with_spadille"] * has_spadille
    needed += style["solo_with_both_queens"] * ((hand & BLACK_QUEENS) == BLACK_QUEENS)
    bid, best_margin = PASS, -1
    for number in range(SUITS):
        suit = _BY_PREFERENCE[number]
        margin = strength(hand, suit) - needed - style["solo_in_hearts"] * (suit == HEARTS)
        is_better = has(legal, BID_SOLO + suit) & (margin > best_margin)
        bid, best_margin = (
            BID_SOLO + suit if is_better else bid,
            margin if is_better else best_margin,
        )
    if bid != PASS:
        return bid
    if has(legal, KNOCK):
        return KNOCK
    by_seat = style["question_1"], style["question_2"], style["question_3"], style["question_4"]
    needed = by_seat[seat] + style["question_with_spadille"] * has_spadille
    return ASK if has(legal, ASK) and strength(hand, HEARTS) >= needed else PASS


@inline
def choose_call(public: PublicState, hand: CardSet, legal: MoveSet) -> PackedMove:
    best, best_score = 0, BELOW_ANY_SCORE
    while legal:
        call = lowest_bit(legal)
        legal &= legal - 1
        suit = called_suit(call)
        ranks = ranks_in(hand & ~BLACK_QUEENS, suit)
        score = CALL_SCORE_BY_LENGTH[bit_count(ranks)] + has(ranks, KING)
        if public["game"] != QUESTION:
            # The suit called cannot become trumps, so give up one that would serve badly.
            score -= PER_TRUMP_GIVEN_UP * bit_count(ranks) + (suit == HEARTS)
            score -= FOR_MANILLE_GIVEN_UP * has(ranks, SEVEN)
        if score > best_score:
            best, best_score = call, score
    return best


@inline
def choose_trumps(hand: CardSet, legal: MoveSet) -> PackedMove:
    best, best_score = 0, BELOW_ANY_SCORE
    for suit in range(SUITS):
        score = strength(hand, suit) + FOR_NAMING_HEARTS * (suit == HEARTS)
        if has(legal, NAME_TRUMPS + suit) and score > best_score:
            best, best_score = NAME_TRUMPS + suit, score
    return best
