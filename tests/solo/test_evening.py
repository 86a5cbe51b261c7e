import re

import pytest
from click.testing import CliRunner

from cli import cli
from dealkit.stats.intervals import Estimate
from solo_sim.advice.text import in_cents
from solo_sim.advice.weighing import judge_decisions
from solo_sim.plain.cards import deal_hands
from solo_sim.plain.game import Rules, replay
from solo_sim.plain.record import format_record
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.terminal.evening import Evening
from tests.solo.games import lines_of, seated
from tests.support import cases, refusal, run_json


def evening(typed, *options, first=1):
    arguments = ["solo", "play", *["--first", str(first)] * bool(first), "--effort", "8", *options]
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
    pays = list(map(int, re.findall(r"(?m)^game +(\S+)", text)))
    score = [int(cents) for cents in text.splitlines()[-1].split()[1:]]
    assert score[0] == sum(pays)
    assert sum(score) == 0


def test_only_legal_moves_are_offered_and_taken():
    text = evening("knock\n99\na\nsolo:c\nas\n♣D\nq\n", "--players", "book,steady,random")
    assert "[1] pass   [2] question   [3] solo ♣" in text
    assert text.count("No: choose from") == 3
    assert "players: book,book,steady,random" in text
    assert "You    Q♣" in text


def test_the_end_of_input_ends_the_evening():
    assert "The evening's score" in evening("")


@pytest.mark.parametrize("typed", ["AC", "a♣", "call:AC"])
def test_a_call_may_be_just_the_card(typed):
    assert "You    call A♣" in evening(f"question\n{typed}\nq\n", "--players", "steady")


@pytest.mark.parametrize(
    ("typed", "suit"), [("s", "♠"), ("H", "♥"), ("spades", "♠"), ("♥", "♥"), ("score\ns", "♠")]
)
def test_trumps_may_be_just_the_suit(typed, suit):
    text = evening(f"pass\n{typed}\nq\n", "--players", "steady", first=31)
    assert f"You    trumps {suit}" in text


def test_enter_never_ends_the_evening():
    """It plays the only legal card, asks again if there are several, and deals again."""
    text = evening("\n1\n" * 60, "--players", "steady", "--deals", "2")
    assert text.count("That was deal") == 2


def test_a_whole_game_needs_no_terminal(capsys):
    seating = seated("steady")
    night = Evening(seating.players[1:], seating.conditions)
    replies = [night.start_game(1)]
    while night.is_playing:
        replies.append(night.answer("1") if night.is_your_turn else night.opponent_moves())
    assert "That was deal 1." in replies[-1]
    assert sum(night.score.totals.values()) == 0 != night.score.totals["You"]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("suit", "♣♦")
def test_the_manille_is_the_seven_of_trumps(suit):
    assert f"You    7{suit}" in evening(f"solo:{suit}\nManille\nq\n", "--players", "steady")


WHOLE_GAME = "1\n" * 9  # once it is over, a 1 is asked again
FROM_SEAT_2 = ["--players", "book", "--seat", "2"]


def test_your_seat_in_the_first_deal():
    text = evening("1\ny\n" * 30, "--players", "steady", "--seat", "3", "--deals", "2")
    assert re.findall(r"seat (\d) \(You\)", text) == ["3", "2"]
    assert "Your hand:  A♣ K♣ | A♦ 10♦ | Q♥ | 10♠" in text


def test_each_card_of_a_trick_is_shown_with_its_player():
    assert "This trick: West A♣, North Q♦, East J♣" in evening(WHOLE_GAME, *FROM_SEAT_2)


def test_a_seed_fixes_the_deals():
    def deals(*seed):
        text = evening("1\ny\n" * 30, "--players", "steady", "--deals", "2", *seed, first=None)
        return re.findall(r"That was deal (\d+)", text)

    assert deals("--seed", "0") == deals("--seed", "0") != deals("--seed", "1")
    assert len({*deals("--seed", "0"), *deals(), *deals()}) == 6


def test_the_review_shows_every_hand_and_agrees_with_the_advice():
    before, review = evening(f"{WHOLE_GAME}r\n", *FROM_SEAT_2).split("cost something")
    assert "North  declarer  Q♠ A♥ J♥ 10♥ | Q♦ J♦" in review
    assert "Q♠ A♥" not in before
    advice = run_json("solo", "advise", "7H KD TC KS 7S AS", *FROM_SEAT_2, "--history", "pass")
    cost = next(move["behind"] for move in advice["moves"] if move["move"] == "pass")
    assert f"Your bid: pass cost {in_cents(Estimate(**cost, n=1))}" in review
    assert "; question was best." in review


def test_the_review_does_not_depend_on_hidden_cards():
    seating, hands = seated("book", effort=50), deal_hands(1)
    exchanged = {**hands, 3: hands[4], 4: hands[3]}
    one, other = (
        judge_decisions(replay(deal, Rules(), ["solo:C", "QC"]), 1, seating)
        for deal in (hands, exchanged)
    )
    assert one == other
    assert len(one) == 2


def test_every_move_with_a_choice_is_judged_and_the_costliest_comes_first():
    [(deal, moves)] = lines_of([3], seated("random"))
    game = replay(deal_hands(deal), Rules(), moves)
    decisions = judge_decisions(game, 1, seated("book", effort=50))
    before = [replay(game.dealt, Rules(), moves[:length]) for length in range(len(moves))]
    assert len(decisions) == sum(at.to_move == 1 and len(at.legal_moves()) > 1 for at in before)
    costs = [decision.made.behind.value for decision in decisions]
    assert costs == sorted(costs, reverse=True)
    assert costs[0] > 0


def test_the_same_deal_again_keeps_your_seat_and_does_not_count():
    text = evening(f"{WHOLE_GAME}a\nsolo:H\n{WHOLE_GAME}y\nq\n", *FROM_SEAT_2)
    assert re.findall(r"seat (\d) \(You\)", text) == ["2", "2", "1"]
    assert text.count("That was deal 1.") == 2
    assert "Solo in hearts, lost by You" in text
    assert text.splitlines()[-1].split() == ["Cents", "-4", "+4", "+4", "-4"]


def test_replay_reads_the_record_with_its_rules_and_tariff(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club.toml").write_text("question = 7\nsolo = 9")
    house = ["--tariff", "club.toml", "--rule", "bidding=overcall", "--players", "steady"]
    text = evening(f"{WHOLE_GAME}s\n\n", *house, "--deals", "1")
    assert "solo replay solo-1.txt" in text
    result = run_json("solo", "replay", 1, "solo-1.txt")
    assert result == run_json("solo", "replay", "solo-1.txt")
    assert result["settings"]["tariff"]["question"] == 7
    score = [int(cents) for cents in text.splitlines()[-1].split()[1:]]
    assert score == [result[f"pay_{seat}"] for seat in "1234"]
    assert "give one DEAL" in refusal("solo", "replay", "club.toml")
    assert "MOVES_FILE" in refusal("solo", "replay", 1)


@pytest.mark.parametrize("ending", ["first", "tou"])
def test_a_record_has_the_choice_after_the_fourth_trick(tmp_path, ending):
    row = next(row for row in cases("solo_games") if row["ending"] == ending)
    game = replay(
        deal_hands(int(row["deal"])), Rules.parse(row["rules"].split()), row["moves"].split()
    )
    record = format_record(game, row["deal"], dict(enumerate("ABCD", 1)), DEFAULT_TARIFF)
    (tmp_path / "game.txt").write_text(record)
    result = run_json("solo", "replay", tmp_path / "game.txt")
    assert (result["ending"], result["pay_1"]) == (ending, int(row["pay_1"]))


def test_a_record_that_is_not_saved_costs_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text("old")
    text = evening(f"{WHOLE_GAME}s old.txt\nn\ns no/such.txt\ns New Game.txt\n", *FROM_SEAT_2)
    assert text.count("Not saved") == 2
    assert (tmp_path / "old.txt").read_text() == "old"
    assert "deal: 1" in (tmp_path / "New Game.txt").read_text()
