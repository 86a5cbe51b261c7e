"""What `--remove-luck` gains and costs, and whether its figure and its interval are true."""

from time import process_time

import click
import numpy as np

from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.moments import moments
from hermann_solver import api
from hermann_solver.jobs.simulate import LUCK_UNITS, mean_score

GAMES_IN_A_RUN, RUNS = 200, 4000  # drawn from the games played


def figures(player: str, games: int) -> list[str]:
    api.simulate(2, player=player, remove_luck=True, jobs=1)  # compiles
    began = process_time()
    rows = api.simulate(
        games, first=FIRST_REPORTED_DEAL, player=player, remove_luck=True, jobs=1
    ).rows
    cost = (process_time() - began) / rows["seconds"].sum()
    lucks = (rows["luck"].to_numpy() * LUCK_UNITS).round().astype(int)
    scores = LUCK_UNITS * rows["won"].to_numpy() - lucks
    runs = np.random.default_rng(1).choice(scores, (RUNS, GAMES_IN_A_RUN))
    rates, truth = (
        [mean_score(*moments(run), unfinished=0) for run in runs],
        scores.mean() / LUCK_UNITS,
    )
    held = np.mean([(rate.low or 0) <= truth <= (rate.high or 0) for rate in rates])
    luck = format_estimate(mean_score(*moments(lucks), unfinished=0), 100, 1)
    width = scores.std() / LUCK_UNITS / rows["won"].std()
    return [player, f"{games:,}", luck, f"{held:.1%}", f"{width:.2f}", f"{cost:.1f}"]


@click.command(help=__doc__)
@click.option("--deals", default=1500, show_default=True)
def main(deals: int) -> None:
    header = ["Player", "Games", "Mean luck, points", "Interval holds", "Width", "Time"]
    click.echo(
        format_table(header, (figures(name, deals) for name in ("planner", "points", "greedy")))
    )


if __name__ == "__main__":
    main()
