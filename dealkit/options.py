"""The options that the commands of both games share."""

import os
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from dealkit.deals import LAST_DEAL, deal_range, parse_count
from dealkit.errors import InputError

Command = Callable[..., None]

MOST_JOBS = 1024
FILE = click.Path(dir_okay=False, path_type=Path)


class Count(click.ParamType[int]):
    """A whole number in any of the forms that `parse_count` takes."""

    name = "N"

    def __init__(self, lowest: int, highest: int) -> None:
        self.lowest, self.highest = lowest, highest

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return parse_count(str(value), self.lowest, self.highest)
        except InputError as error:
            self.fail(str(error), param, ctx)


@dataclass(frozen=True)
class BatchOptions:
    count: int | None
    first: int | None
    seed: int
    jobs: int
    out: Path | None
    summary: Path | None
    moves: bool
    as_json: bool

    def __post_init__(self) -> None:
        if self.out and self.summary and self.out.resolve() == self.summary.resolve():
            raise InputError("--out and --summary name the same file")

    def deal_numbers(self, default_count: int) -> range:
        return deal_range(self.first or 1, self.count or default_count)

    def protect(self, *inputs: Path | None) -> None:
        """Refuse to write over a file that the run reads."""
        read = {path.resolve() for path in inputs if path}
        for path in (self.out, self.summary):
            if path and path.resolve() in read:
                raise InputError(f"{path} is an input of this run, and would be overwritten")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
rule_option = click.option(
    "--rule", "variants", multiple=True, metavar="NAME=VALUE", help="A variant; may be repeated."
)
seed_option = click.option(
    "--seed", type=Count(0, 2**63 - 1), default=0, help="Seeds random choices.  [default: 0]"
)
jobs_option = click.option(
    "--jobs", type=Count(1, MOST_JOBS), default=usable_cores, help="Threads.  [default: every core]"
)

_BATCH_OPTIONS = [
    click.option("--deals", "count", type=Count(1, LAST_DEAL), help="How many consecutive deals."),
    click.option("--first", type=Count(1, LAST_DEAL), help="The first deal.  [default: 1]"),
    seed_option,
    jobs_option,
    click.option("--out", type=FILE, help="Write a CSV row for each deal."),
    click.option("--summary", type=FILE, help="Write the summary as a tidy CSV."),
    click.option("--moves", is_flag=True, help="Add the moves: to --out, and for a single deal."),
    json_option,
]


def batch_options(command: Command) -> Command:
    """Give a command the batch options, gathered into its first argument."""

    @wraps(command)
    def gather(**given: Any) -> None:
        options = BatchOptions(*(given.pop(field.name) for field in fields(BatchOptions)))
        command(options, **given)

    decorated: Command = gather
    for option in reversed(_BATCH_OPTIONS):
        decorated = option(decorated)
    return decorated
