"""The columns of `simulate`, some of which `compare` has too."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.batch.rows import Arrays, Coded, Rows
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from solo_sim.compiled.dealing import deal_packs
from solo_sim.compiled.game import new_game
from solo_sim.compiled.notation import written_moves
from solo_sim.compiled.outcomes import AXES, PAY_COLUMNS, by_cell
from solo_sim.plain.cards import HAND_SIZE, PACK, SEATS
from solo_sim.players.seating import GameConditions

HAND_COLUMNS = [f"hand_{seat}" for seat in SEATS]

_CARDS = list(map(str, PACK))
_CARDS_IN_A_HAND = np.array([f"{card} " for card in PACK], "U3")


def game_columns(deals: Integers, results: Records, conditions: GameConditions) -> Rows:
    cells = results["cell"].astype(np.intp)
    is_solo = (by_cell("game") == "solo")[cells]
    is_plain = (by_cell("ending") == "plain")[cells]
    ending_by = _coded("ending_by", cells)
    return {
        "deal": deals,
        "game": _coded("game", cells),
        "declarer": by_cell("declarer")[cells],
        "partner": np.ma.masked_array(by_cell("partner")[cells], is_solo),
        "trumps": _coded("trumps", cells),
        "called": Coded(results["called"], _CARDS),
        "tricks": results["tricks"].astype(np.int64),
        "ending": _coded("ending", cells),
        "ending_by": ending_by._replace(codes=np.where(is_plain, -1, ending_by.codes)),
        "won": by_cell("won")[cells],
        "matadors": by_cell("matadors")[cells],
        **{name: conditions.payments[:, seat][cells] for seat, name in enumerate(PAY_COLUMNS)},
    }


def hand_columns(deals: Integers, conditions: GameConditions) -> Arrays:
    """Each seat's cards as dealt, as `solo show` writes them."""
    packs = np.empty((len(deals), len(PACK)), np.int8)
    deal_packs(new_game(), conditions.terms, deals, packs)
    hands = _CARDS_IN_A_HAND[packs].view(f"U{3 * HAND_SIZE}").astype(f"U{3 * HAND_SIZE - 1}")
    return dict(zip(HAND_COLUMNS, hands.T.astype(object), strict=True))


def moves_column(results: Records) -> NDArray[Any]:
    return np.array([" ".join(written_moves(result)) for result in results], object)


def _coded(axis: str, cells: Integers) -> Coded:
    labels = sorted(map(str, AXES[axis]))
    return Coded(np.searchsorted(labels, by_cell(axis)).astype(np.int8)[cells], labels)
