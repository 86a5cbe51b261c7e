import re

import pytest
from click.testing import CliRunner

from cli import cli
from solo_sim.terminal.evening import Evening
from tests.solo.games import seated


def evening(typed, *options, first=1):
    arguments = ["solo", "play", "--first", str(first), "--effort", "8", *options]
    result = CliRunner().invoke(cli, arguments, typed, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_deal_passes_round_and_the_score_adds_up():
    text = evening("1\ny\n" * 200, "--deals", "5")
    assert re.findall(r"Game \d\. seat 1 \((\w+)\)", text) == [
        "You",
        "West",
        "North",
        "East",
        "You",
    ]
    games = re.split(r"\nGame \d\. ", text)[1:]
    seats = [re.search(r"seat (\d) \(You\)", game)[1] for game in games]
    pays = [
        int(re.search(rf"^{seat} (declarer|partner|defender).* (\S+)$", game, re.M)[2])
        for seat, game in zip(seats, games, strict=True)
    ]
    score = [int(cents) for cents in text.splitlines()[-1].split()[1:]]
    assert score[0] == sum(pays)
    assert sum(score) == 0


def test_only_legal_moves_are_offered_and_taken():
    text = evening("knock\n99\na\nsolo:c\nas\n♣D\nq\n", "--players", "book,steady,random")
    assert "[1] pass   [2] question   [3] solo:C" in text
    assert text.count("No: choose from") == 3
    assert "go on as book, book, steady, random" in text
    assert "You    QC" in text


def test_the_end_of_input_ends_the_evening():
    assert "The evening's score" in evening("")


@pytest.mark.parametrize("typed", ["AC", "a♣", "call:AC"])
def test_a_call_may_be_just_the_card(typed):
    assert "You    call:AC" in evening(f"question\n{typed}\nq\n", "--players", "steady")


@pytest.mark.parametrize(
    ("typed", "suit"), [("s", "S"), ("H", "H"), ("spades", "S"), ("♥", "H"), ("score\ns", "S")]
)
def test_trumps_may_be_just_the_suit(typed, suit):
    text = evening(f"pass\n{typed}\nq\n", "--players", "steady", first=31)
    assert f"You    trumps:{suit}" in text


def test_enter_never_ends_the_evening():
    """It plays the only legal card, asks again if there are several, and deals again."""
    text = evening("\n1\n" * 60, "--players", "steady", "--deals", "2")
    assert text.count("That was deal") == 2


def test_a_whole_game_needs_no_terminal(capsys):
    seating = seated("steady")
    night = Evening(seating.players[1:], seating.house)
    replies = [night.start_game(1)]
    while night.is_playing:
        replies.append(night.answer("1") if night.is_your_turn else night.opponent_moves())
    assert "That was deal 1." in replies[-1]
    assert sum(night.score.values()) == 0 != night.score["You"]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("suit", "CD")
def test_the_manille_is_the_seven_of_trumps(suit):
    assert f"You    7{suit}" in evening(f"solo:{suit}\nManille\nq\n", "--players", "steady")
