"""The commands that play many deals, and the page that shows their results."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dealkit.cli.batch import batch_command, names_argument
from dealkit.cli.help import command
from dealkit.cli.report import report_command
from solo_sim.batches.options import PLAYER_NAMES, CompareOptions, SimulateOptions

if TYPE_CHECKING:
    from dealkit.batch.batch import AnyBatch


@command(
    "solo simulate --players book,steady,steady,steady",
    'solo simulate --hand "QC QS ?? ?? ?? ??" --seat 2 --deals 1e5',
    "solo simulate --vary solo=2,4,8",
)
@batch_command(SimulateOptions)
def simulate(options: SimulateOptions) -> "AnyBatch":
    """See which games are played, who wins them, and what they pay.

    By default it plays a million deals, or 2,000 with an expert or a player in Python.
    """
    from solo_sim.batches.builders import simulate_batch

    return simulate_batch(options)


@command("solo compare timid steady bold", "solo compare book master --field book --deals 1e5")
@names_argument(PLAYER_NAMES)
@batch_command(CompareOptions)
def compare(options: CompareOptions) -> "AnyBatch":
    """Find which of some players earns most, on the same deals.

    Each NAME is a player, listed below, and takes every seat of each deal in turn.
    By default it plays a million deals, or 2,000 with an expert or a player in Python.
    """
    from solo_sim.batches.builders import compare_batch

    return compare_batch(options)


def _page(files: Sequence[Path]) -> str:
    """Make a web page of charts from saved results.

    A FILE is what simulate or compare wrote with --out or --store.
    """
    from solo_sim.pages import report
    from solo_sim.summaries import saved_runs

    return report.report(saved_runs.read_runs(files))


report = report_command(_page, "solo report games.csv --out report.html")
