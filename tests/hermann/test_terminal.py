import re
import shlex
from contextlib import suppress

import pytest
from click.testing import CliRunner

from cli import cli
from hermann_solver.advice.hints import has_no_way_forward
from hermann_solver.plain import engine
from hermann_solver.plain.moves import DEAL, parse_line, parse_move
from hermann_solver.plain.position import Rules
from hermann_solver.plain.position_file import format_position, read_position
from hermann_solver.plain.words import move_in_words
from hermann_solver.players.referee import play_built_in
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, solve
from hermann_solver.terminal import game
from hermann_solver.terminal.dialogue import Ask, Confirm, Exists, Say, Write
from hermann_solver.terminal.shorthand import parse_typed_move
from tests.hermann.positions import ending
from tests.support import refusal, run, run_json

START = engine.lay_out(1, Rules())
LAYOUT = "8s 9h 9c kc 3d qc 6c 5d 8d qh qc"


@pytest.fixture(autouse=True)
def few_rollouts(monkeypatch):
    monkeypatch.setattr(game, "ROLLOUTS", 4)


@pytest.fixture
def write(tmp_path):
    def write_position(position):
        (tmp_path / "position.txt").write_text(format_position(position))
        return tmp_path / "position.txt"

    return write_position


def play(*arguments, typing, **options):
    command = ["hermann", "play", *map(str, arguments)]
    lines = "\n".join(map(str, typing)) + "\n"
    result = CliRunner().invoke(cli, command, lines, catch_exceptions=False, **options)
    assert result.exit_code == 0, result.output
    return result.output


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
            if after.is_won or len(after.as_seen().unseen_cards()) < hidden:
                return True
            if repr(after) not in seen:
                seen.add(repr(after))
                waiting.append(after)
    return None if waiting else False


def test_no_way_forward_is_said_only_when_it_is_true():
    answers = []
    for deal in range(1, 41):
        start = engine.lay_out(deal, Rules())
        line, end = play_built_in("greedy", start)
        for position in end, engine.replay(start, line[:-3]):
            if not position.is_won and (truth := leads_forward(position)) is not None:
                answers.append(has_no_way_forward(position))
                assert answers[-1] == (not truth)
    assert 10 < sum(answers) < len(answers) - 10


def test_hints_at_the_end(write):
    dead = play_built_in("greedy", engine.lay_out(21, Rules()))[1]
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
    assert re.findall(r"No: (.*)\.", output) == [
        "8S does not go on 9C",
        "you may deal only when stuck, and 8S:1-2 can be played",
        "the columns are 1 to 10",
        "the run in column 7 has a length of 1",
        "'xyz' is neither a move nor a command; ? lists them",
        "there is no move to take back",
        "cannot write /missing/file: No such file or directory",
    ]


def test_a_game_is_saved_resumed_and_won(tmp_path):
    path = tmp_path / "my game.txt"
    line = solve(START, Method(Solver(), 10**6)).solution
    output = play(1, typing=["7 6", "h", "u", *line[:30], "w", f"s {path}", "q"])
    assert "Chance of winning" in output
    assert "can still be won" in output
    assert format_position(read_position(path)) == format_position(engine.replay(START, line[:30]))
    assert "Won, in" in play(path, typing=line[30:])


def test_saving_asks_before_it_replaces_a_file(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear")
    play(1, typing=[f"s {tmp_path / 'letter.txt'}", "n", "q"])
    assert (tmp_path / "letter.txt").read_text() == "Dear"


def test_the_move_that_lost_the_game():
    line, _ = play_built_in("greedy", START)
    output = play(1, typing=[*line, "y", "q", "y"])
    assert "no way forward" in output
    fatal = int(re.search(r"no longer after move (\d+)", output)[1])
    before, after = (engine.replay(START, line[:moves]) for moves in (fatal - 1, fatal))
    assert [solve(p, Method(Solver(), 10**7)).result for p in (before, after)] == ["won", "lost"]


def test_a_winnable_deal_skips_a_lost_one(monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 20)
    assert "Deal 21\n" in play(typing="q")
    assert "Deal 22\n" in play("--winnable", typing="q")


def test_colour():
    assert "\x1b[31m   5♦" in play(1, typing="q", color=True, env={"NO_COLOR": None})
    assert "\x1b" not in play(1, typing="q", color=True, env={"NO_COLOR": "1"})


def test_following_real_cards(tmp_path):
    path = tmp_path / "table.txt"
    layout = ["8s 9x", "9d", "u", *LAYOUT.split()[1:]]
    moves = ["7 6", "u", "7 6", "qc", "KC", "u", "7 6", "kc", f"s {path}", "q"]
    output = play("--table", typing=layout + moves)
    assert "'9x' is not a card" in output
    assert "Both QC have been seen already" in output
    assert "The move is taken back" in output
    assert output.count("Chance of winning") == 4
    seen = engine.replay(START, parse_line("5D:7-6")).as_seen()
    assert path.read_text() == format_position(seen) + "\n"
    assert "add --table" in refusal("hermann", "play", path)


def test_a_deal_at_the_table_asks_for_each_card(write):
    rules = Rules(deal="any-time")
    start = engine.lay_out(1, rules)
    path = write(start.as_seen())
    play(path, "--table", typing=["d", " ".join(map(str, start.stock[:10])), f"s {path}", "y", "q"])
    assert path.read_text() == format_position(engine.replay(start, [DEAL]).as_seen()) + "\n"


def test_a_game_does_no_input_or_output_itself(tmp_path, capsys):
    path, played = tmp_path / "game.txt", game.Game(START)
    answers = {Ask: ["7 6", f"s {path}", "q"], Exists: [True], Confirm: [True]}
    dialogue, requests, answer = played.dialogue(), [], None
    with suppress(StopIteration):
        while True:
            requests.append(dialogue.send(answer))
            answer = answers.get(type(requests[-1]), [None]).pop(0)
    assert played.moves == parse_line("5D:7-6")
    assert [request for request in requests if not isinstance(request, Say)] == [
        Ask("Move 1"),
        Ask("Move 2"),
        Exists(path),
        Confirm(f"Replace {path}?"),
        Write(path, format_position(played.position) + "\n"),
        Ask("Move 2"),
    ]
    assert not path.exists()
    assert capsys.readouterr().out == ""


def test_the_end_of_input_ends_the_game():
    assert "column 2" in play("--table", typing=["8s"])
    assert "Move 2" in play(1, typing=["7 6"])


def test_enter_does_not_discard_a_game():
    output = play(1, typing=["7 6", "q", "", "9 p", "q", "y", "8 2"])
    assert output.count("Quit without saving? [y/N]") == 2
    assert output.count("Move 3") == 1


@pytest.mark.parametrize("name", ["my game.txt", "it's $HOME", "7", "-x"])
def test_the_printed_command_resumes_the_game(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = re.search("Resume with: (.*)", play(1, typing=["7 6", f"s {name}", "q"]))[1]
    shown = run("hermann", "show", *shlex.split(command)[2:]).stdout
    assert shown == format_position(engine.replay(START, parse_line("5D:7-6"))) + "\n"


def test_a_resumed_game_is_not_said_to_be_lost_from_the_start(write):
    output = play(write(play_built_in("greedy", START)[1]), typing=["r", "y"])
    assert "already lost in the saved position" in output
    assert "could not be won from the start" in play(21, typing=["r", "y"])


def test_cards_at_the_table_in_german(tmp_path):
    layout = LAYOUT.replace("8s 9h", "Pik 8, Herz Neun").replace("qh", "Herz-Dame")
    play("--table", typing=[layout, f"s {tmp_path / 'table.txt'}", "q"])
    assert (tmp_path / "table.txt").read_text() == format_position(START.as_seen()) + "\n"
