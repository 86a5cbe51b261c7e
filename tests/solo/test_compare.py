import pandas as pd
import pytest

from solo_sim.plain.cards import SEATS
from solo_sim.summaries.saved_runs import read_runs
from tests.solo.games import BOT, THRESHOLDS
from tests.support import refusal, run, run_json


@pytest.mark.parametrize(
    ("better", "worse", "options"),
    [
        ("steady", "random", "--deals 1000"),
        ("book", "steady", "--deals 2e5"),
        ("master", "book", "--deals 5000"),
        ("expert", "book", "--deals 1000 --effort 4"),
        (BOT, "random", "--deals 100 --jobs 1"),
        ("steady", THRESHOLDS, "--deals 1e5"),
    ],
)
def test_the_ladder(better, worse, options):
    [pair] = run_json("solo", "compare", better, worse, *options.split())["pairs"]
    assert (pair["a"], pair["b"]) == (better, worse)
    assert pair["difference"]["low"] > 0


def test_the_field_breaks_exactly_even_against_itself():
    [entry] = run_json("solo", "compare", "bold", "--field", "BOLD", "--deals", 500)["entries"]
    assert entry["pay"] == {"value": 0, "low": 0, "high": 0}


def test_the_deal_is_the_unit_of_the_intervals(tmp_path):
    out, single = tmp_path / "rows.csv", tmp_path / "single.csv"
    result = run_json("solo", "compare", "timid", "bold", "--deals", 3000, "--moves", "--out", out)
    rows = pd.read_csv(out)
    pay = rows.pivot(index="deal", columns="name", values="pay")
    gap, difference = pay["timid"] - pay["bold"], result["pairs"][0]["difference"]
    assert difference["value"] == pytest.approx(gap.mean())
    assert difference["high"] - difference["value"] == pytest.approx(1.96 * gap.sem(), rel=0.001)
    for seat in SEATS:
        names = ",".join("bold" if at == seat else "steady" for at in SEATS)
        run("solo", "simulate", "--deals", 3000, "--players", names, "--moves", "--out", single)
        ours = rows.loc[rows["name"] == "bold", [f"pay_{seat}", f"moves_{seat}"]]
        assert (
            ours.to_numpy().tolist()
            == pd.read_csv(single)[[f"pay_{seat}", "moves"]].to_numpy().tolist()
        )


def test_a_report_keeps_the_order_of_entries_whose_names_overlap(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bolder.toml").write_text("tou = 10")
    names = ["bolder.toml", "timid", "bold"]
    run("solo", "compare", *names, "--deals", 10, "--out", "rows.csv")
    [found] = read_runs([tmp_path / "rows.csv"])
    assert found.names == names


def test_a_bot_may_name_the_manille(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n"
        "  def choose(self, view, legal):\n"
        "    return 'Manille' if f'7{view.trumps}' in legal else legal[0]\n"
    )
    assert run_json("solo", "compare", f"{tmp_path}/bot.py:Bot", "--deals", 5)["deals"] == 5


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 'tou'", "move 1, 'tou', is illegal: choose from pass"),
        ("return None", "move 1: 'None' is not a move"),
        ("return 1 / 0", "ZeroDivisionError in line 3"),
    ],
)
def test_a_faulty_bot_is_told_where(tmp_path, body, cause):
    (tmp_path / "bot.py").write_text(f"class Bot:\n  def choose(self, view, legal):\n    {body}")
    line = refusal("solo", "compare", f"{tmp_path}/bot.py:Bot", "--deals", 1)
    assert "deal 1" in line
    assert cause in line


@pytest.mark.parametrize(
    ("text", "cause"), [("solo_5 = 3", "unknown key 'solo_5'"), ("tou = 0.7", "whole number")]
)
def test_bad_thresholds(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    assert cause in refusal("solo", "compare", f"steady:{tmp_path}/mine.toml")
