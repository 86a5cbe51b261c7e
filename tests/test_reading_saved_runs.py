"""Saved runs are read a column at a time, and still as if line by line."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealkit.batch import store
from dealkit.errors import InputError
from dealkit.files import csv_cells, tables
from hermann_solver.summaries.saved_runs import read_runs
from tests.support import ROOT, run

HEADER = "deal,won,piled,player,rules"


def games(name, deals):
    rows = (f"{deal},0,{deal % 100},greedy,deal=stuck" for deal in deals)
    Path(name).write_text("\n".join([HEADER, *rows]))
    return Path(name)


def only_run(*paths):
    [found] = read_runs(list(map(Path, paths))).players.values()
    return found


def steps_to_read(paths):
    """The lines of Python that are run."""
    steps = 0

    def count(*_):
        nonlocal steps
        steps += 1
        return count

    read_runs(paths)  # for its imports and caches
    before = sys.gettrace()
    sys.settrace(count)
    try:
        read_runs(paths)
    finally:
        sys.settrace(before)
    return steps


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_more_rows_take_no_more_steps_in_python(ending):
    def steps(count):
        path = games("rows.csv", range(1, count + 1))
        pd.read_csv(path).to_parquet("rows.parquet")
        return steps_to_read([Path(f"rows.{ending}")])

    assert steps(20_000) < 1.1 * steps(200)


def test_each_further_file_takes_as_many_steps_as_the_last():
    paths = [games(f"{n}.csv", range(100 * n + 1, 100 * n + 4)) for n in range(120)]
    few, more, most = (steps_to_read(paths[:count]) for count in (40, 80, 120))
    assert most - more < 1.01 * (more - few)
    assert len(only_run(*paths).unpicked) == 360


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text('a1,,"" \n', max_size=14), st.integers(0, 9))
def test_arrow_splits_lines_as_the_csv_module_does(text, letters):
    def cells():
        try:
            return [
                (line, *row)
                for batch in tables.CsvTable(f"deal,x\n1,2\n{text}").batches()
                for row, some in batch.groups(["deal", "x"], lambda row: tuple(row.values()))
                for line in some.numbers
            ]
        except InputError as error:
            return [str(error)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(csv_cells, "_LETTERS_AT_ONCE", letters)
        found = cells()
        patch.setattr(csv_cells, "_split_evenly", lambda *_: None)
        assert sorted(found) == sorted(cells())


@pytest.mark.parametrize(
    "above", ["", "\n", ",,,,\n", f"{HEADER}\n", '99,0,1,"greedy\n",deal=stuck\n', ",\n"]
)
def test_an_error_names_its_line_in_a_later_batch(monkeypatch, above):
    monkeypatch.setattr(csv_cells, "_LETTERS_AT_ONCE", 100)
    path = games("rows.csv", range(1, 41))
    path.write_text(path.read_text().replace("\n20,", f"\n{above}20,").replace(",0,30,", ",0,x,"))
    line = 31 + above.count("\n")
    with pytest.raises(InputError, match=f"rows.csv: line {line}: piled: 'x' is not a whole"):
        only_run(path)


def test_a_conflict_names_the_later_file_and_its_row(monkeypatch):
    monkeypatch.setattr(tables, "_ROWS_AT_ONCE", 7)
    rows = pd.read_csv(games("first.csv", range(1, 41)))
    rows.loc[rows["deal"] == 33, "piled"] = 0
    rows[10:].set_index(pd.RangeIndex(11, 41, name="deal")).drop(columns="deal").to_parquet("later")
    with pytest.raises(InputError, match="later: row 23: deal 33 has another result"):
        only_run("first.csv", "later")


def test_a_gap_counts_unless_another_file_fills_it():
    holed = games("holed.csv", [1, 2, 4, 5])
    assert only_run(holed, games("apart.csv", [8, 9])).unpicked.deals.tolist() == [8, 9]
    assert only_run(holed, games("plug.csv", [3])).unpicked.deals.tolist() == [1, 2, 3, 4, 5]


def test_a_store_is_read_whole_in_small_batches(monkeypatch):
    monkeypatch.setattr(store, "_ROWS_AT_ONCE", 2)
    options = "--player", "greedy", "--store", "s.db"
    for deal in range(1, 6):
        run("hermann", "simulate", deal, *options)
    run("hermann", "simulate", "--deals", 300, "--out", "rows.csv", *options)
    piled = only_run("s.db").unpicked.piled
    assert np.array_equal(piled, pd.read_csv("rows.csv")["piled"])


@pytest.mark.parametrize(
    ("game", "package", "options"),
    [("hermann", "hermann_solver", ["--player", "greedy"]), ("solo", "solo_sim", [])],
)
def test_a_report_imports_neither_the_compiler_nor_pandas(game, package, options):
    for name in "rows.csv", "rows.parquet":
        run(game, "simulate", "--deals", 9, *options, "--out", name)
    shutil.copy(ROOT / "tests/cases/store_format_1.db", "old.db")
    arguments = ["report", "rows.csv", "rows.parquet", "old.db", "--out", "page.html"]
    code = f"""
import atexit, sys
sys.path.insert(0, {str(ROOT)!r})
atexit.register(lambda: print(*sys.modules))
from {package}.commands import {game}
{game}({arguments})
"""
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "matplotlib" in modules
    assert not {"numba", "pandas"} & set(modules)
