"""The players' win rates and CPU time, beside the yardstick's time for a deal in the same run."""

from collections.abc import Sequence

import click
import pandas as pd

from benchmarks.hermann_speed import theirs
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_percent, format_table
from dealkit.stats.intervals import rate
from dealkit.system.threads import Stop, map_chunks, usable_cores
from hermann_solver.jobs.simulate import PlayerEntry
from hermann_solver.plain.position import Rules
from hermann_solver.players.defaults import DEFAULT_EFFORT
from hermann_solver.players.names import BUILT_IN, Player

DEALS_IN_A_TURN = 10


def turn(deals: Sequence[int], stop: Stop) -> pd.DataFrame:
    """Everyone takes the same few deals, one after the other, on one thread."""
    tables = [theirs(range(deals[0], deals[-1] + 1)).rows.assign(name="yardstick")]
    for name in BUILT_IN:
        entry = PlayerEntry(Rules(), Player(name), DEFAULT_EFFORT)
        tables += [pd.DataFrame(entry.row(deal, stop)).assign(name=name) for deal in deals]
    return pd.concat(tables)


@click.command(help=__doc__)
@click.option("--first", default=FIRST_REPORTED_DEAL, show_default=True)
@click.option("--deals", default=1000, show_default=True)
def main(first: int, deals: int) -> None:
    turn([1], Stop())  # compiles
    turns = map_chunks(turn, range(first, first + deals), DEALS_IN_A_TURN, usable_cores())
    totals = pd.concat(table for _, table in turns).groupby("name")[["won", "seconds"]].sum()
    won, seconds = totals["won"], totals["seconds"]
    rows = (
        (
            name,
            format_percent(rate(int(won[name]), deals)) if name in BUILT_IN else "",
            f"{1000 * seconds[name] / deals:.1f}",
            f"{seconds[name] / seconds['yardstick']:.3f}",
        )
        for name in ("yardstick", *BUILT_IN)
    )
    click.echo(format_table(["", "% won", "ms a deal", "Ratio"], rows))


if __name__ == "__main__":
    main()
