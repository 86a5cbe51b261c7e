"""The options that every batch command has."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dealkit.errors import InputError
from dealkit.files.deal_lists import read_deal_list
from dealkit.system import control_groups, memory
from hermann_solver import api as hermann
from solo_sim import api as solo
from tests.support import refusal, run, run_json


@pytest.mark.parametrize(
    "text",
    [
        "7\n12\n1000001\n",
        "\ufeff1,000,001 \r\n\r\n12, 7;7\t# the hard ones",
        "7,12,1000001",
        "deal\n7\n12\n1,000,001",
        "deal\n7E+00\n1,20E+01\n1.000001e6",
        "Results of May\n\nResult;DEAL\nwon;12\n;\nlost;1.000.001\nlost;7,00\nlost;12",
        'sep=,\n"name", "Deal"\n"a, b", "7"\nb,12.0\nc,"1,000,001"\n',
    ],
)
def test_lists_of_deals(tmp_path, text):
    (tmp_path / "deals").write_text(text)
    assert read_deal_list(tmp_path / "deals", [], {}).deals == [7, 12, 1_000_001]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no deal numbers"),
        ("deal\n", "no deal numbers"),
        ("5\n100,200,300", "line 2: 100,200,300 is ambiguous"),
        ("1,000,2", "ambiguous"),
        ("1-2,500", "ambiguous"),
        ("1.000", "ambiguous"),
        ("5\n0", "line 2: 0 is not between"),
        ("number,result\n5,won", "no column named deal"),
        ("deal,result\n1.00001E+12,won", "line 2: deal: 1.00001E+12 has lost digits"),
        ("deal,result\nmine.txt,won", "not a whole number"),
        ("deal;result\n2.000;won", "ambiguous"),
        ("deal,result\n,won", "line 2"),
        ("deal,result\n1,000,won", "more cells than the header"),
    ],
)
def test_bad_lists_of_deals(tmp_path, text, cause):
    (tmp_path / "deals").write_text(text)
    assert cause in refusal("solo", "simulate", "--deals-from", tmp_path / "deals")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text('deal\n\r\0",;.e+-019 ²', max_size=30))
def test_any_text_is_a_list_of_deals_or_an_input_error(tmp_path, text):
    (tmp_path / "deals").write_text(text)
    with suppress(InputError):
        assert min(read_deal_list(tmp_path / "deals", [], {}).deals) >= 1


def test_a_german_spreadsheet_gets_the_same_figures(tmp_path):
    tables = {}
    for dialect, form in {"plain": {}, "Excel-DE": {"sep": ";", "decimal": ","}}.items():
        out, summary = tmp_path / f"{dialect}.csv", tmp_path / "summary.csv"
        options = ["--out", out, "--summary", summary, "--csv-dialect", dialect]
        run("solo", "compare", "bold", "timid", "--deals", 99, "--first", 5, *options)
        tables[dialect] = [pd.read_csv(path, **form) for path in (out, summary)]
    for plain, german in zip(*tables.values(), strict=True):
        pd.testing.assert_frame_equal(plain, german)
    assert out.read_bytes().startswith(b"\xef\xbb\xbfdeal;name;pay;")
    assert run_json("solo", "simulate", "--deals-from", out)["deal_numbers"] == "5 to 103"


def test_precision_runs_as_many_deals_as_it_takes():
    result = run("solo", "simulate", "--precision", "0,05", "--json")
    found = run_json("solo", "simulate", "--precision", "0.05")
    assert f"takes {found['deals']:,} deals" in result.stderr
    assert 0.047 < max(seat["high"] - seat["value"] for seat in found["seats"]) <= 0.05
    winnable = run_json("hermann", "solve", "--precision", "8%", "--budget", "4e4")["winnable"]
    assert winnable["high"] - winnable["low"] <= 0.16


def test_unknown_deals_put_a_precision_out_of_reach():
    line = refusal("hermann", "solve", "--precision", 0.01, "--budget", 100)
    assert "out of reach" in line
    assert "--budget" in line


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--precision 1", "fraction of 1"),
        ("--precision 0", "not between"),
        ("--precision nan", "not a half-width"),
        ("--precision 0.1 --deals 5", "only one of"),
        ("--deals-from x --first 5", "does not go with"),
        ("5 --precision 0.1", "not both"),
        ("--store x --out ./x", "the same file as --store"),
        ("--deals-from x --summary x", "an input of this run"),
        ("--deals 1e15 --out nowhere/x", "No such file"),
        ("--deals 1e15 --summary nowhere/x", "No such file"),
        ("--deals 1e15 --store nowhere/x", "unable to open"),
        ("--scheduler nonsense://x", "no scheduler answers"),
    ],
)
def test_bad_options(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x").write_text("5")
    assert cause in refusal("hermann", "solve", *arguments.split())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["5"]


@pytest.fixture(params=[1, 2])
def container(request, tmp_path, monkeypatch):
    """A limit of 2 GB on the group above ours, of which half a GB is in use."""
    files = {
        "proc/self/cgroup": "4:memory:/pod/us\n0::/\n",
        "sys/fs/cgroup/memory/pod/us/memory.limit_in_bytes": f"{2**63 - 4096}\n",
        "sys/fs/cgroup/memory/pod/memory.limit_in_bytes": "2000000000\n",
        "sys/fs/cgroup/memory/pod/memory.stat": "total_cache 900000000\ntotal_rss 500000000\n",
    }
    if request.param == 2:
        files = {
            "proc/self/cgroup": "0::/pod/us\n",
            "sys/fs/cgroup/pod/us/memory.max": "max\n",
            "sys/fs/cgroup/pod/memory.max": "2000000000\n",
            "sys/fs/cgroup/pod/memory.stat": "anon 500000000\nfile 900000000\n",
        }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(control_groups, "_ROOT", tmp_path)


@pytest.mark.usefixtures("container")
def test_memory_is_planned_within_a_containers_limit():
    result = run("hermann", "solve", "1-8", "--budget", "1e9", "--jobs", 8)
    assert "Running on 6 of 8 threads: each may need 200 MB of memory, and 1.5 GB" in result.stderr


def test_too_little_memory_for_one_thread(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 300_000_000)
    assert "need 400 MB of memory even on one thread" in refusal("hermann", "solve", 1)


def test_the_api_takes_what_a_notebook_has():
    plain = solo.simulate([1, 3], players="bold", rules=["bidding=overcall"], seed=3)
    loose = solo.simulate(
        np.array([3.0, 1.0]), players=["bold"] * 4, rules="bidding=overcall", seed=np.int64(3)
    )
    pd.testing.assert_frame_equal(plain.rows, loose.rows)
    assert plain.settings == loose.settings


@pytest.mark.parametrize(
    "given", [{"deals": [1.5]}, {"deals": []}, {"seed": -1}, {"jobs": 0}, {"names": []}]
)
@pytest.mark.parametrize("compare", [hermann.compare, solo.compare])
def test_bad_arguments_to_the_api(compare, given):
    with pytest.raises(InputError):
        compare(**{"names": "random", "deals": 3} | given)


def test_a_deal_that_is_named_twice_counts_once():
    assert run_json("hermann", "solve", 3, 3, "3e0", 4)["deals"] == 2


def test_an_option_is_given_once():
    assert "--seed is given more" in refusal("hermann", "solve", 1, "--seed", 1, "--seed=2")
    assert "--history" in refusal("solo", "simulate", "--history", "pass", "--history", "pass")


@pytest.mark.parametrize(
    "wrong", [5.5, object(), [None], b"x"], ids=lambda wrong: type(wrong).__name__
)
@pytest.mark.parametrize(
    ("function", "names"),
    [
        (solo.simulate, "players hand seat history effort rules tariff seed rows moves out store"),
        (hermann.solve, "solver budget shorten rules first deals_from jobs summary csv_dialect"),
    ],
)
def test_an_argument_of_the_wrong_type_is_an_input_error(function, names, wrong):
    for name in names.split():
        with pytest.raises(InputError):
            function(**{name: wrong})
