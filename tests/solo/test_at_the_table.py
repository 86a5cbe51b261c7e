"""An evening with real cards: five players, scribbles, spreadsheets, German, and practice."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from cli import cli
from solo_sim import api
from solo_sim.sheet.score import fewest_payments
from tests.support import refusal, run, run_json

PLAYERS = "players: Nord, Ost, Süd, West\n"
EVENING = (
    PLAYERS + "Ost solo hearts won matadors # =Prost\n"
    "Süd Frage mit Nord verloren\nWest large spades with Ost won tou\n"
)
FIVE = "players: A, B, Carl, Dora, Emil\nB solo clubs won\nA question with Emil lost\n"


def sheet(text, *options, name="evening.txt"):
    Path(name).write_text(text, encoding="utf-8")
    return "solo", "sheet", name, *options


def test_the_result_comes_first():
    assert run(*sheet(EVENING)).stdout.splitlines()[:4] == [
        "After 3 games Ost has won, with 44 cents.",
        "Nord pays Ost 28 cents.",
        "Süd pays Ost 16 cents.",
        "Süd pays West 12 cents.",
    ]
    assert run_json(*sheet(EVENING))["payments"][0] == {"from": "Nord", "to": "Ost", "cents": 28}


@given(st.lists(st.integers(-5, 5), min_size=3, max_size=4))
def test_the_payments_settle_all_and_are_the_fewest(some):
    totals = dict(zip("ABCDE", [*some, -sum(some)], strict=False))
    owing = [cents for cents in totals.values() if cents]
    has_a_pair = len(owing) > 3 and any(a == -b for a, b in combinations(owing, 2))
    payments = fewest_payments(totals)
    for payer, payee, cents in payments:
        totals[payer] += cents
        totals[payee] -= cents
    assert not any(totals.values())
    assert len(payments) == max(len(owing) - 1 - has_a_pair, 0)


def test_of_five_the_dealer_sits_out():
    first, second = run_json(*sheet(FIVE))["games"]
    assert first["pay"] == {"B": 6, "Carl": -2, "Dora": -2, "Emil": -2}
    assert second["pay"] == {"A": -4, "Carl": 4, "Dora": 4, "Emil": -4}
    for line in "Carl solo clubs won", "A question with Carl won":
        assert "Carl deals this game, and sits it out" in refusal(*sheet(FIVE + line))


@pytest.mark.parametrize(
    ("scribbled", "plain"),
    [
        ("Ost Sollo Schüppen gew. 3 Matadore", "Ost solo spades won matadors"),
        ("Ost fragt m. West verl. ohne Matadore", "Ost question with West lost"),
        ("Ost klopft, Herz, m.West, gew., m. Matadoren", "Ost large hearts with West won matadors"),
    ],
)
def test_scribbles(scribbled, plain):
    assert run_json(*sheet(PLAYERS + scribbled)) == run_json(*sheet(PLAYERS + plain))


def test_each_wrong_line_gets_a_line_and_the_nearest_word():
    wrong = "Osst solo Herz won\nOst solo Hertz won\nOst solo Pik won ohne Matadore matadors"
    _, *lines = run(*sheet(PLAYERS + wrong), status=2).stderr.splitlines()
    for line, words in zip(lines, ["is it Ost?", "is it Herz?", "both"], strict=True):
        assert words in line


@pytest.mark.parametrize(
    ("line", "suggested"),
    [
        ("Ost solo clubs dwon", None),
        ("Ost solo clubs wont", None),
        ("Ost Solo Kreuz ungewonnen", None),
        ("Ost Solo Kreuz gewonen", None),
        ("Ost Solo Kreuz lsot", None),
        ("Nord Solo K gewonnen", None),
        ("Ost solo clubs won nomatadors", None),
        ("Ost Frage mit Karl gewonnen", None),
        ("Wost solo clubs won", None),
        ("lost solo clubs", None),
        ("Ost Frage mit Nort gewonnen", "Nord"),
        ("Nord Frage mit Osst gewonnen", "Ost"),
        ("Ost Solo Kreutz gewonnen", "Kreuz"),
        ("Ost Verschei Pik mit Nord gewonnen", "Verscheih"),
        ("Ost Solo Pik gewonnen Mattadore", "matadore"),
    ],
)
def test_only_a_plain_slip_gets_a_suggestion_and_never_a_result(line, suggested):
    message = run(*sheet(PLAYERS + line), status=2).stderr
    assert re.findall(r"is it (\w+)\?", message) == ([suggested] if suggested else [])


@pytest.mark.parametrize("dialect", ["plain", "excel-de"])
@pytest.mark.parametrize(
    "text", [EVENING, FIVE, FIVE + "players: A, B, Carl, Fritz\nFritz solo hearts lost tou"]
)
def test_it_reads_its_own_export(text, dialect):
    typed = run_json(*sheet(text, "--out", "rows.csv", "--csv-dialect", dialect))
    assert run_json("solo", "sheet", "rows.csv") == typed


def test_an_export_under_another_tariff_is_not_scored_anew_in_silence():
    Path("club.toml").write_text("solo_hearts = 9")
    run(*sheet(EVENING, "--out", "rows.csv", "--tariff", "club.toml"))
    assert "solo_hearts=9" in refusal("solo", "sheet", "rows.csv")


def test_a_spreadsheet_with_headings():
    rows = (
        "Mai;;;\nNr.;Spieler;Spiel;Trumpf;Partner;Ergebnis;Matadore;Tou;Notiz\n"
        "1;Ost;Solo;Herz;;gewonnen;x;;=Prost\n;;;\n#DIV/0!;Süd;Frage;;Nord;verloren;0.0;;\n3;West;Großer;Pik;Ost;gew.;-;ja;\n"
    )
    assert run_json(*sheet(rows, name="mai.csv"))["totals"] == run_json(*sheet(EVENING))["totals"]


def test_german_and_notes():
    text = run(*sheet(EVENING + "# <Pause>", "--lang", "de", "--out", "page.html")).stdout
    page = Path("page.html").read_text(encoding="utf-8")
    for words in (
        "liegt Ost mit 44 Cent vorn",
        "Nord zahlt 28 Cent an Ost",
        "den Großen in Pik",
        "=Prost",
    ):
        assert words in text
        assert words in page
    assert '<html lang="de">' in page
    assert "&lt;Pause&gt;" in page
    assert "cents" not in page + text


def test_the_bids_of_one_player_and_the_cards_of_another():
    both, bids, cards = (
        api.simulate(300, players=name, moves=True).rows
        for name in ("steady+master", "steady", "master")
    )
    auction = ["game", "declarer", "trumps"]
    assert both[auction].equals(bids[auction])
    alike = (both["moves"].str.split().str[:5] == cards["moves"].str.split().str[:5]) & (
        both["game"] == "solo"
    )
    assert alike.sum() > 10
    assert both["moves"][alike].equals(cards["moves"][alike])
    assert api.simulate(50, players="master + master").rows.equals(cards.drop(columns="moves")[:50])
    assert api.simulate(300, players="steady+random").rows[auction].equals(bids[auction])


def test_the_second_player_chooses_a_tou_after_random_bids_too():
    bold, timid = (
        (api.simulate(2000, players=f"random+{name}").rows["ending"] == "tou").sum()
        for name in ("bold", "timid")
    )
    assert bold > timid > 0


def test_a_trick_that_only_fools_master_is_no_clear_lead():
    command = (
        "solo",
        "advise",
        "QS KH KC 7C QD 7D",
        "--seat",
        1,
        "--history",
        "pass question call:AC 7C KD JC AC QC",
        "--effort",
        5000,
    )
    text, result = " ".join(run(*command).stdout.split()), run_json(*command)
    assert "depends on the table" in result["sentence"]
    assert all(0 < move["won"]["value"] < 1 for move in result["moves"])
    for words in "% won", "Trumps still out: 7♥", "Seat 2 has no clubs.":
        assert words in text


def test_a_deal_from_a_real_table_is_played_again_and_saved():
    hands = run("solo", "show", 7).stdout.strip()
    for deal in hands, "7":
        typed = "1\n" * 12 + f"s {len(deal)}.txt\n"
        output = (
            CliRunner()
            .invoke(
                cli,
                ["solo", "play", deal, "--players", "steady", "--deals", "1"],
                typed,
                catch_exceptions=False,
            )
            .output
        )
        assert "Saved" in output
    assert (
        run("solo", "replay", f"{len(hands)}.txt").stdout == run("solo", "replay", "1.txt").stdout
    )
    first, second, *others = hands.split("/")
    assert "other hands" in refusal(
        "solo", "replay", "/".join([second, first, *others]), f"{len(hands)}.txt"
    )
    run("solo", "replay", hands, f"{len(hands)}.txt")
