"""Solve a random sample of the published deals again, and compare the verdicts.

A tenth of the sample are lost deals, whose positions are compared too.
"""

from pathlib import Path
from random import Random

import click
import pandas as pd

from benchmarks.findings.study import finished, pick, reported
from benchmarks.findings.winnable import LOST_DEALS
from dealkit.cli.options import Count
from dealkit.prose import counted
from hermann_solver import api

PUBLISHED = Path(__file__).parents[1] / "results"
LOST_ONE_IN = 10


@click.command(help=__doc__)
@click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=PUBLISHED
)
@click.option("--deals", type=Count(1, 10**9), default=1000, show_default=True)
@click.option("--seed", type=click.IntRange(0), help="Take the same sample every time.")
@click.option("--verdicts-only", is_flag=True, help="For a search that was changed on purpose.")
def main(folder: Path, deals: int, seed: int | None, verdicts_only: bool) -> None:
    lost = pd.read_parquet(folder / LOST_DEALS).set_index("deal")
    every_deal = reported(int(pick(pd.read_csv(folder / "hermann_winnable.csv"), "winnable").n))
    settings = lost.iloc[0]
    run = api.solve(
        _sample(every_deal, lost.index.tolist(), deals, Random(seed)),
        solver=settings["solver"],
        budget=int(settings["budget"]),
        rules=settings["rules"].split(),
        seed=int(settings["seed"]),
    )

    compared = ["result"] if verdicts_only else ["result", "positions"]
    now = finished(run).rows.set_index("deal")[compared].astype(object)
    published = now.assign(result="won")  # a win's positions are not published
    published.update(lost[compared].astype(object))
    differences = published.compare(now, result_names=("published", "now"))
    if len(differences):
        raise click.ClickException(f"these deals differ:\n{differences.to_string()}")
    click.echo(f"Solved again: {counted(len(now), 'deal')}. Each agrees with the results.")


def _sample(every_deal: range, lost: list[int], count: int, rng: Random) -> list[int]:
    chosen = set(rng.sample(lost, min(count // LOST_ONE_IN, len(lost))))
    for deal in rng.sample(every_deal, min(count, len(every_deal))):
        if len(chosen) < count:
            chosen.add(deal)
    return sorted(chosen)


if __name__ == "__main__":
    main()
