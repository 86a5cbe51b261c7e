"""Fixed cards and forced moves."""

from math import comb

import pytest
from scipy.stats import binomtest, chisquare

from solo_sim.api import Game, compare, simulate
from tests.support import FAULTS, read_rows, refusal, run, run_json

QUEENS = "QC QS ?? ?? ?? ??"
HANDS = ["hand_1", "hand_2", "hand_3", "hand_4"]


def is_likely(happened, chance):
    return binomtest(int(happened.sum()), len(happened), chance).pvalue > 0.001


def test_the_hands_of_an_ordinary_run_are_those_of_its_deals():
    rows = simulate(20, hands=True).rows
    assert [" / ".join(row) for row in rows[HANDS].to_numpy()] == [
        str(Game.deal(deal)) for deal in rows["deal"]
    ]
    passed = simulate(20, hands=True, history="pass").rows
    assert passed[HANDS].equals(rows[HANDS])


@pytest.mark.kernels
def test_every_row_replays_on_its_hands():
    what_if = {"hand": "AH ?? ?? ?? ?? ??", "seat": 3, "history": "pass knock call:AH"}
    for row in simulate(60, hands=True, moves=True, **what_if).rows.itertuples():
        hands = " / ".join([row.hand_1, row.hand_2, row.hand_3, row.hand_4])
        game = Game.parse(f"{hands}\nmoves: {row.moves}")
        assert game.moves[:3] == ["pass", "knock", "call:AH"]
        assert (game.declarers, game.pay[1]) == ([2, 3], row.pay_2)


def test_the_other_cards_fall_as_can_be_worked_out():
    rows = simulate(20_000, hand=QUEENS, seat=2, hands=True).rows
    assert rows["hand_2"].str.startswith("QC QS").all()
    hearts = rows["hand_2"].str.count("H").value_counts().sort_index()
    exact = [comb(6, n) * comb(16, 4 - n) / comb(22, 4) * len(rows) for n in range(5)]
    assert chisquare(hearts, exact).pvalue > 0.001
    for column, places in zip(HANDS, (6, 4, 6, 6), strict=True):
        assert is_likely(rows[column].str.contains("7C"), places / 22)


def test_deals_that_are_shuffled_again_fall_as_can_be_worked_out():
    """The caller lacks the Ace called, and a King is called only from three Aces."""
    rows = simulate(20_000, history="question call:AS", hands=True).rows
    assert not rows["hand_1"].str.contains("AS").any()
    assert is_likely(rows["hand_1"].str.contains("AC"), 6 / 23)
    assert is_likely(rows["partner"] == 2, 1 / 3)
    rows = simulate(1000, history="question call:KS", hands=True).rows
    assert (rows["hand_1"].str.count("A[CDS]") == 3).all()
    assert is_likely(rows["hand_1"].str.contains("KC"), 3 / 20)


def test_a_forced_bid_is_weighed_against_passing_with_the_same_cards():
    def run_with(history):
        return simulate(range(1, 641), hand=QUEENS, history=history)

    knock, passed = run_with("knock"), run_with("pass")
    gains = (knock.rows["pay_1"] - passed.rows["pay_1"])[knock.rows["deal"] % 16 == 0]
    found = knock.summary.query("statistic == 'gain_over_passing' and game == 'large'")
    assert found["value"].item() == pytest.approx(gains.mean())


def test_a_comparison_has_the_same_games():
    what_if = {"hand": QUEENS, "seat": 2, "history": "pass", "hands": True}
    rows = compare(["steady", "bold"], 30, **what_if).rows.query("name == 'steady'")
    alone = simulate(30, **what_if).rows
    assert (
        rows[[*HANDS, "pay_2"]].to_numpy().tolist() == alone[[*HANDS, "pay_2"]].to_numpy().tolist()
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--hand", "QC QS"], "not 2: write ?? for any card"),
        (["--hand", "QC QC ?? ?? ?? ??"], "more than once"),
        (["--seat", 2], "goes with a hand"),
        (["--hand", QUEENS, "--history", "pass knock"], "QC would be with seats 1 and 2"),
        (["--hand", "AS ?? ?? ?? ?? ??", "--history", "question call:AS"], "move 2 of the history"),
        (["--hand", "7C 7D 7H 7S AC ??", "--history", "knock"], "seat 1 would hold"),
        (["--history", "question pass"], "move 2 of the history, pass, is illegal"),
        (["--history", "question call:7C"], "move 2 of the history, call:7C, is illegal"),
        (["--history", "pass " * 40], "more than any game"),
    ],
)
def test_a_premise_that_no_deal_fits_is_refused(options, cause):
    assert cause in refusal("solo", "simulate", *options)


def test_a_what_if_run_says_so_and_is_never_pooled(tmp_path):
    files = ["--deals", 40, "--store", tmp_path / "s.db", "--out"]
    usual = run_json("solo", "simulate", *files, tmp_path / "usual.csv")
    asked = run_json("solo", "simulate", "--history", "pass knock", *files, tmp_path / "asked.csv")
    assert asked["games"]["large"]["count"] == 40 != usual["games"]["large"]["count"]
    assert "seat 2 holds QC QS" in asked["notes"][1]
    assert "shuffled again" in asked["notes"][2]
    assert read_rows(tmp_path / "asked.csv")[0]["history"] == "pass knock"
    assert "other cards" in refusal("solo", "simulate", "--deals-from", tmp_path / "asked.csv")
    run("solo", "report", *tmp_path.glob("*.csv"), "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "all steady, forced to pass knock" in page
    assert page.count("40, from 1 to 40") == 2


def test_a_single_what_if_game_can_be_replayed(tmp_path):
    command = ["solo", "simulate", "--deals", 1, "--moves", "--history", "pass knock"]
    (tmp_path / "game.txt").write_text(run(*command).stdout)
    assert run_json("solo", "replay", 1, tmp_path / "game.txt")["game"] == "large"


def test_advice_on_unknown_cards_agrees_with_simulating_them():
    advice = run_json("solo", "advise", QUEENS, "--seat", 1, "--effort", 4000, "--players", "book")
    assert advice["hand"] == ["QC", "QS"]
    for option in advice["moves"][:3]:
        what_if = ["--hand", QUEENS, "--history", option["move"], "--players", "book"]
        pay = run_json("solo", "simulate", *what_if, "--deals", 20_000)["seats"][0]
        assert option["pay"]["low"] < pay["high"]
        assert pay["low"] < option["pay"]["high"]


def test_advice_names_the_bids_that_unknown_cards_may_not_allow():
    text = run("solo", "advise", "AC ?? ?? ?? ?? ??", "--seat", 1, "--effort", 50).stdout
    assert "Ace of clubs, and 5 unknown cards" in text
    assert "A knock is left out" in text
    assert "cannot bid a Question" in text
    assert "only for a bid" in refusal("solo", "advise", QUEENS, "--seat", 1, "--history", "knock")


def test_cards_for_several_seats():
    one, three = "QC QS ?? ?? ?? ??", "AH ?? ?? ?? ?? ??"
    hands = "--hand", three, "--seat", 3, "--hand", one, "--seat", 1
    run("solo", "simulate", *hands, "--deals", 30, "--hands", "--out", "rows.csv")
    rows = simulate(30, hand={1: one, 3: three}, hands=True).rows
    assert [row["hand_3"] for row in read_rows("rows.csv")] == rows["hand_3"].tolist()
    assert (rows["hand_1"].str.contains("QS") & rows["hand_3"].str.contains("AH")).all()
    assert "seat of its own" in refusal("solo", "simulate", "--hand", one, "--hand", three)
    assert "QC" in refusal(
        "solo", "simulate", "--hand", one, "--seat", 1, "--hand", one, "--seat", 2
    )
    assert "write ??" in refusal("solo", "simulate", "--hand", "A? QC QS 7H 7C 7D")


def test_the_deals_of_another_question_are_refused():
    command = "solo", "simulate", "--deals-from", FAULTS / "what_if_rows.csv", "--hand"
    assert "other cards" in refusal(*command, "AC AS ?? ?? ?? ??")
    assert run_json(*command, "QS QC ?? ?? ?? ??")["deals"] > 2
