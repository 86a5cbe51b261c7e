"""The reference prover on every deal that the portfolio calls lost. It takes about half an hour.

Each thread needs 3 GB of memory. Run it again to go on after a stop.
"""

from pathlib import Path

import click

from benchmarks.hermann_speed import DEALS, FIRST_DEAL, LARGE_BUDGET
from hermann_solver import api

UNPRUNED_BUDGET = 2 * 10**7
STORE = Path("build/second_opinion.db")


@click.command(help=__doc__)
@click.option("--first", default=FIRST_DEAL, show_default=True)
@click.option("--deals", "count", default=DEALS, show_default=True)
def main(first: int, count: int) -> None:
    STORE.parent.mkdir(exist_ok=True)
    rows = api.solve(range(first, first + count), budget=LARGE_BUDGET, store=STORE).rows
    lost = rows["deal"][rows["result"] == "lost"].tolist()
    second = api.solve(lost, solver="unpruned", budget=UNPRUNED_BUDGET, store=STORE)
    if second.is_interrupted:
        raise KeyboardInterrupt
    results = second.rows["result"].tolist()
    click.echo(
        f"Of {len(lost):,} losses, `unpruned` confirms {results.count('lost'):,}, contradicts"
        f" {results.count('won'):,} and runs out of budget on {results.count('unknown'):,}."
    )
    if "won" in results:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
