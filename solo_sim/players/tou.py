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

CERTAIN = 100

# The chance of getting past one unseen card that beats ours, with no known friend, and what each
# friend adds to it by perhaps being its holder.
PAST_BEATER_OF_FIRST, PAST_BEATER_OF_FIRST_PER_FRIEND = 15, 30
PAST_BEATER_OF_SECOND, PAST_BEATER_OF_SECOND_PER_FRIEND = 35, 25

# A trump that beats only the second card is judged apart: each costs this share of the chance.
RISK_PER_TRUMP, MOST_TRUMPS_COUNTED = 12, 5


@inline
def choose_ending(style: Style, public: PublicState, hand: CardSet) -> Move:
    """Tou if its chance reaches the player's threshold, and otherwise stop."""
    return GO_TOU if _chance_of_both_tricks(public, hand) >= style["tou"] else STOP


@inline
def _chance_of_both_tricks(public: PublicState, hand: CardSet) -> int:
    """The rough chance that the side on lead takes the last two tricks."""
    friends = known_friends(public, hand)
    hostile, friendly = other_side_may_hold(public, hand, friends), may_hold(public, hand, friends)
    first, second = highest_bit(hand), lowest_bit(hand)
    if friendly & TRUMPS and not hostile & TRUMPS:
        # A friend's trump takes one trick. A master takes the other, or that friend's second trump.
        if masters(hand, hostile) & PLAIN or bit_count(friendly & TRUMPS) > bit_count(friends):
            return CERTAIN
        if hand & TRUMPS and hand & PLAIN:
            return _chance_of_help(second, friendly, hostile)
    chance = CERTAIN
    # Whatever beats the first card is fatal, unless a friend has it.
    fatal = hostile & beaters(first)
    if fatal & ~friendly:
        return 0
    past_one = PAST_BEATER_OF_FIRST + PAST_BEATER_OF_FIRST_PER_FRIEND * bit_count(friends)
    for _ in range(bit_count(fatal)):
        chance = chance * past_one // CERTAIN
    # What beats only the second may fall on the first trick, and a lone trump must.
    late = hostile & beaters(second) & ~fatal
    if hand & TRUMPS and bit_count(hostile & TRUMPS) == 1:
        late &= PLAIN
    risk = min(bit_count(late & TRUMPS), MOST_TRUMPS_COUNTED) * RISK_PER_TRUMP
    chance -= chance * risk // CERTAIN
    past_one = PAST_BEATER_OF_SECOND + PAST_BEATER_OF_SECOND_PER_FRIEND * bit_count(friends)
    for _ in range(bit_count(late & PLAIN)):
        chance = chance * past_one // CERTAIN
    return chance


@inline
def _chance_of_help(lead: Card, friendly: CardSet, hostile: CardSet) -> int:
    """The chance that a friend with a trump and one other card need not follow with a loser."""
    best_hostile = highest_bit(hostile & suit_of(lead))
    losers = friendly & suit_of(lead) & ~above(best_hostile - 1)
    return CERTAIN - CERTAIN * bit_count(losers) // max(bit_count(friendly & PLAIN), 1)
