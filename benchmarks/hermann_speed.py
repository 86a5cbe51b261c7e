"""Hermann's solvers beside the yardstick, on one core. It takes about a quarter of an hour."""

import sys
from collections.abc import Callable, Sequence
from statistics import median
from time import process_time
from typing import NamedTuple

import click
import pandas as pd

from benchmarks import yardstick
from benchmarks.peak_memory import peak_bytes
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_table
from hermann_solver import api

BUDGET, LARGE_BUDGET = 10**6, 10**7
DEALS_IN_A_TURN = 20
DEALS_SHORTENED = 100
OPEN_DEALS = (181, 365)  # neither solver settles these within the large budget


class Run(NamedTuple):
    rows: pd.DataFrame
    seconds: float

    def settled(self, budget: int = LARGE_BUDGET) -> pd.DataFrame:
        return self.rows[(self.rows["result"] != "unknown") & (self.rows["positions"] <= budget)]


def ours(deals: Sequence[int], solver: str, budget: int, shortens: bool = False) -> Run:
    """The time is all that the process spends: dealing, searching, replaying and tabulating."""
    began = process_time()
    rows = api.solve(deals, solver=solver, budget=budget, shorten=shortens, jobs=1).rows
    return Run(rows, process_time() - began)


def theirs(deals: range) -> Run:
    rows = yardstick.run_yardstick(deals, BUDGET)
    return Run(rows, rows["seconds"].sum())


def in_turns(deals: range, runners: dict[str, Callable[[range], Run]]) -> dict[str, Run]:
    """A few deals for each in turn, so that all meet the same noise."""
    turns = [
        [run(deals[start : start + DEALS_IN_A_TURN]) for run in runners.values()]
        for start in range(0, len(deals), DEALS_IN_A_TURN)
    ]
    return {
        name: Run(pd.concat(run.rows for run in runs), sum(run.seconds for run in runs))
        for name, runs in zip(runners, zip(*turns, strict=True), strict=True)
    }


def speed_table(runs: dict[str, Run]) -> str:
    peer = runs["yardstick, 1e6"]
    rows = (
        (
            name,
            len(run.settled(10**5)),
            len(run.settled(10**6)),
            len(run.settled()),
            f"{run.seconds:.1f}",
            f"{run.seconds / peer.seconds:.4f}",
            f"{1e6 * run.seconds / run.rows['positions'].sum():.2f}",
            f"{run.rows['length'][run.rows['result'] == 'won'].median():.0f}",
        )
        for name, run in runs.items()
    )
    header = ["Solver, budget", "In 1e5", "In 1e6", "Settled", "Seconds", "Ratio", "µs", "Moves"]
    return format_table(header, rows)


def memory_table(deals: Sequence[int]) -> str:
    """The growth of peak memory, on deals that use up the whole budget."""
    solve = [sys.executable, "cli.py", "hermann", "solve"]
    commands: dict[str, Callable[[int, int], list[object]]] = {
        "yardstick": lambda deal, budget: [yardstick.program(), deal, deal, budget],
        "portfolio": lambda deal, budget: [*solve, deal, "--budget", budget],
    }

    def growth(name: str, deal: int) -> int:
        large, small = (peak_bytes(commands[name](deal, budget)) for budget in (LARGE_BUDGET, 1000))
        return round((large - small) / LARGE_BUDGET)

    rows = ((deal, *(growth(name, deal) for name in commands)) for deal in deals)
    return format_table(["Bytes a position on deal", *commands], rows)


@click.command(help=__doc__)
@click.option("--first", default=FIRST_REPORTED_DEAL, show_default=True)
@click.option("--deals", "count", default=1000, show_default=True)
def main(first: int, count: int) -> None:
    deals = range(first, first + count)
    ours([1], "best-first", BUDGET)
    ours([1], "portfolio", BUDGET)  # all is compiled now

    large = ours(deals, "portfolio", LARGE_BUDGET)
    runners: dict[str, Callable[[range], Run]] = {
        "yardstick, 1e6": theirs,
        "best-first, 1e6": lambda turn: ours(turn, "best-first", BUDGET),
        "portfolio, 1e6": lambda turn: ours(turn, "portfolio", BUDGET),
    }
    runs = in_turns(deals, runners)
    # A budget only cuts a search short, so the long run tells which budget is just enough.
    enough = sorted(large.settled()["positions"])[len(runs["yardstick, 1e6"].settled()) - 1]
    runs[f"portfolio, {enough:,}"] = ours(deals, "portfolio", enough)
    runs["portfolio, 1e7"] = large
    click.echo(speed_table(runs))

    won = large.rows["deal"][large.rows["result"] == "won"].tolist()
    short = ours(won[:DEALS_SHORTENED], "portfolio", LARGE_BUDGET, shortens=True).rows
    click.echo(f"\nShortened: {median(short['length'])} moves in {median(short['seconds']):.2f} s")
    unknown = large.rows["deal"][large.rows["result"] == "unknown"].tolist()
    click.echo(f"Unknown: {unknown}\n\n{memory_table(OPEN_DEALS)}")


if __name__ == "__main__":
    main()
