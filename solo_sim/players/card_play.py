"""Which card to play, by rules of thumb."""

from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import (
    PLAIN,
    SEVENS,
    SUITS,
    TRUMPS,
    Card,
    CardSet,
    above,
    beaters,
    has,
    masters,
    ranks_in,
    suit_of,
)
from solo_sim.compiled.public_state import ALL_SEATS, GO_TOU, STOP, TOU, PackedMove, PublicState
from solo_sim.players.inference import (
    is_declaring,
    known_friends,
    may_hold,
    other_side_may_hold,
    ruffed_by,
)
from solo_sim.players.styles import Style

LONG_TRUMPS = 3  # with so many, a declarer can afford to lead trumps that may lose


@inline
def choose_lead(public: PublicState, hand: CardSet) -> Card:
    """The card to open a trick with."""
    friends = known_friends(public, hand)
    foes = ALL_SEATS ^ friends ^ (1 << public["to_move"])
    hostile = other_side_may_hold(public, hand, friends)
    trumps, plain, hostile_trumps = hand & TRUMPS, hand & PLAIN, hostile & TRUMPS
    best = masters(hand, hostile)

    if not plain:
        return highest_bit(trumps)
    if trumps and public["ending"] == TOU:
        # A trump would draw a friend's, which could have ruffed, or may overtake and lead a loser.
        # That is worth it only to draw the other side's trumps, for a plain card that then wins.
        spares_friends = (may_hold(public, hand, friends) & TRUMPS) != 0
        clears_the_way = hostile_trumps != 0 and (best & PLAIN) != 0
        return highest_bit(plain if spares_friends and not clears_the_way else trumps)
    if trumps and hostile_trumps and is_declaring(public, hand):
        if best & TRUMPS:  # draw trumps
            return highest_bit(trumps)
        if bit_count(trumps) >= LONG_TRUMPS or public["to_move"] != public["declarer"]:
            return highest_bit(trumps)  # drive out the high ones, or lead to the caller's

    unruffed = plain & ~ruffed_by(public, foes, hostile_trumps)
    if best & unruffed:
        return _from_fullest_suit(best & unruffed, hostile)
    is_called_card_out = (public["called"] & public["unplayed"]) != 0
    if is_called_card_out and public["to_move"] == public["declarer"]:
        to_partner = unruffed & suit_of(lowest_bit(public["called"]))
        if to_partner:  # in a Question this also shows who the partner is
            return lowest_bit(to_partner)
    for_ruff = unruffed & ruffed_by(public, friends, public["unplayed"] & ~hand & TRUMPS)
    return _cheapest(for_ruff if for_ruff else unruffed if unruffed else plain)


@inline
def choose_reply(public: PublicState, hand: CardSet, legal: CardSet) -> Card:
    """The lowest card that should win the trick, or a discard if none can or a friend will."""
    winners = legal & beaters(public["best_card"])
    if not winners:
        return _discard(public, hand, legal)
    friends, led = known_friends(public, hand), public["led"]
    waiting = public["yet_to_play"] ^ (1 << public["to_move"])
    if not waiting:
        is_ours = has(friends, public["best_seat"])
        return _discard(public, hand, legal) if is_ours else lowest_bit(winners)
    foes_to_come = waiting & ~friends
    hostile = may_hold(public, hand, foes_to_come)
    shown_ruffs = ruffed_by(public, foes_to_come, hostile & TRUMPS)
    expects_ruff = (hostile & led) == 0 or (shown_ruffs & led) != 0
    threats = hostile & (led | TRUMPS if expects_ruff else led)
    safe = winners & above(highest_bit(threats)) if threats else winners

    if has(friends, public["best_seat"]):
        is_threatened = (threats & beaters(public["best_card"])) != 0
        return lowest_bit(safe) if is_threatened and safe else _discard(public, hand, legal)
    return lowest_bit(safe if safe else winners)


@inline
def _discard(public: PublicState, hand: CardSet, legal: CardSet) -> Card:
    """The card that is least likely to take a trick."""
    is_one_suit = (legal & (public["led"] | TRUMPS)) == legal
    if is_one_suit:
        return lowest_bit(legal)
    losers = legal & PLAIN & ~masters(hand, public["unplayed"] & ~hand)
    return _cheapest(losers if losers else legal & PLAIN)


@inline
def _cheapest(plain: CardSet) -> Card:
    """The card of the lowest rank."""
    ranks_held = 0
    for suit in range(SUITS):
        ranks_held |= ranks_in(plain, suit)
    return lowest_bit(plain & (SEVENS << lowest_bit(ranks_held)))


@inline
def _from_fullest_suit(cards: CardSet, hostile: CardSet) -> Card:
    """The card that the other side is likeliest to have to follow."""
    best, most = 0, -1
    while cards:
        card = highest_bit(cards)
        cards &= ~suit_of(card)
        followers = bit_count(hostile & suit_of(card))
        if followers > most:
            best, most = card, followers
    return best


CERTAIN = 100

# The chance of getting past one unseen card that beats ours, with no known friend, and what each
# friend adds to it by perhaps being its holder.
PAST_BEATER_OF_FIRST, PAST_BEATER_OF_FIRST_PER_FRIEND = 15, 30
PAST_BEATER_OF_SECOND, PAST_BEATER_OF_SECOND_PER_FRIEND = 35, 25

# A trump that beats only the second card is judged apart: each costs this share of the chance.
RISK_PER_TRUMP, MOST_TRUMPS_COUNTED = 12, 5


@inline
def choose_ending(style: Style, public: PublicState, hand: CardSet) -> PackedMove:
    """Tou if its chance reaches the player's threshold, and otherwise stop."""
    return GO_TOU if _chance_of_both_tricks(public, hand) >= style["tou"] else STOP


@inline
def choose_ending_by_chart(style: Style, public: PublicState, hand: CardSet) -> PackedMove:
    """Tou if the other side has nothing that beats one card, and few enough that beat the other."""
    hostile = other_side_may_hold(public, hand, known_friends(public, hand))
    first, second = highest_bit(hand), lowest_bit(hand)
    one = bit_count(hostile & beaters(first))
    if hand & TRUMPS and not one and bit_count(hostile & TRUMPS) == 1:  # it must fall
        hostile &= PLAIN
    other = bit_count(hostile & beaters(second))
    return GO_TOU if min(one, other) == 0 and max(one, other) <= style["tou_risk"] else STOP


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
