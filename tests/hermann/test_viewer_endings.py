"""What the viewer says of a line that does not win."""

import re
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.hermann.playing import play
from tests.support import cases, refusal, run


def page_of(*arguments):
    run("hermann", "replay", *arguments, "--html", "page.html")
    return Path("page.html").read_text(encoding="utf-8")


def page_of_moves(deal, text):
    Path("moves.txt").write_text(text, encoding="utf-8")
    return page_of(deal, "moves.txt")


def printout(*command):
    return run("hermann", *command, "--moves").stdout


def without_most_moves(text):
    answer, moves, footer = text.split("\n\n")
    return "\n\n".join([answer, moves.split()[0], footer])


def test_a_dead_end():
    page = page_of_moves(7, printout("simulate", 7, "--player", "points"))
    assert "It is a dead end" in page
    assert "the game could have been won" in page


def test_bare_moves_do_not_say_why_they_stop():
    page = page_of_moves(1, "9 p")
    assert "the file does not say why it stops. It could still be won from here." in page


@pytest.mark.parametrize("command", [("solve", 7), ("simulate", 7, "--player", "points")])
def test_a_printout_that_has_lost_moves(command):
    assert "The file is cut off" in page_of_moves(7, without_most_moves(printout(*command)))


def test_a_player_that_gives_up_and_one_that_repeats_a_position():
    Path("bot.py").write_text(
        "class Bot:\n  def choose(self, view, legal):\n"
        "    return 'QH:9-pile' if 'QH:9-pile' in legal else None"
    )
    assert "The player gave up" in page_of_moves(
        1, printout("simulate", 1, "--player", "bot.py:Bot")
    )
    assert "repeated a position" in page_of_moves(1, printout("simulate", 1, "--player", "random"))


def test_a_resigned_game_and_one_that_is_taken_up_again():
    play(1, typing=["9 p", "r", "n", "n"])
    assert "The player resigned" in page_of("hermann-1-1.txt")
    play("hermann-1-1.txt", typing=["s again.txt", "q"])
    assert "saved here, unfinished" in page_of("again.txt")
    Path("bad.txt").write_text(Path("again.txt").read_text() + "ended: won")
    assert "ended: resigned" in refusal("hermann", "replay", "bad.txt")


def test_a_deal_that_is_lost_or_unknown():
    lost = [row for row in cases("hermann_yardstick") if row["result"] == "lost"]
    deal = min(lost, key=lambda row: int(row["positions"]))["deal"]
    assert "could not have been won" in page_of_moves(deal, "")
    with patch("hermann_solver.advice.hindsight.BUDGET", 1):
        assert re.search("does not win. The solver could not tell", page_of_moves(1, ""))
