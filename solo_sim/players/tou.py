"""Whether to stop after four tricks, or to go for Tou. Chances are in per cent."""

from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import (
    PLAIN,
    TRUMPS,
    Card,
    CardSet,
    above,
    beaters,
    masters,
    suit_of,
)
from solo_sim.compiled.public_state import GO_TOU, STOP, Move, PublicState
from solo_sim.players.inference import (
    known_friends,
    may_hold,
    other_side_may_hold,
)
from solo_sim.players.styles import Style


@inline
def choose_ending(style: Style, public: PublicState, hand: CardSet) -> Move:
    return GO_TOU if _chance_of_both_tricks(public, hand) >= style["tou"] else STOP


@inline
def _chance_of_both_tricks(public: PublicState, hand: CardSet) -> int:
    """In per cent, roughly, for the player on lead with two cards left."""
    friends = known_friends(public, hand)
    hostile, friendly = other_side_may_hold(public, hand, friends), may_hold(public, hand, friends)
    first, second = highest_bit(hand), lowest_bit(hand)
    if friendly & TRUMPS and not hostile & TRUMPS:
        # A friend's trump takes one trick. A master takes the other, or that friend's second trump.
        if masters(hand, hostile) & PLAIN or bit_count(friendly & TRUMPS) > bit_count(friends):
            return 100
        if hand & TRUMPS and hand & PLAIN:
            return _chance_of_help(second, friendly, hostile)
    chance = 100
    # Whatever beats the first card is fatal, unless a friend has it.
    fatal = hostile & beaters(first)
    if fatal & ~friendly:
        return 0
    for _ in range(bit_count(fatal)):
        chance = chance * (15 + 30 * bit_count(friends)) // 100
    # What beats only the second may fall on the first trick, and a lone trump must.
    late = hostile & beaters(second) & ~fatal
    if hand & TRUMPS and bit_count(hostile & TRUMPS) == 1:
        late &= PLAIN
    chance -= chance * min(bit_count(late & TRUMPS), 5) * 12 // 100
    for _ in range(bit_count(late & PLAIN)):
        chance = chance * (35 + 25 * bit_count(friends)) // 100
    return chance


@inline
def _chance_of_help(lead: Card, friendly: CardSet, hostile: CardSet) -> int:
    """In per cent, that a friend with a trump and one other card need not follow with a loser."""
    losers = friendly & suit_of(lead) & ~above(highest_bit(hostile & suit_of(lead)) - 1)
    return 100 - 100 * bit_count(losers) // max(bit_count(friendly & PLAIN), 1)
