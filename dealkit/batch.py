"""What every batch command does: run the chunks, show progress, export and print."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, redirect_stdout
from dataclasses import dataclass
from functools import cache
from typing import Generic, NamedTuple, NoReturn, TypeVar

import click
import numpy as np
import pandas as pd
from tqdm import tqdm

from dealkit import __version__
from dealkit.app import echo_json
from dealkit.export import CsvFile, Settings, csv_file, format_setting
from dealkit.intervals import Estimate
from dealkit.kernel import Integers, on_first_compile
from dealkit.options import BatchOptions
from dealkit.runner import Stop, run_chunks

Deal = TypeVar("Deal")


class Chunk(NamedTuple):
    """Tallies that add up over chunks, and a row for each deal if rows are wanted."""

    tally: Integers
    rows: pd.DataFrame | None


class Summary(NamedTuple):
    """One result in three forms: for people, for `--json` and for `--summary`."""

    text: str
    json: dict[str, object]
    tidy: pd.DataFrame


def tidy_table(groups: Sequence[str], rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    """Each row is its groups, the name of a statistic, and the fields of an estimate."""
    return pd.DataFrame(list(rows), columns=[*groups, "statistic", *Estimate._fields], dtype=object)


@dataclass(frozen=True)
class Batch(Generic[Deal]):
    """`summarise` is given the rows as well as the tally if `keeps_rows` is set."""

    deals: Sequence[Deal]
    largest_chunk: int
    settings: Settings
    run_chunk: Callable[[Sequence[Deal], Stop], Chunk]
    summarise: Callable[[Chunk], Summary]
    keeps_rows: bool


@cache
def announce_compiling() -> None:
    message = "Compiling. This happens once, and takes up to a minute."
    on_first_compile(lambda: tqdm.write(message, file=sys.stderr))


def progress_bar(deals: int) -> "tqdm[NoReturn]":
    return tqdm(total=deals, unit=" deals", leave=False, disable=None)


def run_batch(batch: Batch[Deal], options: BatchOptions) -> None:
    announce_compiling()
    settings = {**batch.settings, "version": __version__}
    with csv_file(options.summary, settings) as summary_file:
        # What a user's own player prints must not end up among the results.
        with csv_file(options.out, settings) as rows_file, redirect_stdout(sys.stderr):
            total = _run(batch, options.jobs, rows_file)
        summary = batch.summarise(total)
        if summary_file:
            summary_file.append(summary.tidy)
    if options.as_json:
        echo_json(summary.json, settings)
    else:
        click.echo(summary.text + "\n")
        for name, value in settings.items():
            click.echo(f"{name}: {format_setting(value)}")


def _run(batch: Batch[Deal], jobs: int, rows_file: CsvFile | None) -> Chunk:
    chunks = run_chunks(batch.run_chunk, batch.deals, batch.largest_chunk, jobs)
    progress = progress_bar(len(batch.deals))
    tally: Integers = np.zeros((), np.int64)
    kept = []
    with closing(chunks), progress:
        for count, chunk in chunks:
            tally = tally + chunk.tally
            if rows_file and chunk.rows is not None:
                rows_file.append(chunk.rows)
            if batch.keeps_rows:
                kept.append(chunk.rows)
            progress.update(count)
    return Chunk(tally, pd.concat(kept) if kept else None)
