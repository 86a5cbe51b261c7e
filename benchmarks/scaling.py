"""Ten times the deals: time should grow tenfold, and memory not at all. Each run has a store."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click

from benchmarks.peak_memory import peak_bytes
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_table

CLI = Path(__file__).parent.parent / "cli.py"
RUNS = {"solo simulate": (10**7, 10**8), "hermann solve --budget 1e5": (10_000, 100_000)}


def measure(command: str, deals: int) -> tuple[float, int, int]:
    """Seconds, peak memory and the size of the store."""
    with TemporaryDirectory() as folder:
        store = Path(folder, "run.db")
        began = perf_counter()
        options = ["--first", FIRST_REPORTED_DEAL, "--deals", deals, "--store", store]
        peak = peak_bytes([sys.executable, CLI, *command.split(), *options])
        return perf_counter() - began, peak, store.stat().st_size


@click.command(help=__doc__)
def main() -> None:
    rows = []
    for command, counts in RUNS.items():
        measure(command, 100)  # compiles
        start_up = measure(command, 1)[0]
        for deals in counts:
            seconds, *sizes = measure(command, deals)
            megabytes = (f"{size / 1e6:.1f}" for size in sizes)
            rows.append((command, f"{deals:,}", f"{seconds - start_up:.1f}", *megabytes))
    header = ["Command", "Deals", "Seconds beyond start-up", "Peak MB", "Store MB"]
    click.echo(format_table(header, rows))


if __name__ == "__main__":
    main()
