"""The odds that a Tou needs. The network gives its chance, so that it serves for any tariff."""

from itertools import product
from math import log

import numpy as np

from dealkit.jit.bits import bit_count
from dealkit.jit.kernel import Integers, inline
from solo_sim.compiled.cards import TRUMPS, CardSet, masters
from solo_sim.plain.settlement import GAMES, Outcome, Tariff, settle
from solo_sim.players.master.families import UNIT_BITS

STAKES = (len(GAMES), 2, 2)  # the game, if in hearts, if with matadors
CERTAIN = (1 << 15) - 1  # the highest odds. A Tou that must beat them is never played.


def odds_for_tou(tariff: Tariff) -> Integers:
    """By the stakes, the score at which a Tou pays as much as stopping."""
    odds = np.zeros(STAKES, np.int16)
    for game, in_hearts, matadors in product(*map(range, STAKES)):
        outcome = Outcome(GAMES[game], "CH"[in_hearts], 1, 2, True, "first", bool(matadors))
        first, tou = (settle(outcome._replace(ending=e), tariff).value for e in ("first", "tou"))
        lost, gained = tou + first, tou - first
        needed = round(log(lost / gained) * (1 << UNIT_BITS)) if gained > 0 else CERTAIN
        odds[game, in_hearts, matadors] = needed
    return odds


@inline
def is_sure_tou(hand: CardSet, unseen: CardSet) -> bool:
    """Whether the last two cards take both tricks however the others lie, the higher led first."""
    tops, trumps_out = masters(hand, unseen), bit_count(unseen & TRUMPS)
    draws_them = trumps_out == 0 or (trumps_out == 1 and tops & TRUMPS != 0)
    has_no_loser = (tops | (hand & TRUMPS)) == hand
    return (draws_them and has_no_loser) or tops & TRUMPS == hand
