"""Ranges of deals, and the rules that a CSV brings with its deals."""

from pathlib import Path

import pandas as pd
import pytest

from dealkit.errors import InputError
from hermann_solver import api as hermann
from tests.support import ROOT, read_rows, refusal, run_json

UNSOLVED = ROOT / "results" / "hermann_unsolved.csv"


def solved(*arguments):
    return run_json("hermann", "solve", "--budget", 1, *arguments)


@pytest.mark.parametrize("deals", ["3-5", "3..5", "3\u20135", "3 4 5", "3-4 5 4"])
def test_a_range_as_arguments(deals):
    assert solved(*deals.split())["deal_numbers"] == "3 to 5"


@pytest.mark.parametrize("text", ["3-5, 9", "3..5;9", "3 - 5\n9", "9,3-5", "3 to 5 9"])
def test_a_range_in_a_list(tmp_path, text):
    (tmp_path / "deals").write_text(text)
    solved("--deals-from", tmp_path / "deals", "--out", tmp_path / "rows.csv")
    assert [row["deal"] for row in read_rows(tmp_path / "rows.csv")] == ["3", "4", "5", "9"]


@pytest.mark.parametrize(
    ("deals", "cause"), [("5-3", "write 3-5"), ("0-3", "not between"), ("1-1e9 5", "use --deals")]
)
def test_bad_ranges(deals, cause):
    assert cause in refusal("hermann", "solve", *deals.split())


def test_the_rules_of_a_csv_are_followed_or_the_clash_is_named(tmp_path):
    listed = ["--deals-from", tmp_path / "rows.csv"]
    rules = ["--rule", "pile=runs", "--rule", "kings=any"]
    first = solved("--deals", 3, *rules, "--out", tmp_path / "rows.csv")
    assert solved(*listed) == solved(*listed, *rules[:2]) == first
    assert "no row with pile=cards" in refusal("hermann", "solve", *listed, "--rule", "pile=cards")
    assert "unknown rule 'deal'" in refusal("solo", "simulate", *listed)


def test_among_several_sets_of_rules_one_must_be_chosen():
    assert "Choose the rows with --rule" in refusal("hermann", "solve", "--deals-from", UNSOLVED)
    rules = [row["rules"] for row in read_rows(UNSOLVED)]
    chosen = solved("--deals-from", UNSOLVED, "--rule", "deal=any-time")
    assert chosen["deals"] == rules.count("deal=any-time pile=cards kings=alternate") > 0


def test_batches_take_games_and_files():
    game = hermann.Game.deal(7)
    Path("lost.txt").write_text(str(hermann.Game.deal(21)))
    rows = hermann.solve([game, "lost.txt", 7, game.play(game.legal()[0])], out="rows.csv").rows
    assert rows["deal"].tolist() == ["game 1", "lost.txt", 7, "game 4"]
    assert rows["result"].tolist() == ["won", "lost", "won", "won"]
    assert len(pd.read_csv("rows.csv")) == 4
    assert len(hermann.simulate(game, player="points", remove_luck=True).rows) == 1
    with pytest.raises(InputError, match="other rules"):
        hermann.solve([game], rules=["pile=runs"])
    with pytest.raises(InputError, match=r"lost\.txt"):
        hermann.solve(Path("lost.txt"), out="lost.txt")
