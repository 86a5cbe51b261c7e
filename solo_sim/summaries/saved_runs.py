"""The tallies of runs, from files of rows and from stores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dealkit.batch.saved_runs import (
    FileLayout,
    SavedSettings,
    as_setting,
    first_conflict,
    one_of,
    read_rows,
    saved_settings,
)
from dealkit.batch.store import StoredTally, open_store
from dealkit.deals import LAST_DEAL
from dealkit.errors import InputError, located
from dealkit.files.cells import Cells, Row
from dealkit.files.drafts import is_sqlite
from dealkit.files.spreadsheets import whole_in_column
from dealkit.jit.arrays import Integers
from solo_sim.compiled.outcomes import AXES, CELLS, PAY_COLUMNS, SHAPE, payments
from solo_sim.jobs.change_tally import VARIED
from solo_sim.jobs.duplicate_tally import duplicate_tally
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import format_tariff, parse_tariff
from solo_sim.summaries import saved_changes

SIMULATE, COMPARE = "solo simulate", "solo compare"
_LAYOUT = FileLayout(
    needed={
        SIMULATE: (*AXES, *PAY_COLUMNS, "players", "rules", "tariff"),
        COMPARE: ("field", "name", *PAY_COLUMNS, "players", "rules", "tariff"),
    },
    results=("deal", "name", *AXES, "called", "tricks", "pay", "moves", "hand"),
    settings=(
        *("players", "field", "rules", "tariff", "held", "history", "contents", "effort", "seed"),
        *("picked", "code", "version"),
    ),
    numbers=("effort", "seed"),
    switches=("picked",),
)
_DEALS = range(1, LAST_DEAL + 1)
_CENTS = range(-(10**12), 10**12)
_OUTCOME = (*AXES, *PAY_COLUMNS, "tariff")


class SavedRun(NamedTuple):
    command: str
    settings: SavedSettings
    tally: Integers
    deals: tuple[int, int, int]  # how many, the lowest and the highest
    names: Sequence[str] = ()  # of a comparison's entries, or the terms of a varied run's values
    is_whole: bool = True  # else the store has more deals, which cannot be added to these


def read_runs(paths: Sequence[Path]) -> list[SavedRun]:
    """Files with the same settings make one run, as do stores. No deal counts twice in it."""
    in_files = _RunsInFiles()
    chunks = defaultdict[tuple[str, SavedSettings, tuple[str, ...]], list[StoredTally]](list)
    for path in paths:
        if not is_sqlite(path):
            read_rows(path, _LAYOUT, partial(in_files.take, path))
            continue
        with open_store(path) as store, located(path):
            found = [(run, list(store.every_tally(run.id))) for run in store.runs()]
            if not any(tallies for _, tallies in found):
                raise InputError("this store has no deal of Solo")
            for run, tallies in found:
                if tallies and run.command == VARIED:
                    settings = saved_settings(saved_changes.shared(run.settings), _LAYOUT)
                    terms = saved_changes.terms_in_store(run.settings)
                    chunks[VARIED, _with_players_in_short(settings), terms] += tallies
                elif tallies:
                    settings = _in_one_form(run.command, saved_settings(run.settings, _LAYOUT))
                    chunks[run.command, settings, tuple(run.settings["players"])] += tallies
    stored = (_added_up(*key, tallies) for key, tallies in chunks.items())
    distinct = {_identity(run): run for run in [*in_files.runs(), *in_files.varied_runs(), *stored]}
    return [distinct[key] for key in sorted(distinct)]


def _identity(run: SavedRun) -> tuple[bool, SavedSettings, tuple[int, int, int], str]:
    """What a file and a store of one run have alike."""
    if run.command != VARIED:
        return run.command != SIMULATE, run.settings, run.deals, ""
    # In a store, its `code` also covers the pairing.
    settings = tuple(item for item in run.settings if item[0] != "code")
    return False, settings, run.deals, ",".join(run.names)


@cache
def _in_one_form(command: str, settings: SavedSettings) -> SavedSettings:
    """The tariff and the players may be written in full or in short."""
    texts = dict(settings)
    Rules.parse(texts["rules"].split())
    texts["tariff"] = format_tariff(parse_tariff(texts["tariff"]))
    settings = tuple(texts.items())
    return _with_players_in_short(settings) if command == SIMULATE else settings


def _with_players_in_short(settings: SavedSettings) -> SavedSettings:
    texts = dict(settings)
    name, *others = set(texts["players"].split(","))
    if not others:
        texts["players"] = name
    return tuple(texts.items())


def _added_up(
    command: str, settings: SavedSettings, names: Sequence[str], chunks: list[StoredTally]
) -> SavedRun:
    # A list of deals may have been picked by result, so it counts only where there is nothing else.
    usable = [chunk for chunk in chunks if not chunk.list] or chunks
    usable.sort(key=lambda chunk: (chunk.first, -chunk.last))
    total = np.zeros((), object)
    reached = 0
    is_whole = len(usable) == len(chunks)
    for chunk in usable:
        if chunk.first > reached:
            total = total + np.array(chunk.tally, object)
            reached = chunk.last
        elif chunk.list or chunk.last > reached:
            is_whole = False
    if command == SIMULATE:
        tally = total[:CELLS]
        count = tally.sum()
    elif command == VARIED:
        tally = total
        count = total[:CELLS].sum()
    else:
        tally = total
        count = total[0, -1]
    if count == 1:
        settings = _as_picked(settings)
    return SavedRun(command, settings, tally, (count, usable[0].first, reached), names, is_whole)


_Run = tuple[str, SavedSettings]  # with its command
_Part = tuple[Integers, Integers]  # deals, and for each its cell or else the pay over four seats


class _RunsInFiles:
    def __init__(self) -> None:
        self._spans = defaultdict[_Run, dict[Path, tuple[int, int]]](dict)
        self._entries = defaultdict[_Run, dict[str, list[_Part]]](dict)

    def take(self, path: Path, command: str, settings: SavedSettings, batch: Cells) -> None:
        def entry_of(row: Row) -> tuple[_Run, str]:
            name = as_setting(row["name"]) if command == COMPARE else ""
            return (command, _in_one_form(command, settings)), name

        for (run, name), cells in batch.groups(["name"], entry_of):
            deals = cells.wholes("deal", _DEALS)
            if command == COMPARE:
                numbers = np.sum([cells.wholes(column, _CENTS) for column in PAY_COLUMNS], axis=0)
            else:
                numbers = cells.each(_OUTCOME, lambda row: _cell(tuple(row.values())), np.int64)
            self._entries[run].setdefault(name, []).append((deals, numbers))
            ends = int(deals.min()), int(deals.max()), *self._spans[run].get(path, ())
            self._spans[run][path] = min(ends), max(ends)

    def runs(self) -> Iterator[SavedRun]:
        for (command, settings), entries in self._entries.items():
            names = _in_order(entries, dict(settings)["players"])
            deals, numbers = zip(*(_once_each(entries[name]) for name in names), strict=True)
            if not all(np.array_equal(some, deals[0]) for some in deals):
                raise InputError("the entries of a comparison do not have the same deals")
            span = len(deals[0]), int(deals[0][0]), int(deals[0][-1])
            if len(deals[0]) == 1 or not _has_no_gap(self._spans[command, settings], deals[0]):
                settings = _as_picked(settings)
            if command == COMPARE:
                yield SavedRun(command, settings, duplicate_tally(numbers), span, names)
            else:
                yield SavedRun(command, settings, np.bincount(numbers[0], minlength=CELLS), span)

    def varied_runs(self) -> Iterator[SavedRun]:
        """Runs of the same files and deals, which differ only in their rules or their tariff."""
        alike = defaultdict[tuple[SavedSettings, frozenset[Path]], list[_Run]](list)
        for run, spans in self._spans.items():
            if run[0] == SIMULATE:
                settings = tuple(saved_changes.shared(dict(run[1])).items())
                alike[settings, frozenset(spans)].append(run)
        for (settings, _), runs in alike.items():
            terms = [saved_changes.terms_in_file(run[1]) for run in runs]
            if not len(set(terms)) == len(terms) > 1:
                continue
            deals, cells = zip(*(_once_each(self._entries[run][""]) for run in runs), strict=True)
            are_paired = all(np.array_equal(some, deals[0]) for some in deals)
            if are_paired and len(deals[0]) > 1 and _has_no_gap(self._spans[runs[0]], deals[0]):
                span = len(deals[0]), int(deals[0][0]), int(deals[0][-1])
                tally = saved_changes.varied_tally(terms, cells)
                yield SavedRun(VARIED, settings, tally, span, terms)


def _as_picked(settings: SavedSettings) -> SavedSettings:
    return tuple((dict(settings) | {"picked": "yes"}).items())


def _has_no_gap(spans: dict[Path, tuple[int, int]], deals: Integers) -> bool:
    """Whether each file's span is among the deals. Rows may have been deleted for their result."""
    places = np.searchsorted(deals, list(spans.values()))
    return bool((np.diff(places) == np.diff(list(spans.values()))).all())


def _in_order(names: Iterable[str], players: str) -> list[str]:
    """As the setting lists them, since a spreadsheet may have sorted the rows."""
    listed = ",".join(map(as_setting, players.split(",")))
    return sorted(names, key=lambda name: f",{listed},".find(f",{name},"))


def _once_each(parts: Sequence[_Part]) -> _Part:
    deals, numbers = map(np.concatenate, zip(*parts, strict=True))
    if (row := first_conflict(deals, numbers)) is not None:
        raise InputError(f"deal {deals[row]} has two different results under the same settings")
    distinct, firsts = np.unique(deals, return_index=True)
    return distinct, numbers[firsts]


@cache
def _cell(cells: tuple[str, ...]) -> int:
    row = dict(zip(_OUTCOME, cells, strict=True))
    row["partner"] = row["partner"] or row["declarer"]
    row["ending_by"] = row["ending_by"] or str(AXES["ending_by"][0])
    places = []
    for axis, choices in AXES.items():
        if isinstance(choices[0], int):
            allowed = range(choices[0], choices[0] + len(choices))
            places.append(choices.index(whole_in_column(row, axis, allowed)))
        else:
            places.append(choices.index(one_of(row, axis, list(map(str, choices)))))
    cell = int(np.ravel_multi_index(places, SHAPE))
    paid = [whole_in_column(row, column, _CENTS) for column in PAY_COLUMNS]
    if paid != payments(parse_tariff(row["tariff"]))[cell].tolist():
        raise InputError("the pay is not what the tariff gives for this game")
    return cell
