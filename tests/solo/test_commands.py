import tracemalloc

import pandas as pd
import pytest

from tests.support import cases, read_rows, refusal, run, run_json

DEAL_1 = "KH JC QC 7C 7D JS / 7H KD TC KS 7S AS / TD AC AD KC TS QH / JH JD QD QS AH TH"
COLUMNS = [key for key in cases("solo_games")[0] if key not in ("rules", "moves")]


def test_deal_1_keeps_its_cards():
    assert run("solo", "show", 1).stdout == run("solo", "show", DEAL_1.lower()).stdout
    assert run("solo", "show", 1).stdout == DEAL_1 + "\n"


def test_rows_are_what_the_plain_engine_makes_of_their_moves(tmp_path):
    out, moves, tariff = tmp_path / "rows.csv", tmp_path / "moves.txt", tmp_path / "club.toml"
    tariff.write_text("solo = 5\ntou_hearts_factor = 3")
    house = ["--tariff", tariff, "--rule", "bidding=overcall"]
    run("solo", "simulate", "--deals", 300, "--moves", "--out", out, *house)
    for row in read_rows(out):
        assert list(row)[: len(COLUMNS)] == COLUMNS
        moves.write_text(row["moves"])
        replayed = run_json("solo", "replay", row["deal"], moves, *house)
        for key in COLUMNS:
            assert row[key] == ("" if replayed[key] is None else str(replayed[key]))


def test_the_summary_is_that_of_the_rows(tmp_path):
    out, summary = tmp_path / "rows.csv", tmp_path / "summary.csv"
    batch = ["--deals", "2e4", "--players", "bold,random,steady,bold"]
    result = run_json("solo", "simulate", *batch, "--out", out, "--summary", summary)
    rows = pd.read_csv(out)
    tidy = pd.read_csv(summary, index_col=["game", "trumps", "seat", "statistic"])["value"]
    for seat, pay in enumerate(result["seats"], 1):
        column = rows[f"pay_{seat}"]
        assert pay["value"] == pytest.approx(column.mean())
        assert pay["high"] - pay["value"] == pytest.approx(1.96 * column.sem(), rel=0.001)
    for game, group in rows.groupby("game"):
        assert result["games"][game]["count"] == len(group)
        assert result["games"][game]["win_rate"]["value"] == pytest.approx(group["won"].mean())
    for (game, trumps, seat), group in rows.groupby(["game", "trumps", "declarer"]):
        endings = group["ending"] + " " + group["ending_by"] + " " + group["won"].astype(str)
        for statistic, expected in {
            "frequency": len(group) / len(rows),
            "declarer_pay": group[f"pay_{seat}"].mean(),
            "matadors": group["matadors"].mean(),
            "first_by_declarers": (endings == "first declarers 1").mean(),
            "first_by_defenders": (endings == "first defenders 0").mean(),
            "tou_by_declarers_made": (endings == "tou declarers 1").mean(),
            "tou_by_declarers_failed": (endings == "tou declarers 0").mean(),
            "tou_by_defenders_made": (endings == "tou defenders 0").mean(),
            "tou_by_defenders_failed": (endings == "tou defenders 1").mean(),
        }.items():
            assert tidy[game, trumps, str(seat), statistic] == pytest.approx(expected)


@pytest.mark.usefixtures("tiny_chunks")
def test_rows_depend_on_the_seed_and_not_on_threads(tmp_path):
    def rows(*options):
        out = tmp_path / "rows.csv"
        run("solo", "simulate", "--deals", 3000, "--players", "random", "--out", out, *options)
        return [[row[key] for key in COLUMNS] for row in read_rows(out)]

    assert rows("--jobs", 1) == rows("--jobs", 2) != rows("--seed", 1)


def test_memory_does_not_grow_with_the_deals(tmp_path):
    def peak(deals):
        tracemalloc.start()
        run("solo", "simulate", "--deals", deals, "--jobs", 1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)
    assert peak("8e6") < 1.5 * peak("2e6")


def test_a_single_deal_shows_its_moves():
    assert "call:" in run("solo", "simulate", "--deals", 1, "--first", 8, "--moves").stdout


def test_score_agrees_with_the_reference_games():
    for case in cases("solo_games"):
        given = [key for key in ("game", "trumps", "declarer", "partner", "ending") if case[key]]
        options = [f"--{key}={case[key]}" for key in given]
        options += ["--won" if case["won"] == "1" else "--lost"]
        options += ["--matadors"] * int(case["matadors"])
        pay = run_json("solo", "score", *options)["pay"]
        assert pay == [int(case[f"pay_{seat}"]) for seat in "1234"]


def test_payments_are_itemised():
    game = "--game large --trumps H --declarer 3 --partner 1 --won --ending tou --matadors"
    lines = [
        " ".join(line.split()) for line in run("solo", "score", *game.split()).stdout.split("\n")
    ]
    assert {
        "Large in hearts 8",
        "Matadors in hearts 6",
        "Tou 8",
        "Tou in hearts x 2",
        "Value of the game 44",
        "3 declarer +44 +6 +50",
        "4 defender -44 -2 -46",
    } <= set(lines)


@pytest.mark.parametrize(
    ("moves", "status", "cause"),
    [("solo:S QC TC", 1, "move 3, TC"), ("solo:S QC", 2, "seat 2 is to move"), ("pas", 2, "'pas'")],
)
def test_faulty_games(tmp_path, moves, status, cause):
    (tmp_path / "moves.txt").write_text(moves)
    assert cause in refusal("solo", "replay", 1, tmp_path / "moves.txt", status=status)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --players steady,bold", "one name or four"),
        ("simulate --players clever", "unknown player"),
        ("simulate --rule deal=stuck", "unknown rule"),
        ("score --game solo --trumps H --declarer 1", "--won or --lost"),
        ("score --game solo --declarer 1 --won", "needs --trumps"),
        ("score --game solo --trumps H --declarer 1 --partner 2 --won", "no partner"),
        ("score --game large --trumps H --declarer 1 --partner 1 --won", "needs a partner"),
        ("score --game question --trumps C --declarer 1 --partner 2 --won", "in hearts"),
    ],
)
def test_bad_usage(arguments, cause):
    assert cause in refusal("solo", *arguments.split())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("KH", "JC", "JC is dealt more than once"),
        ("KH", "9H", "not in Solo's pack"),
        ("TH", "", "seat 4"),
    ],
)
def test_bad_hands(old, new, cause):
    assert cause in refusal("solo", "show", DEAL_1.replace(old, new))
