"""What it costs to take the network's best plan without rollouts, by stage and by kind of decision.

At some decisions, the shortlisted plans are rolled out on shared samples. The best on one
half of the samples is scored on the other half, against the network's choice. Noise hides
small differences, so the result is a lower bound.
"""

from collections.abc import Iterator, Sequence
from random import Random

import click
import numpy as np
import pandas as pd

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.jit.kernel import Records
from dealkit.stats.formatting import format_table
from dealkit.stats.intervals import Z
from dealkit.system.threads import MOST_THREADS, Stop, map_chunks, usable_cores
from hermann_solver.compiled.board import pack
from hermann_solver.compiled.moves import play
from hermann_solver.evaluation.player_value import CERTAIN
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import Rules
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.planner import Thinker
from hermann_solver.players.planner.plans import is_deal, shortlist
from hermann_solver.players.planner.race import EXPERT
from hermann_solver.players.planner.rollouts import roll_out
from hermann_solver.players.view import count_unseen

SHARE_BY_STAGE = (0.02, 0.05, 0.08, 0.12, 0.2, 0.25)  # of the decisions that are looked at
SAMPLES_IN_A_HALF, DEPTH = 64, 6
KINDS = {(False,): "which card to turn", (True,): "how to deal", (False, True): "turn or deal"}


def regret(thinker: Thinker, plans: Records, rng: Random) -> float:
    race = thinker.race(plans, EXPERT, rng.getrandbits(63))
    race.run(SAMPLES_IN_A_HALF)
    best = int(np.argmax(race.chances()))
    if best == 0:
        return 0
    rivals, seed = plans[[0, best]], rng.getrandbits(63)
    own, other = roll_out(thinker.rollouts, rivals, SAMPLES_IN_A_HALF, DEPTH, seed)[..., -1].mean(0)
    return float(other - own) / CERTAIN


def decisions(deal: int) -> Iterator[tuple[str, str, float]]:
    """Each with its regret in points, scaled up to stand for those that are not looked at."""
    start, rng = lay_out(deal, Rules()), Random(deal)
    (board, layout), (_, seen) = pack(start), pack(start.as_seen())
    thinker = Thinker(networks_of(), seen)
    while count_unseen(board, layout, seen) and thinker.search(board):
        plans, share = shortlist(thinker.planner), SHARE_BY_STAGE[board["stage"]]
        if len(plans) > 1 and rng.random() < share:
            kind = KINDS[tuple(sorted({is_deal(thinker.planner, plan) for plan in plans}))]
            yield f"stage {board['stage']}", kind, 100 * regret(thinker, plans, rng) / share
        for move in thinker.line_of(plans[0], board):
            play(board, layout, move)


@click.command(help=__doc__)
@click.option("--deals", default=600, show_default=True)
@click.option("--jobs", type=click.IntRange(1, MOST_THREADS), default=usable_cores)
def main(deals: int, jobs: int) -> None:
    def work(chunk: Sequence[int], _stop: Stop) -> list[tuple[str, str, float]]:
        return [decision for deal in chunk for decision in decisions(deal)]

    first = 4 * FIRST_TUNING_DEAL
    found = [
        row for _, rows in map_chunks(work, range(first, first + deals), 10, jobs) for row in rows
    ]
    rows = pd.DataFrame(found, columns=["stage", "kind", "regret"]).assign(all="all")
    table = (
        (
            str(name),
            f"{len(part)}",
            f"{part.sum() / deals:.1f} ± {Z * np.hypot.reduce(part) / deals:.1f}",
        )
        for column in ("stage", "kind", "all")
        for name, part in rows.groupby(column)["regret"]
    )
    click.echo(format_table(["", "Decisions", "Points of the win rate"], table))


if __name__ == "__main__":
    main()
