"""Remake the results: the tables, the charts and the README. Run it again to go on after a stop."""

from pathlib import Path

import click

from benchmarks.findings import hermann, solo
from benchmarks.findings.study import FULL, QUICK, Study, Tables, pick
from benchmarks.findings.tou import HOLDINGS
from dealkit import __version__
from dealkit.drafts import write_whole
from dealkit.pages.rendering import render
from dealkit.tables import format_estimate, format_interval
from hermann_solver.players import names as hermann_names
from solo_sim.players import names as solo_names

TEMPLATE = Path(__file__).with_name("readme.jinja")


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="A few deals of each run, written under build/.")
def main(quick: bool) -> None:
    work = Path("build", f"results-{__version__}{'-quick' * quick}")
    study, out = (
        Study(QUICK if quick else FULL, work),
        work / "results" if quick else Path("results"),
    )
    for folder in work, out:
        folder.mkdir(parents=True, exist_ok=True)
    every_table: Tables = {}
    for study_game in hermann.study_hermann, solo.study_solo:
        tables, charts = study_game(study)
        every_table |= tables
        for name, table in tables.items():
            write_whole(out / f"{name}.csv", table.to_csv(index=False, float_format="%.7g"))
        for name, svg in charts.items():
            write_whole(out / f"{name}.svg", svg)
    readme = render(
        TEMPLATE,
        **every_table,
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
