import csv
from itertools import permutations

import pytest

from dealkit.errors import InputError
from solo_sim.sheet.file import parse_sheet
from tests.support import FAULTS, cases, read_rows, refusal, run, run_json

PLAYERS = "players: Nord, Ost, Süd, West\n"
EVENING = f"""{PLAYERS}Ost solo hearts won matadors
Süd Frage mit Nord verloren
West large spades with Ost won tou
"""
TOTALS = {"Nord": -28, "Ost": 44, "Süd": -28, "West": 12}


@pytest.fixture
def sheet(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "evening.txt").write_bytes(text.encode(encoding))
        return "solo", "sheet", tmp_path / "evening.txt"

    return write


def test_each_game_has_a_row_with_its_net_pay_and_its_items(sheet):
    assert run(*sheet(EVENING)).stdout.splitlines()[5:] == [
        "Cents  Nord  Ost  Süd  West",
        "-----  ----  ---  ---  ----",
        "1       -10  +30  -10   -10  Solo in hearts, won by Ost: 4¢ + matadors 6¢",
        "2        -4   +4   -4    +4  Question in hearts, lost by Süd with Nord: 4¢",
        "3       -14  +10  -14   +18  Large in spades, won by West with Ost: 4¢ + Tou 8¢,",
        "                             knock 2¢",
        "Total   -28  +44  -28   +12",
    ]


def test_every_kind_of_game_pays_as_in_the_second_implementation(sheet):
    rows, lines = cases("solo_games"), ["players: 1, 2, 3, 4"]
    for row in rows:
        words = [row["declarer"], row["game"], row["trumps"]]
        if row["partner"]:
            words += ["with", row["partner"]]
        words += ["won" if row["won"] == "1" else "lost", row["ending"].replace("plain", "")]
        lines.append(" ".join(words + ["matadors"] * int(row["matadors"])))
    games = run_json(*sheet("\n".join(lines)))["games"]
    assert [game["pay"] for game in games] == [
        {seat: int(row[f"pay_{seat}"]) for seat in "1234"} for row in rows
    ]


def test_the_clubs_tariff(sheet, tmp_path):
    (tmp_path / "club.toml").write_text("solo_hearts = 14")
    result = run_json(*sheet(EVENING), "--tariff", tmp_path / "club.toml")
    assert result["totals"] == {"Nord": -38, "Ost": 74, "Süd": -38, "West": 2}
    assert result["games"][0]["items"] == {"solo_hearts": 14, "matadors_hearts": 6}


def test_the_words_may_come_in_any_order():
    orders = permutations(["Großer", "Pik", "mit Ost", "gewonnen", "Tou"])
    games = parse_sheet(PLAYERS + "\n".join(f"West {' '.join(words)}" for words in orders)).games
    assert games == parse_sheet(EVENING).games[-1:] * 120


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (EVENING, "utf-8-sig"),
        (EVENING.replace("\n", "\r\n"), "utf-16"),
        (EVENING, "cp1252"),
        ("Solo am 3. Mai\n=====\n\n" + EVENING.replace("\n", "  # schön\n\n"), "utf-8"),
        (EVENING.replace(",", "").replace(" ", ";").replace("\n", ";;\n;;;\n"), "utf-8"),
        (EVENING.replace(",", "").replace(" ", "\t"), "utf-8"),
        ("".join(f'"{line}",\n' for line in EVENING.splitlines()), "utf-8"),
        (
            "Spieler: Nord, Ost, Süd und West\n1. OST: Herz-Solo mit Matadoren, gewonnen!\n"
            "2) sued und nord: Frage verloren\n3 West klopfen in ♠ mit Ost - Tout gewonnen.",
            "utf-8",
        ),
    ],
)
def test_a_sheet_as_people_type_and_save_it(sheet, text, encoding):
    assert run_json(*sheet(text, encoding))["totals"] == TOTALS


def test_names_of_several_words_or_of_a_suit(sheet):
    text = """players: Anna, Anna Maria, Karo, C
    Anna Maria solo Karo won
    Anna Verscheih Karo mit Karo verloren
    Karo large C with C won first"""
    games = run_json(*sheet(text))["games"]
    assert [(game["declarer"], game["partner"], game["trumps"]) for game in games] == [
        ("Anna Maria", None, "D"),
        ("Anna", "Karo", "D"),
        ("Karo", "C", "C"),
    ]


def test_a_new_players_line_changes_the_table(sheet):
    text = f"{EVENING}players: NORD, Ost, Süd, Gast\nGast solo clubs won\n"
    expected = {"Nord": -30, "Ost": 42, "Süd": -30, "West": 12, "Gast": 6}
    assert run_json(*sheet(text))["totals"] == expected
    assert "line 7" in refusal(*sheet(f"{text}West solo clubs won"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Otto solo hearts won", "one of Nord, Ost, Süd, West"),
        ("Ost solo won", "needs its trumps"),
        ("Ost solo hearts", "won or lost"),
        ("Ost hearts won", "names no game"),
        ("Ost solo hearts won lost", "both won and lost"),
        ("Ost solo hearts won first tou", "both first and tou"),
        ("Ost solo hearts with West won", "no partner"),
        ("Ost question won", "needs a partner"),
        ("Ost question with Ost won", "needs a partner"),
        ("Ost question with Nord Süd won", "both Nord and Süd"),
        ("Ost question spades with Nord won", "always played in hearts"),
        ("Ost solo hearts gewonen", "'gewonen' is neither a player nor a word"),
        ("Ost solo hearts won ohne West", "'ohne'"),
        ("players: Nord, Ost, Süd", "four or five players, not 3"),
        ("players: Nord, Ost, Süd, sued", "two players are named Süd"),
    ],
)
def test_a_wrong_line_is_named_and_nothing_is_scored(sheet, tmp_path, line, cause):
    message = refusal(*sheet(EVENING + line), "--out", tmp_path / "score.csv")
    assert "line 5" in message
    assert cause in message
    assert not (tmp_path / "score.csv").exists()


def test_several_wrong_lines_are_named_at_once(sheet):
    message = run(*sheet(f"{PLAYERS}Ost solo\nOst solo hearts won\nNord\n"), status=2).stderr
    assert [f"line {number}" in message for number in (2, 3, 4)] == [True, False, True]


def test_a_game_above_the_players_is_not_taken_for_a_title(sheet):
    assert "line 1: a game needs" in refusal(*sheet(f"Ost solo hearts won\n{EVENING}"))
    assert "names no players" in refusal(*sheet("Solo am 3. Mai"))


def test_the_csv_has_a_row_for_each_game(sheet, tmp_path):
    run(*sheet(EVENING), "--out", tmp_path / "score.csv")
    first, _, last = read_rows(tmp_path / "score.csv")
    assert (first["partner"], first["pay_Ost"], last["items"]) == (
        "",
        "30",
        "4¢ + Tou 8¢, knock 2¢",
    )
    assert {name: int(last[f"total_{name}"]) for name in TOTALS} == TOTALS


def test_names_stay_text(sheet, tmp_path):
    command = sheet("<i>\nplayers: =1+1, @SUM(A1), -2+3, <b>x</b>\n=1+1 Frage mit @SUM(A1) won")
    run(*command, "--out", tmp_path / "score.csv", "--csv-dialect", "excel-de")
    lines = (tmp_path / "score.csv").read_text(encoding="utf-8-sig").splitlines()
    header, row = csv.reader(lines, delimiter=";")
    assert row[1:3] == ["'=1+1", "'@SUM(A1)"]
    assert all(name[0].isalpha() for name in header)
    run(*command, "--out", tmp_path / "score.html")
    page = (tmp_path / "score.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>" not in page
    assert "<i>" not in page


def test_the_sheet_itself_is_never_overwritten(sheet, tmp_path):
    command = sheet(EVENING)
    assert "would be overwritten" in refusal(*command, "--out", command[-1])
    assert ".html or .csv" in refusal(*command, "--out", tmp_path / "score.pdf")


@pytest.fixture
def exported(sheet, tmp_path):
    def export(text):
        run(*sheet(text), "--out", tmp_path / "score.csv")
        return (tmp_path / "score.csv").read_text(encoding="utf-8")

    return export


WITH_A_GUEST = "players: Nord, Ost, West, Gast\nNord large clubs with Ost lost first\n"


@pytest.mark.parametrize("evenings", [[EVENING + WITH_A_GUEST], [EVENING, WITH_A_GUEST]])
def test_our_csv_pays_the_same_players_when_a_guest_sits_in(sheet, exported, evenings):
    totals = run_json(*sheet("".join(evenings)))["totals"]
    assert (totals["Nord"], totals["Gast"]) == (TOTALS["Nord"], 4)
    assert run_json(*sheet("".join(map(exported, evenings))))["totals"] == totals


def test_a_users_own_column_of_pay_seats_nobody(sheet):
    rows = "Ost,question,Nord,1,4\nWest,question,Süd,0,4\n"
    totals = run_json(*sheet("declarer,game,partner,won,Pay in cents\n" + rows))["totals"]
    assert totals == {"Ost": 8, "Nord": 8, "West": -8, "Süd": -8}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("impossible", "one of the first four"), ("who_won", "ambiguous"), ("game_as_title", "above")],
)
def test_a_doubtful_sheet_is_refused(name, cause):
    assert cause in refusal("solo", "sheet", FAULTS / f"sheet_{name}.txt")


def test_a_sheet_is_read_as_it_is_meant():
    assert run_json("solo", "sheet", FAULTS / "sheet_no_matadors.txt")["totals"]["Ost"] == 12
    assert len(run_json("solo", "sheet", FAULTS / "sheet_numbered.txt")["games"]) == 3


def test_a_three_means_yes_only_for_the_matadors():
    headings = "players: Nord, Ost, Süd, West\ndeclarer,game,trumps,won,matadors\n"
    three, yes = (parse_sheet(f"{headings}Ost,solo,hearts,1,{cell}") for cell in ("3", "yes"))
    assert three == yes
    with pytest.raises(InputError, match="'3'"):
        parse_sheet(f"{headings}Ost,solo,hearts,3,no")
