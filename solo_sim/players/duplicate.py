"""Duplicate play: a player sits in every seat of the same deals, against three of the field."""

from collections.abc import Sequence

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from dealkit.stats.intervals import Estimate, mean
from dealkit.stats.moments import Moments, moments
from dealkit.system.threads import Stop, map_chunks, usable_cores
from solo_sim.plain.cards import SEATS
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.simulation import simulate
from solo_sim.players.styles import Player

_LARGEST_CHUNK = 10_000


class Duplicate:
    def __init__(self, player: Player, field: Player, conditions: GameConditions) -> None:
        self._conditions = conditions
        self._seatings = [
            Seating([player if at == seat else field for at in SEATS], conditions) for seat in SEATS
        ]

    def play(self, deals: Sequence[int] | Integers, stop: Stop) -> Records:
        """The results by the player's seat, and then by deal."""
        return np.array([simulate(deals, seating, stop) for seating in self._seatings])

    def pays(self, results: Records) -> Integers:
        """The player's own, in the same order."""
        pays: Integers = self._conditions.payments[results["cell"], np.arange(len(SEATS))[:, None]]
        return pays


def duplicate_pay(
    player: Player,
    field: Player,
    deals: range,
    conditions: GameConditions | None = None,
    jobs: int | None = None,
) -> Estimate:
    """The player's cents a deal. The field's own are 0, so this is also its gain over them."""
    duplicate = Duplicate(player, field, conditions or GameConditions())

    def tally(some: Sequence[int], stop: Stop) -> Moments:
        return moments(duplicate.pays(duplicate.play(some, stop)).sum(axis=0))

    chunks = map_chunks(tally, deals, _LARGEST_CHUNK, jobs or usable_cores())
    sums = np.array([chunk for _, chunk in chunks], object).sum(axis=0)
    return mean(*sums).scaled(1 / len(SEATS))
