"""A score sheet as people scribble it."""

import pytest

from dealkit.errors import InputError
from solo_sim.sheet.file import parse_sheet
from tests.support import FAULTS

PLAYERS = "players: Nord, Ost, Süd, West\n"
GAMES = "Ost solo hearts won\nSüd Frage mit Nord verloren\n"


def test_a_scribbled_evening():
    plain = """Nord solo C lost
    Nord solo C won
    Ost large H with West won
    West question with Nord won
    Nord solo C won matadors
    Nord verscheih C with Süd won
    Ost question with Süd lost
    Süd large S with Ost won first
    Ost solo C lost"""
    scribbled = (FAULTS / "sheet_scribbled.txt").read_text(encoding="utf-8")
    assert parse_sheet(scribbled) == parse_sheet(PLAYERS + plain)


@pytest.mark.parametrize(
    ("scribbled", "plain"),
    [
        ("Ost Groß Pi m. West nicht verl.", "Ost large S with West won"),
        ("#1 Ost Groß Ka. (ruft Pik-König) mit West down", "Ost large D with West lost"),
        ("Ost hat das Kr.-Solo nicht gewonnen, ohne Mat.", "Ost solo C lost"),
        ("Ost solo ♥ didn't win, Mat.: -", "Ost solo H lost"),
        ("Ost solo ♥ went down w/o matadors", "Ost solo H lost"),
        ("Ost Solo Hz 3Mat, gewinnt nicht", "Ost solo H lost matadors"),
        ("3. Ost + West haben die Frage gewonnen, ersten 4", "Ost question with West won first"),
        ("Ost asked w/West, called the ace of clubs, won", "Ost question with West won"),
        ("Ost und West verlieren den Großen in Pik", "Ost large S with West lost"),
    ],
)
def test_shorthand(scribbled, plain):
    assert parse_sheet(PLAYERS + scribbled) == parse_sheet(PLAYERS + plain)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Ost Solo K gewonnen", "'k' is neither"),
        ("Ost Solo Pik nicht, gewonnen", "'nicht' is neither"),
        ("Ost Solo Pik Matadore nicht gewonnen", "ambiguous"),
        ("Ost Solo Pik gewonnen 2 Mat.", "'2' is neither"),
        ("Ost Solo Pik gewonnen Mat. -", "ambiguous"),
        ("Ost Frage Nord hat gewonnen", "ambiguous"),
        ("Ost Frage, Nord hat gewonnen", "ambiguous"),
        ("Ost Frage - Nord down", "ambiguous"),
        ("Ost Frage, Nord nicht gewonnen", "ambiguous"),
        ("Ost Groß Herz Ass Pik mit Nord gewonnen", "ambiguous"),
        ("Ost Groß Kreuz Ass mit Nord gewonnen", "needs its trumps"),
        ("Ost Groß ruft Kreuz mit Nord gewonnen", "'ruft' is neither"),
        ("Ost Frage Herz-Ass mit Nord gewonnen", "cannot be a trump"),
        ("Ost Solo Pik, Herz Ass, gewonnen", "calls no card"),
        ("Ost Frage mit Ka gewonnen", "may stand for Karl"),
    ],
)
def test_what_may_mean_two_things_is_refused(line, cause):
    with pytest.raises(InputError, match=cause):
        parse_sheet("players: Nord, Ost, Süd, Karl\n" + line)


@pytest.mark.parametrize(
    "before", [" ", ", ", ",", ";", "\t", " - ", " -", ". ", ": ", " (", " und ", ", and "]
)
@pytest.mark.parametrize(
    "clause",
    [
        *("Nord gewinnt", "Nord verliert", "Nord: gewinnt", "gewinnt Nord", "Nord hat verloren"),
        *("Nord wins", "Nord won", "Nord down", "Nord gew.", "Anna M. gewinnt"),
    ],
)
def test_whoever_is_only_said_to_win_or_lose_may_be_an_opponent(before, clause):
    with pytest.raises(InputError, match="with or against Ost"):
        parse_sheet(f"players: Nord, Ost, Süd, Anna M.\nOst Frage{before}{clause}")


@pytest.mark.parametrize(
    ("clause", "as_partner", "as_opponent"),
    [
        ("Nord gewonnen", "won", "lost"),
        ("Nord die Ersten gewonnen", "won", "lost"),
        ("Nord verliert", "lost", "won"),
    ],
)
def test_both_readings_are_spelled_out(clause, as_partner, as_opponent):
    with pytest.raises(InputError, match=f"'with Nord {as_partner}'; if against.*'{as_opponent}'"):
        parse_sheet(f"{PLAYERS}Ost Frage, {clause}")


@pytest.mark.parametrize(
    "line",
    [
        "Ost Frage mit Nord gewinnt",
        "Ost Frage,mit Nord gewinnt",
        "Ost question (with Nord) wins",
        "Ost und Nord gewinnen die Frage",
        "Ost and Nord win the question",
        "Ost Frage und Nord gewonnen",
        "Ost/Nord gewinnen die Frage",
        "Ost Frage mit Nord - Nord gewinnt",
        "Ost Frage Nord gewonnen",
        "Ost,question,Nord,won",
        "Ost\tquestion\tNord\twon",
    ],
)
def test_a_plain_partner_is_read(line):
    assert parse_sheet(PLAYERS + line) == parse_sheet(PLAYERS + "Ost question with Nord won")


def test_a_name_or_a_title_is_never_taken_for_shorthand():
    text = (
        "Mat down under\nplayers: Mat, Groß, Kr/Ka, 4\nMat Frage Groß,won\nKr/Ka Frage won first 4"
    )
    sheet = parse_sheet(text)
    assert sheet.title == "Mat down under"
    assert [(game.declarer, game.partner, game.matadors) for _, game, _ in sheet.games] == [
        (1, 2, False),
        (3, 4, False),
    ]


@pytest.mark.parametrize(
    "names", ["Nord, Ost, Süd, West", "Nord Ost Süd West", "Nord;Ost;Süd;West"]
)
def test_the_names_need_no_heading(names):
    assert parse_sheet(f"Mai\n{names}\n---\n{GAMES}") == parse_sheet(f"Mai\n{PLAYERS}{GAMES}")


def test_a_bare_line_seats_a_substitute_but_no_stray_word():
    evening = f"{PLAYERS}{GAMES}Nord, Ost, Süd, Gast\n"
    assert parse_sheet(evening + "Gast solo C won").games[-1][0] == ["Nord", "Ost", "Süd", "Gast"]
    with pytest.raises(InputError, match="line 4"):
        parse_sheet(evening + "Ost solo C won")


@pytest.mark.parametrize("title", ["Abend bei Ost heute", "Freitag, Ost, Nord, Süd, West"])
def test_a_title_seats_nobody(title):
    assert parse_sheet(f"{title}\n{PLAYERS}{GAMES}").names == ["Nord", "Ost", "Süd", "West"]
    with pytest.raises(InputError, match="needs a line above it"):
        parse_sheet(f"{title}\n{GAMES}")


def test_a_spreadsheet_with_bare_names_and_shorthand():
    rows = "Nord,Ost,Süd,West\nSpieler,Matadore,Ergebnis,Spiel\nOst,x,nicht gewonnen,Kr-Solo"
    assert parse_sheet(rows) == parse_sheet(PLAYERS + "Ost solo C lost matadors")
