"""The formats of --out and --summary, and reading them back."""

import gzip
import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from dealkit.batch import parquet_file
from dealkit.batch.export import open_rows_file
from dealkit.errors import InputError
from dealkit.files.drafts import Draft
from hermann_solver import api as hermann
from solo_sim import api as solo
from solo_sim.summaries.saved_runs import read_runs
from tests.support import FAULTS, ROOT, read_rows, refusal, report, run, run_json

CASES = ROOT / "tests" / "cases"


def as_text(frame):
    return frame.drop(columns="seconds", errors="ignore").to_csv(float_format="%.10g")


@pytest.mark.parametrize(
    "command",
    [
        "solo simulate --deals 90 --hands --moves",
        "solo compare bold book --deals 9",
        "hermann simulate --player greedy --deals 3",
    ],
)
@pytest.mark.usefixtures("tiny_chunks")
def test_every_format_has_the_same_rows_and_summary(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(parquet_file, "BYTES_IN_A_GROUP", 1)
    for ending in "csv", "CSV.GZ", "parquet":
        run(*command.split(), "--out", f"rows.{ending}", "--summary", f"sums.{ending}")
    assert parquet.ParquetFile("rows.parquet").num_row_groups > 1
    for name in "rows", "sums":
        expected = as_text(pd.read_csv(f"{name}.csv", dtype={"code": str}))
        assert as_text(pd.read_csv(f"{name}.CSV.GZ", dtype={"code": str})) == expected
        assert as_text(pd.read_parquet(f"{name}.parquet")) == expected
    listed = ["--deals-from", "rows.parquet"], ["--deals-from", "rows.CSV.GZ"]
    again = [run_json(*command.partition(" --deals")[0].split(), *option) for option in listed]
    assert again[0] == again[1]
    assert again[0]["deal_numbers"] == read_rows("sums.csv")[0]["deal_numbers"]


def test_parquet_has_types_and_a_csv_row_is_short(tmp_path):
    for name in "rows.parquet", "rows.csv":
        solo.simulate(2000, first=1_000_001, rows=False, out=tmp_path / name)
    types = pd.read_parquet(tmp_path / "rows.parquet").dtypes.astype(str)
    expected = ["int64", "category", "Int64", "int64", "category", "int64", "bool"]
    assert (
        types[["deal", "game", "partner", "pay_1", "tariff", "seed", "picked"]].tolist() == expected
    )
    assert (tmp_path / "rows.csv").stat().st_size <= 125 * 2000
    [run_] = read_runs([tmp_path / "rows.parquet", tmp_path / "rows.csv"])
    assert run_.deals == (2000, 1_000_001, 1_002_000)


def test_a_column_keeps_its_type_with_gaps_and_with_files(tmp_path):
    with Draft(tmp_path / "rows.parquet") as draft:
        file = open_rows_file(draft, {})
        file.append(pd.DataFrame({"deal": [1], "won": [None], "seconds": [0.0]}, dtype=object))
        file.append(pd.DataFrame({"deal": [2], "won": [1], "seconds": [0.5]}))
        file.close()
        draft.finish()
    assert parquet.read_table(tmp_path / "rows.parquet")["won"].to_pylist() == [None, 1]
    (tmp_path / "deal.txt").write_text(str(hermann.Game.deal(1)))
    out = tmp_path / "mixed.parquet"
    run("hermann", "simulate", 2, tmp_path / "deal.txt", "--player", "greedy", "--out", out)
    assert pd.read_parquet(out)["deal"].tolist() == ["2", str(tmp_path / "deal.txt")]


def test_a_csv_quotes_what_it_must_and_keeps_text_from_being_a_formula(tmp_path):
    names = ['a,"b"\nc', "=1", "ü;"]
    rows = pd.DataFrame({"name": names, "pay": [-1.5, None, 2.0], "n": [-3, 10**12, 0]})
    with Draft(tmp_path / "rows.csv.gz") as draft:
        file = open_rows_file(draft, {"players": ["-a", "b"]})
        file.append(rows)
        file.close()
        assert draft.finish(is_whole=False) == tmp_path / "rows.partial.csv.gz"
    expected = rows.assign(name=[names[0], "'=1", names[2]], players="'-a,b")
    written = gzip.decompress((tmp_path / "rows.partial.csv.gz").read_bytes()).decode()
    assert written == expected.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize("option", ["--out", "--summary"])
@pytest.mark.parametrize("name", ["rows.xlsx", "rows.json", "rows.parquet.gz"])
def test_another_ending_is_refused_before_any_work(tmp_path, option, name):
    line = refusal("solo", "simulate", "--deals", "1e15", option, tmp_path / name)
    assert "must end in .csv, .csv.gz or .parquet" in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["rows.parquet", "rows.csv.gz"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name):
    solo.simulate(50, out=tmp_path / name)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-20])
    assert "damaged" in refusal("solo", "simulate", "--deals-from", tmp_path / name)


def test_another_programs_parquet_is_a_list_of_deals(tmp_path):
    listed = ["solo", "simulate", "--deals-from", tmp_path / "deals.parquet"]
    parquet.write_table(pa.table({"Deal": [7.0, 8.0], "notes": [[1], []]}), listed[-1])
    assert run_json(*listed)["deal_numbers"] == "7 to 8"
    parquet.write_table(pa.table({"deal": [7, None]}), listed[-1])
    assert "row 2: deal" in refusal(*listed)


def test_a_tariff_names_only_what_differs(tmp_path):
    solo.simulate(3, tariff={"tou": 9, "solo": 2}, out=tmp_path / "rows.csv")
    assert read_rows(tmp_path / "rows.csv")[0]["tariff"] == "tou=9"


@pytest.mark.parametrize("name", ["rows.csv", "rows.parquet"])  # it wrote CSV under any name
def test_rows_from_release_0_2_0_are_read_whole(tmp_path, name):
    old = shutil.copy(CASES / "solo_rows_0.2.0.csv", tmp_path / name)
    [found] = read_runs([old])
    assert found.deals == (12, 1, 12)
    assert dict(found.settings)["tariff"] == "solo=4"
    assert run_json("solo", "simulate", "--deals-from", old)["deal_numbers"] == "1 to 12"


def test_a_file_name_that_is_not_utf_8_is_written_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/solo_thresholds.toml", "gr\udcfcn.toml")
    solo.compare(["gr\udcfcn.toml"], 1, out="rows.parquet")
    assert pd.read_parquet("rows.parquet")["name"].item() == r"gr\udcfcn.toml"


def test_a_flipped_bit_in_parquet_is_never_a_traceback_or_another_figure():
    solo.simulate(40, out="rows.parquet")
    right, contents = run_json("solo", "simulate", "--deals", 40), Path("rows.parquet").read_bytes()
    for place in range(4, len(contents), 97):
        flipped = contents[:place] + bytes([contents[place] ^ 4]) + contents[place + 1 :]
        Path("flipped.parquet").write_bytes(flipped)
        try:
            summary = solo.simulate(deals_from="flipped.parquet", rows=False).summary
        except InputError:
            continue
        assert summary["n"].max() == right["deals"]


def test_tables_come_back_from_other_programs():
    assert "12, from 1 to 12" in report("solo", FAULTS / "saved_by_r.csv")
    assert "from 1 to" in report("solo", FAULTS / "indexed.parquet")
    assert run_json("hermann", "solve", "--deals-from", FAULTS / "range_ansi.txt")["deals"] == 6
    pd.DataFrame({"deal": [1e15], "blob": [b"\xff"]}).to_parquet("duck.parquet")
    assert solo.simulate(deals_from="duck.parquet").rows["deal"].tolist() == [10**15]


def test_our_parquet_suits_every_reader():
    rows = solo.simulate(40, out="rows.parquet").rows
    encodings = parquet.ParquetFile("rows.parquet").metadata.row_group(0).column(0).encodings
    assert not any("DELTA" in name for name in encodings)
    assert (rows["tricks"] * 100).max() == 600
