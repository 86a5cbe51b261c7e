"""One player's duplicate pay against three of another."""

import numpy as np

from dealkit.stats.intervals import Estimate, mean
from dealkit.system.threads import map_chunks, usable_cores
from solo_sim.jobs.compare import CompareJob
from solo_sim.jobs.tallies import TallyTask
from solo_sim.plain.cards import SEATS
from solo_sim.players.seating import House
from solo_sim.players.styles import Player


def duplicate_pay(
    player: Player, field: Player, deals: range, house: House | None = None, jobs: int | None = None
) -> Estimate:
    """The player's cents a deal. The field's own are 0, so this is also its gain over them."""
    job = CompareJob([player], field, house or House())
    chunks = map_chunks(
        lambda some, stop: job.perform(TallyTask(some), stop),
        deals,
        job.largest_chunk,
        jobs or usable_cores(),
    )
    return mean(*np.sum([chunk.tally[0] for _, chunk in chunks], axis=0)).scaled(1 / len(SEATS))
