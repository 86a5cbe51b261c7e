"""The options that every batch has, on the command line and in Python alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dealkit.deals import deal_range
from dealkit.errors import InputError
from dealkit.files.deal_lists import DealList, read_deal_list
from dealkit.files.drafts import STANDARD_OUTPUT
from dealkit.files.formats import PLAIN
from dealkit.variants import Choices

FINEST_PRECISION, COARSEST_PRECISION = 1e-7, 1e6


@dataclass(frozen=True)
class Options:
    count: int | None = None
    first: int | None = None
    deals_from: Path | None = None
    precision: float | None = None
    jobs: int = 1
    out: Path | None = None
    summary: Path | None = None
    csv_dialect: str = PLAIN
    store: Path | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        count, first, listed, precision = map(
            self.spelled, ("deals", "first", "deals_from", "precision")
        )
        if sum(map(bool, (self.count, self.deals_from, self.precision))) > 1:
            raise InputError(f"give only one of {count}, {listed} and {precision}")
        if self.store == STANDARD_OUTPUT:
            raise InputError(f"{self.spelled('store')} needs a file, and cannot be standard output")
        if self.first and self.deals_from:
            raise InputError(f"{first} does not go with {listed}")

    def spelled(self, option: str, file: Path | None = None) -> str:
        """An option as this user writes it, for a message."""
        return f"{option}={str(file)!r}" if file else option

    def listed(
        self, variants: Sequence[str], choices: Choices, question: Mapping[str, str] | None = None
    ) -> DealList:
        """The deals of `deals_from`, which may be none, and the variants for the run."""
        if self.deals_from:
            return read_deal_list(self.deals_from, variants, choices, question)
        return DealList([], variants)

    def consecutive(self, default_count: int) -> range:
        return deal_range(self.first or 1, self.count or default_count)

    def check_beside_named_deals(self) -> None:
        if any((self.count, self.first, self.deals_from, self.precision)):
            raise InputError(
                f"name deals, or choose them with options such as {self.spelled('first')},"
                " but not both"
            )
