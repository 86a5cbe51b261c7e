"""Every command as a whole process, on one core and on two, beside the last release. For Linux."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter
from typing import NamedTuple

import click

from benchmarks.peak_memory import peak_bytes
from benchmarks.releases import RELEASE, ROOT, checked_out
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_table

SMALL_BATCH = 10
ROUNDS_OF_A_QUICK_RUN = 3
QUICK_SECONDS = 3
HAND = "'QS 7H AH AC JD TS' --seat 1"
FIRST_RUNS = ("hermann solve 7", "solo simulate --deals 10")
LARGE_REPORT = "hermann report hermann_deals.parquet --out page.html"  # the release's own file
COMMANDS = (
    *FIRST_RUNS,
    "hermann show 7",
    "hermann solve 7 --moves",
    "hermann hint 7",
    "hermann hint 7 --effort 1024",
    "hermann play 7",
    "hermann replay 7 solution.txt",
    "hermann weights",
    "hermann bench",
    "hermann report solved.csv --out page.html",
    LARGE_REPORT,
    "solo show 7",
    "solo solve 1 --trumps D --side 3,4",
    f"solo advise {HAND}",
    "solo play 7",
    "solo replay 7 game.txt",
    "solo score --game solo --trumps H --declarer 2 --won",
    "solo sheet evening.txt",
    "solo chart --out chart.html",
    "solo book --deals 2e6 --out club.book",
    "solo report played.csv --out page.html",
)


class Batch(NamedTuple):
    command: str
    deals: int  # some seconds' work for one core
    slower_in_release: int = 1  # the release gets so many times fewer deals

    def of(self, deals: int) -> str:
        return f"{self.command} --first {FIRST_REPORTED_DEAL} --deals {deals}"


BATCHES = (
    Batch("hermann solve --budget 1e5", 20_000),
    Batch("hermann simulate --player random", 1_200_000, 500),
    Batch("hermann simulate --player greedy", 150_000, 100),
    Batch("hermann simulate --player points", 30_000, 30),
    Batch("hermann simulate --player planner", 200, 4),
    Batch("hermann simulate --player expert", 24, 2),
    Batch("hermann simulate --player hermann_bot.py:Bot", 400, 4),
    Batch("hermann compare greedy points", 25_000, 30),
    Batch("solo simulate --players steady", 15_000_000, 2),
    Batch("solo simulate --players book", 15_000_000, 2),
    Batch("solo simulate --players master", 500_000, 2),
    Batch("solo simulate --players expert", 150, 2),
    Batch("solo simulate --players solo_bot.py:Bot", 2_000, 10),
    Batch("solo compare book steady", 2_000_000, 2),
)
_SHEET = "players: Nord, Ost, Süd, West\nOst solo hearts won\n"


class Program(NamedTuple):
    """One release's code, run in a folder that has the inputs."""

    code: Path
    folder: Path

    def words(self, command: str) -> list[str]:
        return [sys.executable, str(self.code / "cli.py"), *shlex.split(command)]

    def output(self, command: str, cores: int = 2, **environment: str) -> bytes:
        usable = sorted(os.sched_getaffinity(0))[:cores]
        pinned = ["taskset", "--cpu-list", ",".join(map(str, usable)), *self.words(command)]
        environment = os.environ | environment | {"PYTHONPATH": str(self.code)}
        run = subprocess.run(
            pinned, cwd=self.folder, env=environment, input=b"", capture_output=True, check=False
        )
        if run.returncode:
            raise click.ClickException(f"{command}: {run.stderr.decode()}")
        return run.stdout

    def seconds(self, command: str, cores: int, **environment: str) -> float:
        began = perf_counter()
        self.output(command, cores, **environment)
        return perf_counter() - began

    def usual_seconds(self, command: str, cores: int) -> float:
        """The median of a few runs, unless one takes long."""
        first = self.seconds(command, cores)
        more = ROUNDS_OF_A_QUICK_RUN - 1 if first < QUICK_SECONDS else 0
        return median([first, *(self.seconds(command, cores) for _ in range(more))])


def write_inputs(program: Program) -> None:
    examples = (ROOT / "examples").glob("*_bot.py")
    for file in *examples, program.code / "results" / "hermann_deals.parquet":
        shutil.copy(file, program.folder)
    (program.folder / "evening.txt").write_text(_SHEET, encoding="utf-8")
    (program.folder / "solution.txt").write_bytes(program.output("hermann solve 7 --moves"))
    game = program.output("solo simulate --first 7 --deals 1 --moves")
    (program.folder / "game.txt").write_bytes(game)
    program.output("hermann solve --deals 100 --out solved.csv")
    program.output("solo simulate --deals 100 --out played.csv")


def time_first_run(now: Program, release: Program, command: str) -> list[str]:
    ours, theirs = (
        program.seconds(command, 2, NUMBA_CACHE_DIR=mkdtemp(dir=program.folder))
        for program in (now, release)
    )
    return [command, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}"]


def time_command(now: Program, release: Program, command: str) -> list[str]:
    for program in now, release:
        program.output(command)  # compiles
    cells = [command]
    for cores in 1, 2:
        ours, theirs = (program.usual_seconds(command, cores) for program in (now, release))
        cells += [f"{ours:.2f}", f"{ours / theirs:.2f}"]
    return cells


def time_batch(now: Program, release: Program, batch: Batch) -> list[str]:
    small = batch.of(min(SMALL_BATCH, batch.deals // 10))
    for program in now, release:
        program.output(batch.of(min(batch.deals // 10, 300)))  # compiles
    start = now.usual_seconds(small, 1)
    releases_start = release.seconds(small, 1)
    releases_deals = batch.deals // batch.slower_in_release
    one, two = (now.seconds(batch.of(batch.deals), cores) for cores in (1, 2))
    a_deal = (one - start) / batch.deals
    releases_deal = (release.seconds(batch.of(releases_deals), 1) - releases_start) / releases_deals
    figures = start, one, two, one / two, a_deal * 1000, a_deal / releases_deal
    return [batch.command, f"{batch.deals:,}", *(f"{figure:.3g}" for figure in figures)]


def measure_memory(now: Program, release: Program, command: str) -> list[str]:
    with chdir(now.folder):
        ours, theirs = (peak_bytes(program.words(command)) for program in (now, release))
    return [command, f"{ours / 1e6:.0f}", f"{ours / theirs:.2f}"]


def tables(now: Program, release: Program, is_wanted: Callable[[str], object]) -> Iterator[str]:
    share = f"Share of {RELEASE}"
    batches = [batch for batch in BATCHES if is_wanted(batch.command)]
    rows = [time_command(now, release, command) for command in filter(is_wanted, COMMANDS)]
    yield format_table(["Seconds", "One core", share, "Two cores", share], rows)
    rows = [time_first_run(now, release, command) for command in filter(is_wanted, FIRST_RUNS)]
    yield format_table(["Seconds for the first run", "Now", RELEASE, share], rows)
    rows = [time_batch(now, release, batch) for batch in batches]
    header = ["Seconds", "Deals", "A few", "One core", "Two cores", "Gain", "ms a deal", share]
    yield format_table(header, rows)
    rows = [measure_memory(now, release, command) for command in filter(is_wanted, [LARGE_REPORT])]
    yield format_table(["Peak memory", "MB", share], rows)


@click.command(help=__doc__)
@click.option("--only", default="", help="A regular expression for the commands to time.")
def main(only: str) -> None:
    with TemporaryDirectory() as folder:
        now = Program(ROOT, Path(folder))
        release = Program(checked_out(), Path(folder))
        write_inputs(release)  # which both can read
        for table in tables(now, release, re.compile(only).search):
            click.echo(table + "\n")


if __name__ == "__main__":
    main()
