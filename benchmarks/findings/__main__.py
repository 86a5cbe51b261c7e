"""Remake the results: the tables, the charts and the README. Run it again to go on after a stop."""

from pathlib import Path

import click
import pandas as pd

from benchmarks.findings import hermann, solo
from benchmarks.findings.study import FULL, QUICK, Study, pick
from benchmarks.findings.tou import HOLDINGS
from dealkit import __version__
from dealkit.files.drafts import write_whole
from dealkit.pages.rendering import render
from dealkit.stats.formatting import format_estimate, format_interval
from hermann_solver.players import names as hermann_names
from solo_sim.players import names as solo_names

TEMPLATE = Path(__file__).with_name("readme.jinja")
STUDIES = {"hermann": hermann.study_hermann, "solo": solo.study_solo}


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="A few deals of each run, written under build/.")
@click.option(
    "--only",
    type=click.Choice(list(STUDIES)),
    help="Remake one game's files, and take the other's tables as they are.",
)
def main(quick: bool, only: str | None) -> None:
    work = Path("build", f"results-{__version__}{'-quick' * quick}")
    study, out = (
        Study(QUICK if quick else FULL, work),
        work / "results" if quick else Path("results"),
    )
    for folder in work, out:
        folder.mkdir(parents=True, exist_ok=True)
    for game in [only] if only else STUDIES:
        tables, charts = STUDIES[game](study)
        for name, table in tables.items():
            write_whole(out / f"{name}.csv", table.to_csv(index=False, float_format="%.7g"))
        for name, svg in charts.items():
            write_whole(out / f"{name}.svg", svg)
    readme = render(
        TEMPLATE,
        **{file.stem: pd.read_csv(file) for file in out.glob("*.csv")},
        sizes=study.sizes,
        pick=pick,
        estimate=format_estimate,
        interval=format_interval,
        variants=hermann.VARIANTS,
        hidden_variants=hermann.HIDDEN_VARIANTS,
        hermann_names=hermann_names,
        solo_names=solo_names,
        holdings=HOLDINGS,
        groups=solo.GROUPS,
    )
    write_whole(out / "README.md", readme)
    click.echo(f"Wrote {out}.")


if __name__ == "__main__":
    main()
