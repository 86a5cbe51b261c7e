"""Whether a hint's chances come true, and how long a hint takes.

At positions from the planner's games, the planner plays on from the hint's plan, on new samples.
The luck is taken out of those games. It also plays on from the last plan that the hint lists,
on the same samples, to see whether that is as far behind as the hint says.
"""

from collections.abc import Iterator, Sequence
from random import Random
from time import thread_time

import click
import numpy as np
import pandas as pd

from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.intervals import mean
from dealkit.stats.moments import moments
from dealkit.system.threads import MOST_THREADS, Stop, map_chunks, usable_cores
from hermann_solver.advice.hints import advise
from hermann_solver.game import Game
from hermann_solver.jobs.columns import LUCK_UNITS
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.players.defaults import HINT_EFFORT
from hermann_solver.players.luck import luck
from hermann_solver.players.names import Player
from hermann_solver.players.referee import packed_line, play_built_in

PLANNER = Player("planner")
GAMES = 2
BANDS = [0, 0.1, 0.2, 0.4, 0.6, 0.8, 1]


def a_position_in(deal: int, rng: Random) -> Position:
    start = engine.lay_out(deal, Rules())
    line = play_built_in(PLANNER, start).line
    return engine.replay(start, line[: rng.randrange(len(line))]).as_seen()


def trials(deals: Sequence[int]) -> Iterator[dict[str, float]]:
    for deal in deals:
        rng = Random(deal)
        view = a_position_in(deal, rng)
        began = thread_time()
        options = advise(view, 4, HINT_EFFORT).options
        seconds = thread_time() - began
        if options and options[0].chance.n:
            starts = [Game.sample(view, rng).position() for _ in range(GAMES)]
            one, other = (wins_less_luck(start, options[0].plan) for start in starts)
            chance = options[0].chance.middle
            trial = {"chance": chance, "one": one, "other": other, "seconds": seconds}
            if len(options) > 1:
                last = options[-1]
                wins = sum(wins_less_luck(start, last.plan) for start in starts)
                trial["said_behind"] = last.behind.middle
                trial["found_behind"] = (one + other - wins) / GAMES
                trial["is_as_good"] = last.is_as_good
            yield trial


def wins_less_luck(start: Position, plan: list[Move]) -> float:
    line, end = play_built_in(PLANNER, engine.replay(start, plan))
    return end.is_won - luck(start, None, packed_line(start, plan + line))


def judgement_error(rows: pd.DataFrame) -> float:
    """In log-odds: what the misses of a position's two games have in common."""
    rows = rows[rows["chance"].between(0.05, 0.95)]
    variance = rows["chance"] * (1 - rows["chance"])
    beyond_luck = (rows["one"] - rows["chance"]) * (rows["other"] - rows["chance"])
    return float(np.sqrt(max(beyond_luck.sum(), 0) / (variance**2).sum()))


def mean_in_points(shares: "pd.Series[float]") -> str:
    units = np.rint(shares.to_numpy() * LUCK_UNITS).astype(np.int64)
    return format_estimate(mean(*moments(units)).scaled(1 / LUCK_UNITS), 100, 1)


def gaps_table(rows: pd.DataFrame) -> str:
    table = (
        (
            "as good" if is_as_good else "behind",
            f"{len(group)}",
            f"{100 * group['said_behind'].mean():.1f}",
            mean_in_points(group["found_behind"]),
        )
        for is_as_good, group in rows.groupby("is_as_good")
    )
    return format_table(["Called", "Positions", "Points behind, by the hint", "In play"], table)


@click.command(help=__doc__)
@click.option("--first", default=FIRST_REPORTED_DEAL, show_default=True)
@click.option("--deals", default=1200, show_default=True)
@click.option("--jobs", type=click.IntRange(1, MOST_THREADS), default=usable_cores)
def main(first: int, deals: int, jobs: int) -> None:
    def work(chunk: Sequence[int], _stop: Stop) -> pd.DataFrame:
        return pd.DataFrame(trials(chunk))

    work([1, 2, 3], Stop())  # compiles
    rows = pd.concat(table for _, table in map_chunks(work, range(first, first + deals), 10, jobs))
    rows["missed"] = (rows["one"] + rows["other"]) / GAMES - rows["chance"]
    bands = rows.groupby(pd.cut(rows["chance"], BANDS, include_lowest=True), observed=True)
    table = (
        (
            f"{len(band)}",
            f"{100 * band['chance'].mean():.1f}",
            mean_in_points(band["missed"]),
        )
        for _, band in bands
    )
    click.echo(format_table(["Positions", "Mean chance, %", "Points more that are won"], table))
    click.echo(gaps_table(rows))
    median, slow, longest = rows["seconds"].quantile([0.5, 0.99, 1])
    click.echo(f"Seconds: median {median:.2f}, 99th percentile {slow:.2f}, longest {longest:.2f}")
    click.echo(f"Standard error of the judgement, in log-odds: {judgement_error(rows):.2f}")


if __name__ == "__main__":
    main()
