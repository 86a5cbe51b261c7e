"""Hermann's solvers beside the yardstick and release 0.4.0, on one core, in about 20 minutes."""

import io
import subprocess
import sys
from collections.abc import Callable, Sequence
from statistics import median
from time import process_time
from typing import NamedTuple
from unittest.mock import patch

import click
import pandas as pd

from benchmarks import yardstick
from benchmarks.peak_memory import peak_bytes
from benchmarks.releases import RELEASE, checked_out
from dealkit.jit.kernel import Records, kernel
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.intervals import Z, rate
from hermann_solver import api
from hermann_solver.evaluation.handmade import Weights
from hermann_solver.solving import solve
from hermann_solver.solving.portfolio import FIRST_ATTEMPT
from hermann_solver.solving.workspace import Workspace

FIRST_DEAL = 2_000_001
DEALS = 100_000
BUDGET, LARGE_BUDGET = 10**6, 10**7
# With this the portfolio settles a few more of the tuning deals than the yardstick does.
MATCHING_BUDGET = 3_000
DEALS_IN_A_TURN, SAMPLED_IN_A_TURN = 5_000, 50
DEALS_SHORTENED = 50
HARD_DEAL = 1_002_054  # neither solver settles it within the large budget
HARDEST_DEAL = 2_983_685  # of the two million that release 0.4.0 settled
PEER = "yardstick, 1e6"
DEFAULT = "portfolio, default"
_RELEASES_RUN = """
import sys, time
from hermann_solver import api
api.solve(50, budget=1e5, jobs=1)  # compiles
began = time.process_time()
first, stop, budget = map(int, sys.argv[1:])
rows = api.solve(range(first, stop), budget=budget or None, jobs=1).rows
rows.assign(seconds=time.process_time() - began).to_csv(sys.stdout)
"""


class TimedRows(NamedTuple):
    rows: pd.DataFrame
    seconds: float

    @property
    def seconds_a_deal(self) -> float:
        return self.seconds / len(self.rows)

    def deals(self, result: str) -> list[int]:
        return self.rows["deal"][self.rows["result"] == result].tolist()


def ours(
    deals: Sequence[int], solver: str, budget: int | None, shortens: bool = False
) -> TimedRows:
    """The time is all that the process spends: dealing, searching, replaying and tabulating."""
    began = process_time()
    rows = api.solve(deals, solver=solver, budget=budget, shorten=shortens, jobs=1).rows
    return TimedRows(rows, process_time() - began)


def theirs(deals: range) -> TimedRows:
    rows = yardstick.run_yardstick(deals, BUDGET)
    return TimedRows(rows, rows["seconds"].sum())


def released(deals: range, budget: int | None) -> TimedRows:
    arguments = deals.start, deals.stop, budget or 0
    command = [sys.executable, "-c", _RELEASES_RUN, *map(str, arguments)]
    rows = pd.read_csv(io.BytesIO(subprocess.check_output(command, cwd=checked_out())))
    return TimedRows(rows, rows["seconds"].iloc[0])


def in_turns(
    deals: range, runners: dict[str, Callable[[range], TimedRows]]
) -> dict[str, TimedRows]:
    """Some deals for each in turn, so that all meet the same noise."""
    turns = [
        [run(deals[start : start + DEALS_IN_A_TURN]) for run in runners.values()]
        for start in range(0, len(deals), DEALS_IN_A_TURN)
    ]
    return {
        name: TimedRows(pd.concat(run.rows for run in runs), sum(run.seconds for run in runs))
        for name, runs in zip(runners, zip(*turns, strict=True), strict=True)
    }


def speed_table(runs: dict[str, TimedRows]) -> str:
    def cells(run: TimedRows) -> tuple[object, ...]:
        rows = run.rows
        unknown = len(run.deals("unknown"))
        in_sample = rows[rows["deal"].isin(runs[PEER].rows["deal"])]
        return (
            len(rows),
            unknown,
            format_estimate(rate(unknown, len(rows)), 100, 3),
            (in_sample["result"] != "unknown").sum(),
            f"{1000 * run.seconds_a_deal:.3f}",
            f"1/{runs[PEER].seconds_a_deal / run.seconds_a_deal:.1f}",
            f"{1e6 * run.seconds / rows['positions'].sum():.2f}",
            f"{rows['length'][rows['result'] == 'won'].median():.0f}",
        )

    header = ["Solver, budget", "Deals", "Unknown", "%", "Settled of sample", "ms", "Ratio"]
    return format_table([*header, "µs", "Moves"], ((name, *cells(runs[name])) for name in runs))


@kernel
def _instant_wins(
    _workspace: Workspace, first: int, _guide: Weights, _budget: int, counts: Records
) -> int:
    """It stands in for the searches, with the positions and moves of usual wins."""
    for at, count in enumerate(counts):
        count["positions"], count["length"] = (
            300 + (first + at) ** 2 % 3001,
            200 + (first + at) % 127,
        )
    return len(counts)


def serial_share(easy: pd.DataFrame) -> float:
    """The share of the time that is spent outside the kernel, where the GIL may be held."""
    with patch.object(solve, "_win_in_a_row", _instant_wins):
        ours(range(1, 2), "portfolio", BUDGET)  # compiles
        outside = ours(range(1, 1 + len(easy)), "portfolio", BUDGET).seconds
    return float(outside / (outside + easy["seconds"].sum()))


def memory_table(deals: Sequence[int]) -> str:
    """The growth of peak memory, on deals that use up the whole budget."""
    command = [sys.executable, "cli.py", "hermann", "solve"]
    commands: dict[str, Callable[[int, int], list[object]]] = {
        "yardstick": lambda deal, budget: [yardstick.program(), deal, deal, budget],
        "portfolio": lambda deal, budget: [*command, deal, "--budget", budget],
    }

    def growth(name: str, deal: int) -> str:
        large, small = (peak_bytes(commands[name](deal, budget)) for budget in (LARGE_BUDGET, 1000))
        return f"{(large - small) / LARGE_BUDGET:.1f}"

    rows = ((deal, *(growth(name, deal) for name in commands)) for deal in deals)
    return format_table(["Bytes a position on deal", *commands], rows)


def hardest_table() -> str:
    deals = range(HARDEST_DEAL, HARDEST_DEAL + 1)
    runs = {"portfolio": ours(deals, "portfolio", None), RELEASE: released(deals, None)}
    rows = (
        (name, run.rows["result"].item(), run.rows["positions"].item(), f"{run.seconds:.1f}")
        for name, run in runs.items()
    )
    return format_table([f"Deal {HARDEST_DEAL}", "Result", "Positions", "Seconds"], rows)


@click.command(help=__doc__)
@click.option("--first", default=FIRST_DEAL, show_default=True)
@click.option("--deals", "count", default=DEALS, show_default=True)
@click.option("--hardest", is_flag=True, help="Time the hardest known deal instead.")
def main(first: int, count: int, hardest: bool) -> None:
    ours([1], "best-first", BUDGET)
    ours(range(1, 51), "portfolio", BUDGET)  # all is compiled now
    if hardest:
        click.echo(hardest_table())
        return

    # The slow solvers get a sample of the deals.
    runners: dict[str, Callable[[range], TimedRows]] = {
        PEER: lambda turn: theirs(turn[:SAMPLED_IN_A_TURN]),
        "best-first, 1e6": lambda turn: ours(turn[:SAMPLED_IN_A_TURN], "best-first", BUDGET),
        f"portfolio, {MATCHING_BUDGET}": lambda turn: ours(turn, "portfolio", MATCHING_BUDGET),
        DEFAULT: lambda turn: ours(turn, "portfolio", None),
        f"{RELEASE}, {MATCHING_BUDGET}": lambda turn: released(turn, MATCHING_BUDGET),
        f"{RELEASE}, default": lambda turn: released(turn, None),
    }
    runs = in_turns(range(first, first + count), runners)
    large = runs[DEFAULT]
    times = runs[PEER].rows["seconds"].to_numpy()
    click.echo(speed_table(runs))
    error = Z * times.std() / len(times) ** 0.5 / times.mean()
    click.echo(f"The mean time of the yardstick is known to ± {error:.0%}.")
    click.echo(f"Unknown: {large.deals('unknown')}")
    verdicts = pd.concat(run.rows for run in runs.values()).query("result != 'unknown'")
    click.echo(f"Deals with two verdicts: {sum(verdicts.groupby('deal')['result'].nunique() > 1)}")

    won = large.rows[large.rows["result"] == "won"]
    easy = won[won["positions"] <= FIRST_ATTEMPT]
    click.echo(f"Serial share on {len(easy):,} easy deals: {serial_share(easy):.2%}")
    short = ours(
        large.deals("won")[:DEALS_SHORTENED], "portfolio", LARGE_BUDGET, shortens=True
    ).rows
    click.echo(f"Shortened: {median(short['length'])} moves in {median(short['seconds']):.2f} s")
    click.echo(memory_table([HARD_DEAL]))


if __name__ == "__main__":
    main()
