"""The columns `hand_1` to `hand_4`."""

import numpy as np

from dealkit.jit.kernel import Integers
from solo_sim.compiled.dealing import deal_packs
from solo_sim.compiled.game import new_game
from solo_sim.plain.cards import HAND_SIZE, PACK, SEATS
from solo_sim.players.seating import House

HAND_COLUMNS = [f"hand_{seat}" for seat in SEATS]

_NAMES = np.array([f"{card} " for card in PACK], "U3")


def hand_columns(deals: Integers, house: House) -> dict[str, list[str]]:
    """Each seat's cards as dealt, as `solo show` writes them."""
    packs = np.empty((len(deals), len(PACK)), np.int8)
    deal_packs(new_game(), house.terms, deals, packs)
    hands = _NAMES[packs].view(f"U{3 * HAND_SIZE}").astype(f"U{3 * HAND_SIZE - 1}")
    return dict(zip(HAND_COLUMNS, hands.T.tolist(), strict=True))
