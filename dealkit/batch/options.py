"""The options that every batch has."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from dealkit.arguments import File, as_path, as_text, assignments, checked_seed, switch, whole
from dealkit.batch.declarations import Form, Names, Option, Topic
from dealkit.bots.sources import Named
from dealkit.deals import LAST_DEAL, deal_range, in_deal_order
from dealkit.errors import InputError
from dealkit.files.deal_lists import DealList, read_deal_list
from dealkit.files.drafts import STANDARD_OUTPUT
from dealkit.files.formats import DIALECTS, GERMAN, PLAIN
from dealkit.spelling import spelled
from dealkit.system.threads import MOST_THREADS, usable_cores
from dealkit.variants import Choices

FINEST_PRECISION = 1e-7
COARSEST_PRECISION = 1e6

_DIALECTS = Names(None, {PLAIN: "commas", GERMAN: "semicolons and decimal commas"})

NamedDeals = Sequence[Any]  # numbers, or whatever else a game takes for a deal


def up_to(highest: int) -> Callable[[object], int]:
    return lambda number: whole(number, highest)


def switch_option(help: str, topic: Topic | None = None) -> Option[bool, bool]:
    return Option(switch, help, default=False, form=Form.SWITCH, topic=topic)


def variants_option(
    choices: Choices, descriptions: Mapping[str, str]
) -> Option[str | Iterable[str], Sequence[str]]:
    meanings = {}
    for rule, values in choices.items():
        for value in values:
            mark = "  [default]" if value == values[0] else ""
            meanings[f"{rule}={value}"] = descriptions[f"{rule}={value}"] + mark
    return Option(
        assignments,
        "A variant of the rules, listed below. May be repeated.",
        (),
        Form.REPEATED,
        "NAME=VALUE",
        topic=Topic.RULES,
        names=Names("Variants for --rule", meanings),
    )


def _count_or_named(deals: object) -> int | NamedDeals:
    if isinstance(deals, range):
        return deals
    if isinstance(deals, PathLike) or hasattr(deals, "legal"):  # a single file or game
        return [deals]
    if isinstance(deals, str):
        is_file = "." in deals and not re.fullmatch(r"[\d.,_e+-]+", deals, re.I)
        return [deals] if is_file else whole(deals, LAST_DEAL)
    return list(deals) if isinstance(deals, Iterable) else whole(deals, LAST_DEAL)


def half_width(given: object) -> float:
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
        _count_or_named, "How many deals, as in 500 or 1e6.", metavar="N", topic=Topic.DEALS
    )
    _: KW_ONLY
    first: Option[float | None, int | None] = Option(
        up_to(LAST_DEAL),
        "The number of the first deal.  [default: 1]",
        metavar="N",
        topic=Topic.DEALS,
    )
    deals_from: Option[File | None, Path | None] = Option(
        as_path,
        "Take the deals from a list, or a table's deal column.",
        form=Form.INPUT_FILE,
        topic=Topic.DEALS,
    )
    precision: Option[float | None, float | None] = Option(
        half_width,
        "Run deals until the answer is known to within H either way: a share such as 1%.",
        metavar="H",
        topic=Topic.DEALS,
    )
    rules: Option[str | Iterable[str], Sequence[str]] = variants_option(
        {}, {}
    )  # each game has its own
    seed: Option[int, int] = Option(
        checked_seed,
        "Another seed gives other random choices, but the same deals.",
        default=0,
        metavar="N",
    )
    out: Option[File | None, Path | None] = Option(
        as_path,
        "Write a row for each deal to a .csv, .csv.gz or .parquet file, "
        "or with - to standard output.",
        form=Form.OUTPUT_FILE,
        topic=Topic.OUTPUT,
    )
    summary: Option[File | None, Path | None] = Option(
        as_path,
        "Write a row for each figure, in the same formats.",
        form=Form.OUTPUT_FILE,
        topic=Topic.OUTPUT,
    )
    csv_dialect: Option[str, str] = Option(
        _dialect,
        "excel-de writes CSV for a German spreadsheet.",
        default=PLAIN,
        metavar="NAME",
        topic=Topic.OUTPUT,
        names=_DIALECTS,
    )
    moves: Option[bool, bool] = switch_option(
        "Print the moves of a single deal, and add them to --out.", Topic.OUTPUT
    )
    details: Option[bool, bool] = switch_option(
        "Print every table, and all the settings.", Topic.OUTPUT
    )
    jobs: Option[int | None, int | None] = Option(
        up_to(MOST_THREADS),
        "How many cores to use.  [default: all]",
        metavar="N",
        topic=Topic.LONG_RUNS,
    )
    store: Option[File | None, Path | None] = Option(
        _store_file,
        "Keep finished work in this file, so that a later run goes on from there.",
        form=Form.INPUT_FILE,
        topic=Topic.LONG_RUNS,
    )
    scheduler: Option[str | None, str | None] = Option(
        str,
        "Run on this Dask cluster, or on a new one with `local`.",
        metavar="ADDRESS",
        topic=Topic.LONG_RUNS,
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

    def listed(
        self, choices: Choices, question: Mapping[str, str] | None = None, varied: str = ""
    ) -> DealList:
        """The deals of `deals_from`, which may be none, and the variants for the run."""
        if self.deals_from:
            return read_deal_list(self.deals_from, self.rules, choices, question, varied)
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
