"""Solve a random sample of the published deals again, and compare the verdicts.

Positions and lengths are compared too, if the solver's code is the one that made the file.
"""

from pathlib import Path

import click
import pandas as pd

from dealkit.cli.options import Count
from dealkit.prose import counted
from hermann_solver import api

PUBLISHED = Path(__file__).parents[1] / "results" / "hermann_deals.parquet"


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False), default=PUBLISHED)
@click.option("--deals", type=Count(1, 10**9), default=1000, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), help="Take the same sample every time.")
def main(file: Path, deals: int, seed: int | None) -> None:
    published = pd.read_parquet(file).set_index("deal")
    sample = published.sample(min(deals, len(published)), random_state=seed).sort_index()
    settings = sample.iloc[0]
    run = api.solve(
        sample.index.tolist(),
        solver=settings["solver"],
        budget=int(settings["budget"]),
        rules=settings["rules"].split(),
        seed=int(settings["seed"]),
    )
    if run.is_interrupted:
        raise KeyboardInterrupt
    again = run.rows.set_index("deal")
    compared = ["result"]
    if run.settings["code"] == settings["code"]:
        compared += ["positions", "length"]
    differences = sample[compared].compare(again[compared], result_names=("published", "now"))
    if len(differences):
        raise click.ClickException(f"these deals differ:\n{differences.to_string()}")
    click.echo(f"Solved again: {counted(len(sample), 'deal')}. Each agrees with the file.")


if __name__ == "__main__":
    main()
