"""Going through every entry of a book: its legal slots, its family, and what a player would do."""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, lowest_bit
from dealkit.jit.kernel import inline, kernel
from solo_sim.book.entries import ENTRIES, SLOTS, entry_of, slot_of
from solo_sim.compiled.cards import (
    ACE,
    ACES,
    BLACK_QUEENS,
    CARDS,
    DEALT_SPADILLE,
    HEARTS,
    JACK,
    QUEEN,
    RANKS,
    SEVENS,
    SUITS,
    TEN,
    CardSet,
    ranks_in,
)
from solo_sim.compiled.game import new_game, play, start
from solo_sim.compiled.public_state import (
    ASK,
    BID_SOLO,
    CALLING,
    GAMES,
    KNOCK,
    LARGE,
    NAMING,
    PASS,
    QUESTION,
    SEATS,
    TRICKS,
    VERSCHEIH,
    PackedMove,
    PublicState,
    Seat,
    legal_moves,
    pack_rules,
)
from solo_sim.plain.game import Rules
from solo_sim.players.bidding import strength
from solo_sim.players.policies import Policies, choose_by_policy

OCCASIONS = (NAMING + 1) * GAMES * SEATS
MERITS = 24


class Contents(NamedTuple):
    """What holds for each entry of a book. One that cannot come up has no legal slot."""

    legal_slots: Integers
    baseline: Integers  # the slot that the given policy chooses
    family: Integers  # the same number for entries that are nearly alike
    occasion: Integers  # the phase, the game and the seat
    merits: Integers  # by slot, a rough figure for how well the hand suits it


@cache
def every_hand() -> Integers:
    """Kept, as it takes a look at 16 million sets of cards."""
    sets = np.arange(1 << CARDS, dtype=np.int32)
    return np.flatnonzero(np.bitwise_count(sets) == TRICKS)


def turns_to_bid(rules: Rules) -> Iterator[tuple[Seat, PackedMove, CardSet]]:
    """Each seat with each bid that may stand at its turn, and the cards that it cannot then hold.

    A book knows which game stands, but not its suit. Nothing tops a Solo in hearts.
    """
    for opening, seat in product((PASS, ASK, KNOCK, BID_SOLO), range(SEATS)):
        if opening == PASS or (rules.may_overcall and seat > 0):
            yield seat, opening, BLACK_QUEENS if opening == KNOCK else 0


def state_before_bid(rules: Rules, seat: Seat, opening: PackedMove) -> PublicState:
    """At this seat's turn, from 0, when forehand has said `opening` and the others have passed."""
    game = new_game()
    start(game, pack_rules(rules))
    for bid in [opening, PASS, PASS][:seat]:
        play(game, bid)
    public: PublicState = game["public"]
    return public


def list_contents(policies: Policies, rules: Rules) -> Contents:
    contents = Contents(
        legal_slots=np.zeros(ENTRIES, np.int8),
        baseline=np.zeros(ENTRIES, np.int8),
        family=np.zeros(ENTRIES, np.int32),
        occasion=np.zeros(ENTRIES, np.int8),
        merits=np.zeros((ENTRIES, SLOTS), np.int8),
    )
    hands = every_hand()
    policies = policies._replace(networks=None)  # they play no part in the auction
    for public, held, not_held in situations(rules):
        like = public.copy()
        like["declarer"] = (public["to_move"] + 1) % SEATS  # the caller's seat matters little
        _list_page(policies, public, like, hands[(hands & (held | not_held)) == held], contents)
    return contents


def situations(rules: Rules) -> Iterator[tuple[PublicState, CardSet, CardSet]]:
    """Each public state of the auction, the cards that its mover must hold, and those it cannot."""
    for seat, opening, not_held in turns_to_bid(rules):
        yield state_before_bid(rules, seat, opening), 0, not_held
    for seat in range(SEATS):
        for kind, held in (QUESTION, 0), (VERSCHEIH, DEALT_SPADILLE), (LARGE, BLACK_QUEENS):
            yield _public_state(CALLING, kind, seat, seat, 0), held, 0
    for (seat, caller), suit in product(permutations(range(SEATS), 2), range(SUITS)):
        called = 1 << (RANKS * suit + ACE)
        for kind, callers_cards in (VERSCHEIH, DEALT_SPADILLE), (LARGE, BLACK_QUEENS):
            yield _public_state(NAMING, kind, seat, caller, called), called, callers_cards


def _public_state(phase: int, game: int, seat: int, caller: int, called: CardSet) -> PublicState:
    public: PublicState = new_game()["public"]
    public["phase"] = phase
    public["game"] = game
    public["to_move"] = seat
    public["declarer"] = caller
    public["called"] = called
    return public


@kernel
def _list_page(
    policies: Policies, public: PublicState, like: PublicState, hands: Integers, contents: Contents
) -> None:
    for hand in hands:
        entry, is_mirrored = entry_of(public, hand)
        legal = legal_moves(public, hand)
        if is_mirrored or not legal:
            continue
        while legal:
            contents.legal_slots[entry] |= 1 << slot_of(lowest_bit(legal))
            legal &= legal - 1
        contents.baseline[entry] = slot_of(choose_by_policy(policies, public, hand, np.uint64(0)))
        relative, is_mirrored = entry_of(like, _with_middle_cards_lowered(hand))
        contents.family[entry] = entry if is_mirrored else relative
        kind_of_game = public["phase"] * GAMES + public["game"]
        contents.occasion[entry] = kind_of_game * SEATS + public["to_move"]
        _list_merits(hand, contents.merits[entry])


@inline
def _list_merits(hand: CardSet, merits: Integers) -> None:
    for suit in range(SUITS):
        merits[suit] = min(strength(hand, suit) // 2, MERITS - 1)
    merits[slot_of(ASK)] = merits[slot_of(KNOCK)] = merits[HEARTS]
    # Whoever passes hopes to be called, or to call.
    aces, has_spadille = bit_count(hand & ACES), (hand & DEALT_SPADILLE) != 0
    merits[slot_of(PASS)] = 2 * aces + has_spadille


@inline
def _with_middle_cards_lowered(hand: CardSet) -> CardSet:
    """The hand that stands for a family: each suit's middle cards become its lowest ones.

    The middle cards are Tens, Jacks and red Queens. Their number matters far more than their rank.
    """
    middle = ((SEVENS << TEN) | (SEVENS << JACK) | (SEVENS << QUEEN)) & ~BLACK_QUEENS
    lowered = hand & ~middle
    for suit in range(SUITS):
        count = bit_count(ranks_in(hand & middle, suit))
        lowest_ranks = ((1 << count) - 1) << TEN
        lowered |= lowest_ranks << (RANKS * suit)
    return lowered
