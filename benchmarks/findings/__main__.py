"""Remake the results: the tables, the charts and the README. Run it again to go on after a stop."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.findings.hidden import study_effort, study_hidden
from benchmarks.findings.page import OutlivedError, headline_chart, results_page
from benchmarks.findings.prices import study_prices
from benchmarks.findings.solo import study_solo
from benchmarks.findings.study import FULL, QUICK, Study
from benchmarks.findings.winnable import study_winnable
from dealkit import __version__
from dealkit.files.drafts import write_whole
from dealkit.jit.digests import OUR_PACKAGES

STUDIES = {
    "winnable": study_winnable,
    "hidden": study_hidden,
    "effort": study_effort,
    "solo": study_solo,
    "prices": study_prices,
}


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="A few deals of each run, written under build/.")
@click.option(
    "--only",
    type=click.Choice([*STUDIES, "page"]),
    multiple=True,
    help="Remake this part and the page, and take the other tables as they are.",
)
def main(quick: bool, only: Sequence[str]) -> None:
    ending = "-quick" if quick else ""
    work = Path("build", f"results-{__version__}{ending}")
    out = work / "results" if quick else Path("results")
    if quick and only and not out.exists():  # the page needs the other parts' tables
        shutil.copytree("results", out)
    for folder in work, out:
        folder.mkdir(parents=True, exist_ok=True)
    commit = _commit()
    for part, run_study in STUDIES.items():
        if only and part not in only:
            continue
        tables, charts = run_study(Study(QUICK if quick else FULL, work, out))
        for name, table in tables.items():
            text = table.assign(commit=commit).to_csv(index=False, float_format="%.7g")
            write_whole(out / f"{name}.csv", text)
        for name, svg in charts.items():
            write_whole(out / f"{name}.svg", svg)
    write_whole(out / "hermann.svg", headline_chart(out))
    try:
        write_whole(out / "README.md", results_page(out, checks_claims=not quick))
    except OutlivedError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {out}.")


def _commit() -> str:
    """The last one that changed the code. It ends in `-edited` if there are changes since."""

    def git(*words: str) -> str:
        command = ["git", *words, "--", *OUR_PACKAGES, "benchmarks/findings/*.py"]
        return subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).strip()

    commit = git("log", "-1", "--format=%h")
    return f"{commit}-edited" if git("status", "--porcelain") else commit


if __name__ == "__main__":
    main()
