"""The options that every batch has."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from dealkit.arguments import File, as_path, as_text, assignments, checked_seed, switch, whole
from dealkit.batch.declarations import Form, Option
from dealkit.bots.sources import Named
from dealkit.deals import LAST_DEAL, deal_range, in_deal_order
from dealkit.errors import InputError
from dealkit.files.deal_lists import DealList, read_deal_list
from dealkit.files.drafts import STANDARD_OUTPUT
from dealkit.files.formats import DIALECTS, PLAIN
from dealkit.spelling import spelled
from dealkit.system.threads import MOST_THREADS, usable_cores
from dealkit.variants import Choices

FINEST_PRECISION = 1e-7
COARSEST_PRECISION = 1e6

NamedDeals = Sequence[Any]  # numbers, or whatever else a game takes for a deal


def up_to(highest: int) -> Callable[[object], int]:
    return lambda number: whole(number, highest)


def switch_option(help: str) -> Option[bool, bool]:
    return Option(switch, help, default=False, form=Form.SWITCH)


def _count_or_named(deals: object) -> int | NamedDeals:
    if isinstance(deals, range):
        return deals
    if isinstance(deals, PathLike) or hasattr(deals, "legal"):  # a single file or game
        return [deals]
    if isinstance(deals, str):
        is_file = "." in deals and not re.fullmatch(r"[\d.,_e+-]+", deals, re.I)
        return [deals] if is_file else whole(deals, LAST_DEAL)
    return list(deals) if isinstance(deals, Iterable) else whole(deals, LAST_DEAL)


def _half_width(given: object) -> float:
    text = str(given).strip()
    if not re.fullmatch(r"(\d*\.?\d+|0,\d+)(e-?\d{1,2})?%?", text, re.I | re.ASCII):
        raise InputError(f"{text!r} is not a half-width such as 0.001")
    number = float(text.rstrip("%").replace(",", "."))
    if text.endswith("%"):
        number /= 100
    if not FINEST_PRECISION <= number <= COARSEST_PRECISION:
        raise InputError(f"{text} is not between 0.0000001 and 1,000,000")
    return number


def _dialect(given: object) -> str:
    if (dialect := as_text(given, PLAIN).lower()) not in DIALECTS:
        raise InputError(f"it is {' or '.join(DIALECTS)}, not {given!r}")
    return dialect


def _store_file(given: object) -> Path:
    if (path := as_path(given)) == STANDARD_OUTPUT:
        raise InputError("it needs a file, and cannot be standard output")
    return path


@dataclass
class Entries:
    """A comparison has this as its last base, which makes the names its first argument."""

    names: Named | Sequence[Named]


@dataclass
class BatchOptions:
    deals: Option[float | Iterable[Any] | File | object, int | NamedDeals | None] = Option(
        _count_or_named, "How many consecutive deals.", metavar="N"
    )
    _: KW_ONLY
    first: Option[float | None, int | None] = Option(
        up_to(LAST_DEAL), "The first deal.  [default: 1]", metavar="N"
    )
    deals_from: Option[File | None, Path | None] = Option(
        as_path, "A list of deals, or a table with a deal column.", form=Form.INPUT_FILE
    )
    precision: Option[float | None, float | None] = Option(
        _half_width, "As many deals as an interval of this half-width takes.", metavar="H"
    )
    rules: Option[str | Iterable[str], Sequence[str]] = Option(
        assignments, "A variant; may be repeated.", (), Form.REPEATED, "NAME=VALUE"
    )
    seed: Option[int, int] = Option(checked_seed, "Seeds random choices.", default=0, metavar="N")
    out: Option[File | None, Path | None] = Option(
        as_path, "Write a row for each deal: .csv, .csv.gz, .parquet or -.", form=Form.OUTPUT_FILE
    )
    summary: Option[File | None, Path | None] = Option(
        as_path, "Write the summary as a tidy table, likewise.", form=Form.OUTPUT_FILE
    )
    csv_dialect: Option[str, str] = Option(
        _dialect, "excel-de suits a German spreadsheet.", default=PLAIN, metavar="NAME"
    )
    moves: Option[bool, bool] = switch_option("Add the moves: to the rows, and for a single deal.")
    details: Option[bool, bool] = switch_option("Print every table, and all the settings.")
    jobs: Option[int | None, int | None] = Option(
        up_to(MOST_THREADS), "Threads.  [default: every core]", metavar="N"
    )
    store: Option[File | None, Path | None] = Option(
        _store_file,
        "Keep finished work in this file, and skip what is there.",
        form=Form.INPUT_FILE,
    )
    scheduler: Option[str | None, str | None] = Option(
        str, "Run on Dask. local starts a cluster here.", metavar="ADDRESS"
    )

    def __post_init__(self) -> None:
        if self.named_deals is not None and (self.first or self.deals_from or self.precision):
            raise both_named_and_chosen()
        ways = [way for way in (self.deals, self.deals_from, self.precision) if way is not None]
        if len(ways) > 1:
            count, listed, precision = map(spelled, ("deals", "deals_from", "precision"))
            raise InputError(f"give only one of {count}, {listed} and {precision}")
        if self.first and self.deals_from:
            raise InputError(f"{spelled('first')} does not go with {spelled('deals_from')}")

    @property
    def named_deals(self) -> NamedDeals | None:
        return None if isinstance(self.deals, int) else self.deals

    @property
    def threads(self) -> int:
        return self.jobs or usable_cores()

    def listed(self, choices: Choices, question: Mapping[str, str] | None = None) -> DealList:
        """The deals of `deals_from`, which may be none, and the variants for the run."""
        if self.deals_from:
            return read_deal_list(self.deals_from, self.rules, choices, question)
        return DealList([], self.rules)

    def consecutive(self, default_count: int) -> range:
        count = self.deals if isinstance(self.deals, int) else default_count
        return deal_range(self.first or 1, count)

    def refuse(self, keywords: Iterable[str], reason: str) -> None:
        """Raises InputError if one of these options is given, since it would be dropped."""
        for keyword in keywords:
            if getattr(self, keyword):
                raise InputError(f"{spelled(keyword)} cannot be used here: {reason}")


def both_named_and_chosen() -> InputError:
    return InputError(
        f"name deals, or choose them with options such as {spelled('first')}, but not both"
    )


def deal_numbers(deals: NamedDeals) -> Sequence[int]:
    if isinstance(deals, range):
        return in_deal_order(deals)
    return in_deal_order(whole(deal, LAST_DEAL) for deal in deals)
