"""What `--remove-luck` gains and costs, and whether its figure and its interval are true."""

from time import process_time

import click
import numpy as np

from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.control_variates import control_of_wins
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.intervals import mean, rate
from dealkit.stats.moments import cross_products, moments
from hermann_solver import api
from hermann_solver.jobs.columns import LUCK_UNITS

PLAYERS = ("planner", "points", "greedy", "random")
GAMES_IN_A_RUN = (50, 200, 1000)  # drawn from the games played
RUNS = 4000


def figures(player: str, games: int) -> list[str]:
    api.simulate(2, player=player, remove_luck=True, jobs=1)  # compiles
    began = process_time()
    rows = api.simulate(
        games, first=FIRST_REPORTED_DEAL, player=player, remove_luck=True, jobs=1
    ).rows
    cost = (process_time() - began) / rows["seconds"].sum()
    wins = rows["won"].to_numpy()
    luck = (rows["luck"].to_numpy() * LUCK_UNITS).round().astype(int)
    mean_luck = format_estimate(mean(*moments(luck)).scaled(1 / LUCK_UNITS), 100, 1)
    # The games stand for all deals, whose luck averages zero.
    luck -= round(luck.mean())
    cells = []
    rng = np.random.default_rng(1)
    for size in GAMES_IN_A_RUN:
        held, widths = [], []
        for drawn in rng.integers(games, size=(RUNS, size)):
            control = control_of_wins(cross_products(wins[drawn], luck[drawn]))
            adjusted = rate(wins[drawn].sum(), size, control)
            held.append((adjusted.low or 0) <= wins.mean() <= (adjusted.high or 0))
            widths.append(adjusted.half_width / rate(wins[drawn].sum(), size).half_width)
        cells.append(f"{np.mean(held):.1%}, {np.mean(widths):.2f}")
    return [player, mean_luck, *cells, f"{cost:.1f}"]


@click.command(help=__doc__)
@click.option("--deals", default=1500, show_default=True)
def main(deals: int) -> None:
    sizes = [f"{size} games: holds, width" for size in GAMES_IN_A_RUN]
    header = ["Player", "Mean luck, points", *sizes, "Time"]
    click.echo(format_table(header, (figures(name, deals) for name in PLAYERS)))


if __name__ == "__main__":
    main()
