"""Making one run of the rows that several files have of it."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from dealkit.batch.saved_runs import first_conflict
from dealkit.errors import InputError
from dealkit.jit.arrays import Integers
from hermann_solver.summaries.saved_rows import Flags, SavedRows

R = TypeVar("R", bound=SavedRows)


class Source(NamedTuple):
    path: Path
    unit: str = ""  # line or row; a store has neither
    numbers: Integers | None = None

    def place_of(self, row: int) -> str:
        if self.numbers is None:
            return str(self.path)
        return f"{self.path}: {self.unit} {self.numbers[row]}"


class Part(NamedTuple, Generic[R]):
    """Some rows of a run, from one file."""

    rows: R
    source: Source
    is_picked: bool
    is_trusted: bool  # else a user may have deleted rows, or picked them without saying so


class Run(NamedTuple, Generic[R]):
    """Each deal once, in order."""

    unpicked: R
    picked: R


def merged(parts: Sequence[Part[R]], positions: Sequence[str]) -> Run[R]:
    """`positions` has the names of the deals -1, -2 and so on."""
    rows = type(parts[0].rows).joined([part.rows for part in parts])
    interrupted = rows.deals[rows.is_interrupted]
    if (np.diff(rows.deals) <= 0).any():
        _refuse_conflicts(rows, parts, positions)
        rows = _best_of_each(rows)
    is_unpicked = _are_unpicked(rows.deals, parts, interrupted)
    return Run(rows if is_unpicked.all() else rows.only(is_unpicked), rows.only(~is_unpicked))


def _refuse_conflicts(rows: R, parts: Sequence[Part[R]], positions: Sequence[str]) -> None:
    settled = np.flatnonzero(rows.is_settled)
    conflict = first_conflict(rows.deals[settled], *(column[settled] for column in rows.outcome))
    if conflict is None:
        return
    row = settled[conflict]
    deal = rows.deals[row]
    for part in parts:
        if row < len(part.rows):
            raise InputError(
                f"{part.source.place_of(row)}: deal {deal if deal > 0 else positions[~deal]}"
                " has another result elsewhere, under the same settings"
            )
        row -= len(part.rows)


def _best_of_each(rows: R) -> R:
    order = np.lexsort([*reversed(rows.worth), rows.deals])
    is_last = np.append(np.diff(rows.deals[order]) > 0, True)
    return rows.only(order[is_last])


def _are_unpicked(deals: Integers, parts: Sequence[Part[R]], interrupted: Integers) -> Flags:
    """Rows may have been deleted for their result. Only Ctrl-C leaves a gap of its own."""
    is_unpicked = np.zeros(len(deals), bool)
    is_known = np.zeros(len(deals), bool)
    unproven = defaultdict[Path, list[Integers]](list)
    for part in parts:
        numbered = part.rows.deals[part.rows.deals > 0]  # a position is always picked
        if part.is_picked or not len(numbered):
            continue
        places = np.searchsorted(deals, numbered)
        is_known[places] = True
        if part.is_trusted:
            is_unpicked[places] = True
        else:
            unproven[part.source.path].append(places)
    known = deals[is_known]
    before_gaps = known[:-1][np.diff(known) > 1]
    before_gaps = before_gaps[~np.isin(before_gaps, interrupted)]
    for of_file in unproven.values():
        places = np.concatenate(of_file)
        first, last = deals[places.min()], deals[places.max()]
        if first == last:
            has_no_gap = _count_between(known, first - 1, last + 1) > 1
        else:
            has_no_gap = not _count_between(before_gaps, first, last - 1)
        is_unpicked[places] |= has_no_gap
    if is_unpicked.sum() == 1:  # it has no gap, but may be all that is left of a filtered file
        is_unpicked[:] = False
    return is_unpicked


def _count_between(ascending: Integers, least: int, most: int) -> int:
    return int(np.searchsorted(ascending, most, "right") - np.searchsorted(ascending, least))
