"""What `solo sheet --lang de` says."""

from pathlib import Path

import pytest

from tests.support import refusal, run

PLAYERS = "Spieler: Nord, Ost, Süd, West\n"


def sheet(text, lang="de"):
    Path("abend.txt").write_text(text, encoding="utf-8")
    return "solo", "sheet", "abend.txt", "--lang", lang


def test_the_games():
    text = run(*sheet(PLAYERS + "Nord Frage mit Ost verloren\nOst Solo Herz gewonnen")).stdout
    assert "Nord und Ost verlieren die Frage: 4 ct\n" in text
    assert "Ost gewinnt das Herz-Solo: 4 ct\n" in text


def test_one_cent_and_an_empty_cell():
    Path("club.toml").write_text("solo = 1")
    four = run(*sheet(PLAYERS + "Ost solo C won", "en"), "--tariff", "club.toml").stdout
    assert "Nord pays Ost 1 cent.\n" in four
    assert "empty cell" not in four
    assert "empty cell" in run(*sheet("players: A B E F G\nB solo C won", "en")).stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Ost Solo Kreutz gewonnen", "(ist „Kreuz“ gemeint?)"),
        ("Ost Solo Pik Herz gewonnen", "Als Trumpf steht hier sowohl „Pik“ als auch „Herz“"),
        ("Ost Frage mit Nord gew. Pik-Ass Karo-König", "„Pik-Ass“ als auch „Karo-König“"),
        (
            "Ost Frage, Nord gewinnt",
            "Hat Nord mit oder gegen Ost gespielt? Wenn mit, schreib „mit Nord gewonnen“; wenn"
            " gegen, schreib „mit“, den Namen des Partners und „verloren“",
        ),
        ("Ost Frage Pik mit Nord gewonnen", "immer Herz Trumpf"),
        ("Ost Solo Pik mit Nord gewonnen", "keinen Partner"),
        ("Ost Solo Pik verloren Matadore Erste", "können die Ersten nicht haben"),
        ("Spieler: Nord, Ost", "vier oder fünf Spieler, nicht 2"),
    ],
)
def test_a_wrong_line(line, cause):
    message = refusal(*sheet(PLAYERS + line))
    assert message.startswith("Fehler: abend.txt: Zeile 2")
    assert cause in message


@pytest.mark.parametrize(
    ("option", "name", "contents", "cause"),
    [
        ("--tariff", "a.toml", None, "a.toml: Diese Datei gibt es nicht"),
        ("--tariff", "a.toml", b"", "ist leer"),
        ("--tariff", "a.toml", b"\x81\x8d\x90", "keine Textdatei"),
        pytest.param("--tariff", "a.toml", b" " * 1_000_001, "größer als 1 MB", id="large"),
        ("--tariff", "a.toml", b"\nsolo: 4\n", "Zeile 2: Schreib jeden Preis"),
        ("--tariff", "a.toml", b"solo =", "Schreib jeden Preis"),
        ("--tariff", "a.toml", b"sol = 4", "Zeile 1: Den Preis 'sol' gibt es nicht"),
        ("--tariff", "a.toml", b"solo = 4\nSolo = 4", "Zeile 2: solo kommt zweimal vor"),
        ("--tariff", "a.toml", b"solo = -1", "Zeile 1: solo muss eine ganze Zahl"),
        ("--out", "abend.txt", None, "würde überschrieben"),
        ("--out", "a.pdf", None, "muss auf .html"),
        ("--out", "a.csv", b"mine", "stammt nicht von diesem Programm"),
        ("--out", "a.html", b"SQLite format 3\0", "ist eine Datenbank"),
        ("--out", "nirgends/a.html", None, "Den Ordner gibt es nicht"),
    ],
)
def test_a_wrong_file(option, name, contents, cause):
    if contents is not None:
        Path(name).write_bytes(contents)
    assert cause in refusal(*sheet(PLAYERS), option, name)
