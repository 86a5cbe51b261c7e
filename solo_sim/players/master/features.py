"""Listing the features of a decision, and of each card. groups.py says what each one counts."""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import inline
from dealkit.nn.features import feature
from solo_sim.compiled.cards import (
    ACES,
    BASTA,
    CARDS,
    HEARTS,
    JACK,
    MATADORS,
    PLAIN,
    SEVENS,
    SPADILLE,
    SUITS,
    TRUMPS,
    Card,
    CardSet,
    above,
    beaters,
    has,
    highest_only,
    masters,
    ranks_in,
    suit_of,
    whole_suit,
)
from solo_sim.compiled.public_state import (
    ASK,
    DUCK,
    KNOCK,
    PASS,
    PLAYS,
    SEATS,
    TRICKS,
    VERSCHEIH,
    PublicState,
    Seat,
    as_index,
    kind_of_play,
)
from solo_sim.players.inference import announced_trumps
from solo_sim.players.master import groups as f
from solo_sim.players.master.knowledge import Knowledge, Other, may_hold_a_trump, whereabouts

_LONGEST_SUIT = 8


def _list_patterns() -> Integers:
    """By a number in base 3, whose digits are 0 for a card gone, 1 if held and 2 if unseen."""
    numbers = np.arange(3**_LONGEST_SUIT)
    patterns = np.ones(len(numbers), np.int16)
    for rank in reversed(range(_LONGEST_SUIT)):
        digits = numbers // 3**rank % 3
        patterns[digits > 0] = (2 * patterns + (digits == 1))[digits > 0]
    return patterns


_PATTERNS = _list_patterns()
_IN_BASE_3 = np.array([int(f"{ranks:b}", 3) for ranks in range(1 << _LONGEST_SUIT)], np.uint16)


@inline
def pattern(held: int, unseen: int) -> int:
    """Both have a bit for each rank of one suit."""
    digits = _IN_BASE_3[np.uint8(held)] + 2 * _IN_BASE_3[np.uint8(unseen)]
    return int(_PATTERNS[np.uint16(digits)])


_FIRST_FOR_SUITS, _PER_SUIT = 14, 2
_FIRST_FOR_SEATS, _PER_SEAT = _FIRST_FOR_SUITS + _PER_SUIT * (SUITS - 1), 9


@inline
def list_state_features(
    knowledge: Knowledge, public: PublicState, hand: CardSet, into: Integers
) -> int:
    """Return how many there are."""
    tops = masters(hand, knowledge["unseen"])
    _list_table(knowledge, public, into)
    _list_hand(knowledge, public, hand, tops, into[5:])
    _list_trick(knowledge, public, into[8:])
    _list_key_cards(knowledge, public, into[10:])
    for number in range(SUITS - 1):
        suit, at = number + (number >= public["trumps"]), _FIRST_FOR_SUITS + _PER_SUIT * number
        _list_plain_suit(knowledge, public, hand, tops, suit, into[at:])
    for number in range(f.OTHERS):
        _list_seat(knowledge, public, number, into[_FIRST_FOR_SEATS + _PER_SEAT * number :])
    return _list_cards_played(knowledge, public, into, _FIRST_FOR_SEATS + _PER_SEAT * f.OTHERS)


@inline
def _list_cards_played(
    knowledge: Knowledge, public: PublicState, into: Integers, count: int
) -> int:
    for number in range(f.OTHERS):
        other = knowledge["others"][number]
        cards = other["played"]
        while cards and count < f.STATE_FEATURES:
            card, cards = lowest_bit(cards), cards & (cards - 1)
            play, winning = _circumstances(public, card)
            as_reply = DUCK + (play - DUCK) * f.STANDINGS + knowledge["standings"][winning]
            manner = play if play < DUCK else as_reply
            into[count] = feature(f.CARD_PLAYED, other["profile"], manner, _face(public, card))
            count += 1
    return count


@inline
def _circumstances(public: PublicState, card: Card) -> tuple[int, Seat]:
    """How a card was played, and the seat that was winning before it."""
    both: int = public["circumstances"][np.uint8(card)]
    return both // SEATS, as_index(both)


@inline
def showing(other: Other, suit: CardSet, high_cards: CardSet) -> int:
    """What the seat has shown of a suit, and of whether it holds one of these cards in it."""
    when_void = f.MAY_RUFF if may_hold_a_trump(other) else f.VOID
    when_likely = f.HAS_FOLLOWED if other["played"] & suit else f.UNTESTED
    when_not_void = when_likely if other["likely"] & suit & high_cards else f.HAS_NONE
    return when_void if other["void"] & suit else when_not_void


@inline
def _list_table(knowledge: Knowledge, public: PublicState, into: Integers) -> None:
    game, others, role = public["game"], knowledge["others"], knowledge["role"]
    in_hearts, overcalls = public["trumps"] == HEARTS, public["rules"]["may_overcall"]
    declares, ours, theirs = role != f.DEFENDER, knowledge["our_tricks"], knowledge["their_tricks"]
    standings = others[0]["standing"], others[1]["standing"], others[2]["standing"]
    unsure = public["tricks_played"] - ours - theirs
    into[0] = feature(f.CONTRACT, game, role, in_hearts, overcalls)
    into[1] = feature(f.SEATING, public["to_move"], public["declarer"], game, overcalls)
    into[2] = feature(f.SIDES, *standings, knowledge["place"])
    into[3] = feature(f.SCORE, ours, theirs, unsure, 2 * declares + knowledge["is_tou"])
    matadors = knowledge["our_matadors"], knowledge["their_matadors"]
    into[4] = feature(f.STAKE, *matadors, in_hearts, declares)


@inline
def _list_hand(
    knowledge: Knowledge, public: PublicState, hand: CardSet, tops: CardSet, into: Integers
) -> None:
    unseen, foes_with_trumps = knowledge["unseen"], 0
    for number in range(f.OTHERS):
        other = knowledge["others"][number]
        foes_with_trumps += may_hold_a_trump(other) & ~_is_friend(other)
    trumps, top_trumps = bit_count(hand & TRUMPS), bit_count(tops & TRUMPS)
    plain, top_plain = bit_count(hand & PLAIN), bit_count(tops & PLAIN)
    into[0] = feature(f.TRUMP_PATTERN, pattern(hand >> CARDS, unseen >> CARDS))
    counts = trumps, bit_count(unseen & TRUMPS), public["tricks_played"], foes_with_trumps
    into[1] = feature(f.TRUMP_COUNTS, *counts)
    into[2] = feature(f.HAND, top_plain, plain - top_plain, top_trumps, trumps - top_trumps)


@inline
def _list_trick(knowledge: Knowledge, public: PublicState, into: Integers) -> None:
    led, unseen = public["led"], knowledge["unseen"]
    best = public["best_card"] if led else 0
    winner = (public["best_seat"] - public["to_move"]) % SEATS if led else 0
    by_what = (best >= CARDS) + (led == TRUMPS)
    rivals_above = bit_count(unseen & suit_of(best) & above(best)) if led else 0
    is_called = (led & public["called"] & unseen) != 0
    into[0] = feature(f.TRICK, winner, knowledge["winning"], by_what, rivals_above)
    into[1] = feature(
        f.SUIT_LED, bit_count(unseen & led), knowledge["place"], is_called, led == TRUMPS
    )


@inline
def _list_key_cards(knowledge: Knowledge, public: PublicState, into: Integers) -> None:
    card, trumps = public["called"], knowledge["unseen"] & TRUMPS
    for number in range(f.KEY_CARD.a):
        seats = whereabouts(knowledge, public, card)
        into[number] = feature(
            f.KEY_CARD, number, seats, knowledge["declarer_at"], knowledge["partner_at"]
        )
        card = highest_only(trumps)
        trumps ^= card


@inline
def _list_plain_suit(
    knowledge: Knowledge,
    public: PublicState,
    hand: CardSet,
    tops: CardSet,
    suit: int,
    into: Integers,
) -> None:
    cards, unseen = whole_suit(suit), knowledge["unseen"]
    held, out, called = ranks_in(hand, suit), ranks_in(unseen, suit), public["called"] & cards
    ruffers = 0
    for number in range(f.OTHERS):
        other = knowledge["others"][number]
        may_ruff = ((other["void"] & cards) != 0) & may_hold_a_trump(other)
        ruffers |= may_ruff << _is_friend(other)
    where_called = ((called & unseen) != 0) + 2 * ((called & hand) != 0)
    into[0] = feature(f.PLAIN_PATTERN, pattern(held, out), where_called, public["led"] == cards)
    into[1] = feature(f.PLAIN_RUFFS, bit_count(held), bit_count(out), ruffers, (tops & cards) != 0)


@inline
def _list_seat(knowledge: Knowledge, public: PublicState, number: int, into: Integers) -> None:
    other, unseen = knowledge["others"][number], knowledge["unseen"]
    seat, profile, played = other["seat"], other["profile"], other["played"]
    trumps_played, trumps_out = played & TRUMPS, unseen & TRUMPS

    likely, is_void = bit_count(other["likely"] & TRUMPS), (other["void"] & TRUMPS) != 0
    into[0] = feature(f.SEAT_TRUMPS, profile, bit_count(trumps_played), likely, is_void)

    # Whoever follows with a high trump may have had no lower one.
    below_lowest = bit_count(trumps_out & ((trumps_played & -trumps_played) - 1))
    lacks_top = highest_bit(other["likely"] & TRUMPS) != highest_bit(trumps_out)
    queens = bit_count(announced_trumps(public, 1 << seat) & unseen)
    lower = 1 + below_lowest if trumps_played else 0
    into[1] = feature(f.SEAT_TOP, profile, lower, lacks_top, queens)

    leads = played & public["leads"]
    kinds = ((leads & TRUMPS) != 0) + 2 * ((leads & ACES) != 0)
    kinds += 4 * ((leads & PLAIN & ~ACES) != 0)
    into[2] = feature(f.SEAT_LEADS, profile, kinds, public["taken"][seat])

    aces, matadors = bit_count(played & ACES), bit_count(played & MATADORS)
    into[3] = feature(f.SEAT_BID, number, _bid_of(public, seat), aces, matadors)
    into[4] = _clues(public, other, unseen)

    led = public["led"]
    shown = showing(other, led, beaters(public["best_card"]))
    into[5] = feature(f.SEAT_IN_TRICK, profile, shown, other["is_to_play"], likely)

    into[6] = feature(f.SEAT_TRUMP_SET, other["standing"], played >> CARDS)
    called = lowest_bit(public["called"] | TRUMPS)
    in_called_suit = (played & PLAIN & suit_of(called)) >> lowest_bit(suit_of(called))
    voids = bit_count(other["void"] & SEVENS)
    into[7] = feature(f.SEAT_PLAIN, profile, voids, highest_bit(in_called_suit) + 1)
    held = max(TRICKS - bit_count(played), 1)
    into[8] = feature(f.SEAT_ROOM, profile, held - 1, bit_count(other["likely"] & PLAIN))


@inline
def _clues(public: PublicState, other: Other, unseen: CardSet) -> int:
    """The feature for what hints at whether a seat holds the called card."""
    seat, called = other["seat"], public["called"] & unseen
    ducked = 0
    for winning in range(SEATS):
        ducked |= public["ducked"][seat, winning]
    called_suit = suit_of(lowest_bit(called)) if called else 0
    has_led_it = (other["played"] & public["leads"] & called_suit) != 0
    spared = public["ducked"][seat, public["declarer"]] & unseen
    let_stand = (spared != 0) + ((spared & TRUMPS) == (unseen & TRUMPS)) * (spared != 0)
    on_the_call = ((ducked & called) != 0) + 2 * has_led_it
    return feature(f.SEAT_CLUES, other["profile"], on_the_call, let_stand)


@inline
def _bid_of(public: PublicState, seat: Seat) -> int:
    move = public["moves"][seat]
    is_after_the_bid = (seat > public["declarer"]) & (public["game"] != VERSCHEIH)
    after_the_bid = f.PASSED_AFTER_A_BID if public["rules"]["may_overcall"] else f.SILENT
    bid = f.ASKED if move == ASK else f.KNOCKED if move == KNOCK else f.BID_A_SOLO
    return after_the_bid if is_after_the_bid else f.PASSED if move == PASS else bid


@inline
def _is_friend(other: Other) -> bool:
    return bool((other["standing"] == f.FRIEND) | (other["standing"] == f.FRIEND_DECLARING))


# Plain cards up to the Jack have face 0, and the Ace 3.
_CALLED_FACE, _LOW_TRUMP_FACE = 4, 5


@inline
def list_card_features(
    knowledge: Knowledge, public: PublicState, hand: CardSet, card: Card, into: Integers
) -> None:
    suit, is_trump, unseen = suit_of(card), card >= CARDS, knowledge["unseen"]
    bottom, higher, play = lowest_bit(suit), above(card), kind_of_play(public, card)
    held, rivals = hand & suit, unseen & suit
    rivals_above = bit_count(rivals & higher)
    is_master, rivals_below = rivals_above == 0, bit_count(rivals) - rivals_above

    kind = 2 if is_trump else int((suit & public["called"] & public["unplayed"]) != 0)
    into[0] = feature(f.CARD_RANK, kind, rivals_above, rivals_below, bit_count(held) - 1)
    shape = pattern(held >> bottom, rivals >> bottom) + f.PLAIN_PATTERNS * is_trump
    into[1] = feature(f.CARD_PATTERN, shape, bit_count(held & higher))
    threats = bit_count(knowledge["threats"] & suit & higher)
    into[2] = feature(f.CARD_PLAY, play, knowledge["winning"], threats, knowledge["place"])
    into[3] = feature(
        f.CARD_SCORE, play, knowledge["our_tricks"], knowledge["their_tricks"], is_master
    )

    into[4] = feature(f.CARD_FACE, play, knowledge["role"], _face(public, card))
    trumps = bit_count(hand & TRUMPS), bit_count(unseen & TRUMPS)
    into[5] = feature(f.CARD_TRUMPS, play, *trumps, is_master)
    rival = whereabouts(knowledge, public, highest_only(rivals & higher))
    into[6] = feature(
        f.CARD_RIVAL, rival, knowledge["declarer_at"], knowledge["partner_at"], is_trump
    )
    for number in range(f.OTHERS):
        other = knowledge["others"][number]
        shown, is_to_play = showing(other, suit, higher), other["is_to_play"]
        into[7 + number] = feature(f.CARD_SEAT, other["profile"], shown, is_trump, is_to_play)
        into[7 + f.OTHERS + number] = _suit_played(public, other, suit, kind, rivals)


@inline
def _suit_played(
    public: PublicState, other: Other, suit: CardSet, kind: int, rivals: CardSet
) -> int:
    """The feature for what a seat has played of a suit."""
    played, likely = other["played"] & suit, bit_count(other["likely"] & suit)
    lowest = lowest_bit(played | (1 << SPADILLE))
    play = _circumstances(public, lowest)[0] if played else PLAYS
    below = bit_count(rivals & ((played & -played) - 1))
    return feature(f.CARD_SUIT_PLAYED, other["profile"], kind * (PLAYS + 1) + play, below, likely)


@inline
def _face(public: PublicState, card: Card) -> int:
    as_trump = _LOW_TRUMP_FACE + max(card - (BASTA - 2), 0)
    as_plain = max(card - lowest_bit(suit_of(card)) - JACK, 0)
    return as_trump if card >= CARDS else _CALLED_FACE if has(public["called"], card) else as_plain


@inline
def stack_for(knowledge: Knowledge, card: Card) -> int:
    place = f.TOU_LEAD if knowledge["is_tou"] & (knowledge["place"] == 0) else knowledge["place"]
    role = (knowledge["role"] != f.DECLARER) + (knowledge["role"] == f.DEFENDER)
    return feature(f.STACKS, knowledge["is_late"], place, role, card >= CARDS)
