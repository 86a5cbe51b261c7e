import re
from pathlib import Path

import pytest

from dealkit.errors import IllegalMoveError, InputError
from dealkit.stats.intervals import rate
from hermann_solver.advice.hints import has_no_way_forward
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_line, parse_move
from hermann_solver.plain.position import Rules
from hermann_solver.plain.position_file import read_position
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import format_game
from hermann_solver.plain.shorthand import parse_typed_move
from hermann_solver.plain.words import move_in_words
from hermann_solver.players.names import Player
from hermann_solver.players.referee import play_built_in
from hermann_solver.terminal import game
from hermann_solver.terminal.advice_text import chance_in_words
from tests.hermann.playing import START, advice_of, hinting, play, winning_line, written
from tests.hermann.positions import ending
from tests.support import refusal, run, run_json


@pytest.fixture
def write(tmp_path):
    return lambda position: written(position, tmp_path)


def test_a_move_in_words():
    words = "move the 5♦ from column 7 onto the 6♣ in column 6"
    assert move_in_words(START, parse_move("5D:7-6")) == words


def test_hints_depend_only_on_what_is_visible(write):
    advice = run_json("hermann", "hint", 1, "--effort", 20)
    assert advice == run_json("hermann", "hint", write(START.as_seen()), "--effort", 20)
    assert len({option["move"] for option in advice["moves"]}) == 4
    for option in advice["moves"]:
        *quiet, last = parse_line(option["plan"])
        before = engine.replay(START, quiet)
        assert len(before.as_seen().unseen_cards()) == len(START.as_seen().unseen_cards())
        after = engine.replay(before, [last])
        assert len(after.as_seen().unseen_cards()) < len(before.as_seen().unseen_cards())
        assert option["chance"]["low"] <= option["chance"]["value"] < option["chance"]["high"]
    assert "Chance of winning" in run("hermann", "hint", 1, "--effort", 5).stdout


def test_solve_points_to_hint(write):
    assert "hermann hint" in refusal("hermann", "solve", write(START.as_seen()))


def leads_forward(position):
    """By the plain engine alone, or None if there is too much to try."""
    hidden = len(position.as_seen().unseen_cards())
    waiting, seen = [position], set()
    while waiting and len(seen) < 300:
        position = waiting.pop()
        for move in engine.legal_moves(position):
            after = engine.replay(position, [move])
            if (key := repr(after)) not in seen:
                if after.is_won or len(after.as_seen().unseen_cards()) < hidden:
                    return True
                seen.add(key)
                waiting.append(after)
    return None if waiting else False


def test_no_way_forward_is_said_only_when_it_is_true():
    answers = []
    for deal in range(1, 41):
        start = engine.lay_out(deal, Rules())
        line, end = play_built_in(Player("greedy"), start)
        for position in end, engine.replay(start, line[:-3]):
            if not position.is_won and (truth := leads_forward(position)) is not None:
                answers.append(has_no_way_forward(position))
                assert answers[-1] == (not truth)
    assert 10 < sum(answers) < len(answers) - 10


def test_hints_at_the_end(write):
    dead = play_built_in(Player("greedy"), engine.lay_out(21, Rules()))[1]
    assert "no way forward" in run("hermann", "hint", write(dead)).stdout
    open_ending = ending(2, Rules(), 9)
    [option] = run_json("hermann", "hint", write(open_ending))["moves"]
    assert engine.replay(open_ending, parse_line(option["plan"])).is_won


@pytest.mark.parametrize(
    ("typed", "move"),
    [("9 P", "QH:9-pile"), ("9p", "QH:9-pile"), ("6-7", "6C:6-7"), ("6, 7, 1", "5D:6-7")],
)
def test_short_moves(typed, move):
    assert str(parse_typed_move(engine.replay(START, parse_line("5D:7-6")), typed)) == move


def test_every_refusal_has_its_reason():
    output = play(1, typing=["1 3", "d", "11 2", "7 6 4", "xyz", "u", "s /missing/file", "q"])
    assert re.findall(r"No: (.*?)\. Move", " ".join(output.split())) == [
        "8♠ does not go on 9♣",
        "you may deal only when stuck, and you can still move the 8♠ from column 1 onto the 9♥ in"
        " column 2",
        "the columns are 1 to 10",
        "the run in column 7 has a length of 1",
        "'xyz' is neither a move nor a command; ? lists them",
        "there is no move to take back",
        "cannot write /missing/file: No such file or directory",
    ]


def test_colour():
    assert "\x1b[31m5♦" in play(1, typing="q", color=True, env={"NO_COLOR": None})
    assert "\x1b" not in play(1, typing="q", color=True, env={"NO_COLOR": "1"})


class ScriptedConsole:
    def __init__(self, answers):
        self.answers, self.questions, self.lines = iter(answers), [], []

    def say(self, text):
        self.lines.append(text)

    def ask(self, question):
        self.questions.append(question)
        return next(self.answers)


def test_a_game_asks_and_says_only_through_its_console(tmp_path, capsys):
    path = tmp_path / "game.txt"
    path.write_text("an older game")
    console = ScriptedConsole(["7 6", f"s {path}", "y", "q"])
    played = game.TerminalGame(Record.of_deal(1, Rules()), False, 0, pytest.fail, console)
    played.run()
    assert played.record.moves == parse_line("5D:7-6")
    assert console.questions == ["Move 1", "Move 2", "Replace it? [y/N]", "Move 2"]
    boards = [line for line in console.lines if line.startswith("Pile:")]
    assert len(boards) == 3  # one with each question for a move
    assert path.read_text() == format_game(played.record)
    assert capsys.readouterr().out == ""


def test_the_end_of_input_ends_the_game():
    assert "column 2" in play("--table", typing=["8s"])
    assert "Move 2" in play(1, typing=["7 6"])


def test_enter_does_not_discard_a_game():
    output = play(1, typing=["7 6", "q", "", "9 p", "q", "y", "8 2"])
    assert output.count("Quit without saving? [y/N]") == 2
    assert output.count("Move 3") == 1


def test_a_seed_repeats_the_deal():
    def deal(*options):
        return int(re.search(r"Deal (\d+)", play(*options, typing="q"))[1])

    assert deal("--seed", 0) == deal("--seed", 0) == 844421852
    assert len({deal("--seed", 0), deal("--seed", 1), deal(), deal()}) == 4


def test_a_winnable_deal_skips_a_lost_one(monkeypatch):
    monkeypatch.setattr("random.Random.random", lambda _: 20.5e-9)
    assert "Deal 21\n" in play(typing="q")
    assert "Deal 22\n" in play("--winnable", typing="q")


def test_one_key_plays_the_whole_plan_and_one_command_takes_it_back():
    plan = winning_line()[:45]
    with hinting(plan):
        output = play(1, typing=["h", "n", "p", "u 44", "q", "y"])
    assert re.findall(r"Move (\d+):", output) == ["1", "1", "2", "46", "2"]
    assert "Chance of winning: 10% (5 to 18).\nThen" in output
    assert "p plays all 45" in output
    played = re.search(r"(?s).*Played: (.*)\(u\s44\stakes", output)[1]
    assert parse_line(played) == plan[1:]


def test_the_real_hints_plan_is_played_up_to_a_new_card(tmp_path):
    play(1, typing=["p", f"s {tmp_path / 'game.txt'}", "q"])
    hidden = read_position(tmp_path / "game.txt").as_seen().unseen_cards()
    assert len(hidden) < len(START.as_seen().unseen_cards())


@pytest.mark.parametrize(
    ("won", "words"),
    [
        (0, "0% (0 to 7)"),
        (6, "10% (4 to 21)"),
        (19, "32% (21 to 45)"),
        (43, "72% (59 to 82)"),
        (60, "100% (93 to 100)"),
    ],
)
def test_a_chance_in_words(won, words):
    assert chance_in_words(rate(won, 60)) == f"Chance of winning: {words}."


def test_a_chance_near_a_certainty_is_given_no_digits():
    assert chance_in_words(rate(1, 500_000)) == "Chance of winning: under 1%."
    assert chance_in_words(rate(499_999, 500_000)) == "Chance of winning: over 99%."


def test_redo_and_restart():
    output = play(1, typing=["7 6", "9 p", "u 2", "redo 2", "restart", "redo", "redo"])
    assert re.findall(r"Move (\d+):", output) == list("12313123")
    output = play(1, typing=["7 6", "9 p", "restart", "9 p", "redo"])
    assert "there is no move to redo" in output


def test_a_hint_does_not_outlive_a_redone_move_that_leaves_its_plan():
    with hinting(parse_line("QH:9-pile 5D:7-6")) as advise:
        advise.side_effect = [advise.side_effect(START), advice_of(START, [])]
        play(1, typing=["7 6", "9 p", "u 2", "h", "redo 2", "h"])
    assert advise.call_count == 2


def test_a_new_game_keeps_the_old_one():
    output = play(1, "--seed", 5, typing=["7 6", "new 7", "new", "r", "n", "y"])
    first, second, third, fourth = re.findall(r"(?m)^Deal (\d+)", output)
    assert (first, second) == ("1", "7")
    assert third != fourth
    assert "moves: 5D:7-6" in Path("hermann-1-1.txt").read_text()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("5d", "5D:7-6"),
        ("5♦ 6", "5D:7-6"),
        ("Herz Dame", "QH:9-pile"),
        ("qh p", "QH:9-pile"),
        ("8s", "8S:1-2"),
    ],
)
def test_a_move_by_the_name_of_its_card(typed, meant):
    assert str(parse_typed_move(START, typed)) == meant


def test_a_name_that_means_no_move_or_two():
    for typed, cause in ("2s", "no 2♠ lies face up"), ("qc", "cannot move"), ("5d 1", "move there"):
        with pytest.raises((InputError, IllegalMoveError), match=cause):
            parse_typed_move(START, typed)
    position = START.copy()
    position.columns[3].up[-1] = position.columns[1].up[-1]
    with pytest.raises(InputError, match="type 1 2 or 1 4"):
        parse_typed_move(position, "8s")


def test_the_rules_are_under_the_question_mark():
    output = play(1, "--rule", "pile=runs", typing=["?"])
    assert "King down to Ace" in output
    assert "a run may go onto the pile in one move" in " ".join(output.split())


def test_two_moves_are_both():
    with hinting(winning_line()[:2]):
        assert "p plays both moves" in play(1, typing=["h"])
