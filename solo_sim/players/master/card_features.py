"""The features and the head for one card. `families.py` says what each counts."""

from dealkit.jit.bits import bit_count, lowest_bit
from dealkit.jit.kernel import Integers, inline
from dealkit.nn.features import feature
from solo_sim.compiled.cards import (
    BASTA,
    CARDS,
    JACK,
    TRUMPS,
    Card,
    CardSet,
    above,
    beaters,
    has,
    highest_only,
    suit_of,
)
from solo_sim.compiled.public_state import PublicState
from solo_sim.players.master import families as f
from solo_sim.players.master.knowledge import Outlook, whereabouts
from solo_sim.players.master.patterns import pattern
from solo_sim.players.master.state_features import showing

# Plain cards up to the Jack have face 0, and the Ace 3.
_CALLED_FACE, _LOW_TRUMP_FACE = 4, 5


@inline
def list_card_features(
    outlook: Outlook, public: PublicState, hand: CardSet, card: Card, into: Integers
) -> None:
    suit, is_trump, unseen = suit_of(card), card >= CARDS, outlook["unseen"]
    bottom, higher, play = lowest_bit(suit), above(card), _kind_of_play(public, card)
    held, rivals = hand & suit, unseen & suit
    rivals_above = bit_count(rivals & higher)
    is_master, rivals_below = rivals_above == 0, bit_count(rivals) - rivals_above

    kind = 2 if is_trump else int((suit & public["called"] & public["unplayed"]) != 0)
    into[0] = feature(f.CARD_RANK, kind, rivals_above, rivals_below, bit_count(held) - 1)
    shape = pattern(held >> bottom, rivals >> bottom) + f.PLAIN_PATTERNS * is_trump
    into[1] = feature(f.CARD_PATTERN, shape, bit_count(held & higher))
    threats = bit_count(outlook["threats"] & suit & higher)
    into[2] = feature(f.CARD_PLAY, play, outlook["winning"], threats, outlook["place"])
    into[3] = feature(f.CARD_SCORE, play, outlook["our_tricks"], outlook["their_tricks"], is_master)

    as_trump = _LOW_TRUMP_FACE + max(card - (BASTA - 2), 0)
    as_plain = _CALLED_FACE if has(public["called"], card) else max(card - bottom - JACK, 0)
    into[4] = feature(f.CARD_FACE, play, outlook["role"], as_trump if is_trump else as_plain)
    trumps = bit_count(hand & TRUMPS), bit_count(unseen & TRUMPS)
    into[5] = feature(f.CARD_TRUMPS, play, *trumps, is_master)
    rival = whereabouts(outlook, public, highest_only(rivals & higher))
    into[6] = feature(f.CARD_RIVAL, rival, outlook["declarer_at"], outlook["partner_at"], is_trump)
    for number in range(f.OTHERS):
        other = outlook["others"][number]
        shown, is_to_play = showing(other, suit, higher), other["is_to_play"]
        into[7 + number] = feature(f.CARD_SEAT, other["profile"], shown, is_trump, is_to_play)


@inline
def head_for(outlook: Outlook, card: Card) -> int:
    place = f.TOU_LEAD if outlook["is_tou"] & (outlook["place"] == 0) else outlook["place"]
    role = (outlook["role"] != f.DECLARER) + (outlook["role"] == f.DEFENDER)
    return feature(f.HEADS, place, role, card >= CARDS)


@inline
def _kind_of_play(public: PublicState, card: Card) -> int:
    wins = has(beaters(public["best_card"]), card)
    reply = f.DUCK + wins if has(public["led"], card) else f.DISCARD - wins
    return reply if public["led"] else f.LEAD_PLAIN + (card >= CARDS)
