"""A command and its Python function are one batch."""

import inspect
import re
import subprocess
import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest

from dealkit.errors import InputError
from dealkit.spelling import flag_of
from hermann_solver import api as hermann
from hermann_solver.commands import hermann as hermann_commands
from solo_sim import api as solo
from solo_sim.commands import solo as solo_commands
from tests.support import ROOT, refusal, run_json

HAND = "QC QS ?? ?? ?? ??"
BATCHES = {
    "hermann solve 3 2 1": lambda: hermann.solve([3, 2, 1]),
    "hermann solve 9 2-4 --moves": lambda: hermann.solve([9, 2, 3, 4], moves=True),
    "hermann solve 3 --moves": lambda: hermann.solve([3], moves=True),
    "hermann solve --deals 30 --budget 900 --rule pile=runs": lambda: hermann.solve(
        30, budget=900, rules=["pile=runs"]
    ),
    "hermann simulate --player greedy --deals 8 --first 4 --remove-luck": lambda: hermann.simulate(
        8, first=4, player="greedy", remove_luck=True
    ),
    "hermann compare random greedy --deals 8 --seed 3": lambda: hermann.compare(
        ["random", "greedy"], 8, seed=3
    ),
    "hermann compare narrow dfs --deals 5 --budget 2000": lambda: hermann.compare(
        ["narrow", "dfs"], 5, budget=2000
    ),
    "solo simulate --deals 50 --tariff dear.toml": lambda: solo.simulate(50, tariff={"solo": 4}),
    "solo simulate --deals 1 --hand HAND --seat 2": lambda: solo.simulate(1, hand=HAND, seat=2),
    "solo compare bold book --field timid --deals 8 --hands --moves": lambda: solo.compare(
        ["bold", "book"], 8, field="timid", hands=True, moves=True
    ),
}


@pytest.mark.parametrize("command", BATCHES)
def test_both_ways_give_the_same_rows_summary_and_notes(command):
    Path("dear.toml").write_text("solo = 4")
    words = [HAND if word == "HAND" else word for word in command.split()]
    printed = run_json(*words, "--out", "rows.csv", "--summary", "summary.csv")
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        results = BATCHES[command]()

    rows = results.rows.drop(columns="seconds", errors="ignore")
    written = pd.read_csv("rows.csv", dtype=str)
    own_columns = written.columns[: written.columns.get_loc("rules")]
    assert list(results.rows) == list(own_columns)
    assert written[rows.columns].to_csv() == rows.to_csv()
    untimed = ~results.summary["statistic"].isin(["seconds", "seconds_ratio"])
    figures = ["statistic", "value", "low", "high", "n"]
    pd.testing.assert_frame_equal(
        results.summary.loc[untimed, figures],
        pd.read_csv("summary.csv").loc[untimed, figures],
        check_dtype=False,
    )
    assert results.settings == printed["settings"]
    assert results.notes == [note.replace("--", "") for note in printed["notes"]]
    assert [(str(each.message), each.filename) for each in warned] == [
        (note, __file__) for note in results.notes
    ]


def test_python_is_told_that_a_player_ignores_the_prices():
    with pytest.warns(UserWarning, match="The bidding of steady ignores this tariff"):
        solo.simulate(5, tariff={"solo": 4})


@pytest.mark.parametrize(("group", "api"), [(hermann_commands, hermann), (solo_commands, solo)])
def test_each_flag_is_a_keyword(group, api):
    for name in {"solve", "simulate", "compare"} & set(api.__all__):
        flags = {flag for each in group.commands[name].params for flag in each.opts}
        keywords = inspect.signature(getattr(api, name)).parameters.keys() - {"names", "rows"}
        assert {flag for flag in flags if flag.startswith("--")} - {"--json"} == set(
            map(flag_of, keywords)
        )


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: hermann.solve(5, deals_from="deals.txt"),
        lambda: hermann.solve(precision=1),
        lambda: hermann.solve(precision=0.01, budget=100),
        lambda: hermann.solve(deals_from="deals.csv"),
        lambda: hermann.solve(out="a.csv", summary="a.csv"),
        lambda: hermann.compare(["greedy"], budget=5),
        lambda: solo.simulate(jobs=0),
        lambda: solo.simulate(players="book,book"),
    ],
)
def test_pythons_errors_name_keywords(mistake):
    Path("deals.csv").write_text("deal,rules\n1,pile=runs\n2,pile=cards\n")
    with pytest.raises(InputError) as caught:
        mistake()
    assert "--" not in str(caught.value)
    assert re.search("deals_from|precision|rules=|summary|budget|jobs|players", str(caught.value))


@pytest.mark.parametrize(
    "command",
    [
        "hermann compare greedy random --budget 5",
        "hermann compare greedy random --shorten",
        "hermann compare dfs narrow --effort 5",
        "hermann simulate --player greedy --effort 5",
        "hermann simulate --player expert@8 --effort 5",
        "solo simulate --players master --effort 5",
        "solo compare expert@8 --effort 5",
    ],
)
def test_an_option_that_would_be_dropped_is_refused(command):
    flag = re.findall(r"--\w+", command)[-1]
    assert f"{flag} cannot be used here" in refusal(*command.split())


def test_unknown_deals_come_with_the_way_to_retry_them():
    def note(*options):
        [only] = run_json("hermann", "solve", "--deals", 30, *options)["notes"]
        return only

    assert "solve just 21 with a larger --budget" in note(
        "--rule", "deal=any-time", "--budget", "1e6"
    )
    assert "in a --store, and run it again" in note("--budget", 1)


@pytest.mark.parametrize(
    "command",
    [
        "hermann solve 7",
        "hermann compare greedy random --deals 2",
        "solo simulate --deals 1 --moves --json",
        "solo compare book --deals 2 --store s.db",
    ],
)
def test_a_batch_that_exports_nothing_needs_no_pandas(command):
    code = "import sys, cli; sys.modules['pandas'] = sys.modules['pyarrow'] = None; cli.cli()"
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r}); {code}"
    result = subprocess.run([sys.executable, "-c", code, *command.split()], capture_output=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("phase", "is_told"), [("card", True), ("bid", False)])
def test_a_bot_that_leaves_its_bids_to_steady_ignores_the_prices_too(phase, is_told):
    bot = type("Bot", (), {"phases": [phase], "choose": lambda _, view, legal: legal[0]})
    notes = solo.simulate(2, players=bot, tariff={"solo": 4}, jobs=1).notes
    assert any("ignores this tariff" in note for note in notes) == is_told
