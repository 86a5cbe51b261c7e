"""The odds that a Tou needs. The network gives its chance, so that it serves for any tariff."""

from itertools import product
from math import log

import numpy as np

from dealkit.jit.kernel import Integers
from solo_sim.plain.settlement import GAMES, Outcome, Tariff, settle
from solo_sim.players.master.families import UNIT_BITS

STAKES = (len(GAMES), 2, 2)  # the game, if in hearts, if with matadors
_NEVER = np.iinfo(np.int16).max


def odds_for_tou(tariff: Tariff) -> Integers:
    """By the stakes, the score at which a Tou pays as much as stopping."""
    odds = np.zeros(STAKES, np.int16)
    for game, in_hearts, matadors in product(*map(range, STAKES)):
        outcome = Outcome(GAMES[game], "CH"[in_hearts], 1, 2, True, "first", bool(matadors))
        first, tou = (settle(outcome._replace(ending=e), tariff).value for e in ("first", "tou"))
        lost, gained = tou + first, tou - first
        needed = round(log(lost / gained) * (1 << UNIT_BITS)) if gained > 0 else _NEVER
        odds[game, in_hearts, matadors] = needed
    return odds
