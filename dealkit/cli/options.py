"""The options that the commands of both games share."""

import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from dealkit.batch.options import COARSEST_PRECISION, FINEST_PRECISION, Options
from dealkit.deals import LARGEST_SEED, LAST_DEAL, parse_count
from dealkit.errors import InputError
from dealkit.files.drafts import STANDARD_OUTPUT
from dealkit.files.formats import DIALECTS, PLAIN
from dealkit.spelling import quoted
from dealkit.system.threads import MOST_THREADS, usable_cores

Command = Callable[..., None]

FILE = click.Path(dir_okay=False, path_type=Path)


class _Output(click.Path):
    """A file to write. With `-` it is standard output, and what would be printed moves aside."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        if path == STANDARD_OUTPUT and ctx:
            ctx.with_resource(redirect_stdout(sys.stderr))
        return path


OUTPUT = _Output(dir_okay=False, path_type=Path)


class Count(click.ParamType):  # type: ignore[type-arg]  # older clicks take no type
    """A whole number in any of the forms that `parse_count` takes."""

    name = "N"

    def __init__(self, lowest: int, highest: int) -> None:
        self.lowest, self.highest = lowest, highest

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return parse_count(str(value), self.lowest, self.highest)
        except InputError as error:
            self.fail(str(error), param, ctx)


class HalfWidth(click.ParamType):  # type: ignore[type-arg]  # older clicks take no type
    name = "H"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        text = str(value).strip()
        if not re.fullmatch(r"(\d*\.?\d+|0,\d+)(e-?\d{1,2})?%?", text, re.I | re.ASCII):
            self.fail(f"{text!r} is not a half-width such as 0.001", param, ctx)
        number = float(text.rstrip("%").replace(",", ".")) / (100 if "%" in text else 1)
        if not FINEST_PRECISION <= number <= COARSEST_PRECISION:
            self.fail(f"{text} is not between 0.0000001 and 1,000,000", param, ctx)
        return number


@dataclass(frozen=True)
class BatchOptions(Options):
    seed: int = 0
    moves: bool = False
    as_json: bool = False

    def spelled(self, option: str, file: Path | None = None) -> str:
        return f"--{option.replace('_', '-')}" + (f" {quoted(file)}" if file else "")


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
rule_option = click.option(
    "--rule", "variants", multiple=True, metavar="NAME=VALUE", help="A variant; may be repeated."
)
seed_option = click.option(
    "--seed", type=Count(0, LARGEST_SEED), default=0, help="Seeds random choices.  [default: 0]"
)
jobs_option = click.option(
    "--jobs",
    type=Count(1, MOST_THREADS),
    default=usable_cores,
    help="Threads.  [default: every core]",
)
csv_dialect_option = click.option(
    "--csv-dialect",
    type=click.Choice(DIALECTS, case_sensitive=False),
    default=PLAIN,
    help="excel-de suits a German spreadsheet.",
)

_BATCH_OPTIONS = [
    click.option("--deals", "count", type=Count(1, LAST_DEAL), help="How many consecutive deals."),
    click.option("--first", type=Count(1, LAST_DEAL), help="The first deal.  [default: 1]"),
    click.option("--deals-from", type=FILE, help="A list of deals, or a table with a deal column."),
    click.option(
        "--precision",
        type=HalfWidth(),
        help="As many deals as an interval of this half-width takes.",
    ),
    seed_option,
    jobs_option,
    click.option("--out", type=OUTPUT, help="A row for each deal: .csv, .csv.gz, .parquet or -."),
    click.option("--summary", type=OUTPUT, help="Write the summary as a tidy table, likewise."),
    csv_dialect_option,
    click.option("--moves", is_flag=True, help="Add the moves: to --out, and for a single deal."),
    json_option,
    click.option(
        "--store", type=FILE, help="Keep finished work in this file, and skip what is there."
    ),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Run on Dask. local starts a cluster here."
    ),
]


def batch_options(command: Command) -> Command:
    """Give a command the batch options, gathered into its first argument."""

    @wraps(command)
    def gather(**given: Any) -> None:
        options = BatchOptions(**{f.name: given.pop(f.name) for f in fields(BatchOptions)})
        command(options, **given)

    decorated: Command = gather
    for option in reversed(_BATCH_OPTIONS):
        decorated = option(decorated)
    return decorated
