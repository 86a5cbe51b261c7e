"""`hermann play --table`, with the cards of deal 1."""

import pytest

from hermann_solver.plain import engine
from hermann_solver.plain.moves import DEAL, parse_line
from hermann_solver.plain.position import COLUMNS, Rules
from hermann_solver.plain.position_file import format_position, read_position
from hermann_solver.plain.saved_game import read_game
from hermann_solver.plain.words import happenings
from tests.hermann.playing import START, hinting, play, winning_line, written
from tests.support import FAULTS, refusal, run_json

LAYOUT = "8s 9h 9c kc 3d qc 6c 5d 8d qh qc"
FIRST_ROW = [str(card) for card in START.stock[:COLUMNS]]
ANY_TIME = ["--rule", "deal=any-time"]


@pytest.fixture(autouse=True)
def in_a_folder_and_without_hints(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with hinting([]):
        yield


@pytest.fixture
def after(tmp_path):
    """The output of some typing, and the position that is then saved."""

    def typed(*lines, arguments=()):
        replace = ["y"] * (tmp_path / "end.txt").exists()
        output = play(*arguments, "--table", typing=[*lines, "s end.txt", *replace, "q"])
        position = read_game(tmp_path / "end.txt", []).position
        return " ".join(output.split()), format_position(position.as_seen())

    return typed


def seen(moves="", rules="stuck"):
    start = engine.lay_out(1, Rules(deal=rules))
    return format_position(engine.replay(start, parse_line(moves)).as_seen())


def typing_for(line):
    """The moves, each with the cards that it brings to light."""
    position = START
    for move in line:
        before, position = position, engine.replay(position, [move])
        events = happenings(before, move, position)
        cards = before.stock[:COLUMNS] if move is DEAL else []
        cards += [event.card for event in events if event.kind == "turned"]
        yield from [move, *([" ".join(map(str, cards))] if cards else [])]


def test_following_real_cards(after):
    layout = ["u", "8s 9x", "9d", "u", *LAYOUT.split()[1:-1], "2d", "u", "qc"]
    output, position = after(*layout, "7 6", "u", "7 6", "qc", "KC", "u", "7 6", "kc")
    assert "there is nothing to take back" in output
    assert "'9x' is not a card" in output
    assert "both Q♣ have been seen already" in output
    assert "The move is taken back" in output
    assert output.count("Card turned up in column 7") == 5
    assert position == seen("5D:7-6")
    assert "add --table" in refusal("hermann", "play", "end.txt")
    assert "some cards are unseen" in refusal("hermann", "replay", "end.txt")


def test_cards_in_german(after):
    assert (
        after(LAYOUT.replace("8s 9h", "Pik 8, Herz Neun").replace("qh", "Herz-Dame"))[1] == seen()
    )


def test_a_win_is_kept_and_replayed_also_from_a_save_without_moves(tmp_path):
    line = winning_line()
    typing = list(typing_for(line))
    assert "Won, in" in play("--table", typing=[LAYOUT, *typing, "win.txt"])
    assert run_json("hermann", "replay", "win.txt")["length"] == len(line)
    # Such a file does not have the suits of the cards on the pile.
    half = len(line) // 2
    old = written(engine.replay(START, line[:half]).as_seen(), tmp_path)
    play(old, "--table", typing=[*typing[len(list(typing_for(line[:half]))) :], "rest.txt"])
    assert run_json("hermann", "replay", "rest.txt")["won"]


def test_a_plan_is_listed_before_its_card_is_asked_for():
    with hinting(parse_line("QH:9-pile")):
        output = play("--table", typing=[LAYOUT, "p"])
    assert "Played: Q♥:9-pile\nCard turned up in column 9" in output


def test_a_card_is_corrected_after_it_was_moved_and_piled(after):
    layout = LAYOUT.replace("5d", "5h").replace("qh", "qd")
    lines = layout, "7 6", "kc", "9 p", "jd", "c 5h 5d", "c", "Karo Dame, Herz Dame"
    output, position = after(*lines)
    assert "The 5♥ is now the 5♦." in output
    assert position == seen("5D:7-6 QH:9-pile")
    assert after("u", arguments=["end.txt"])[1] == seen("5D:7-6")


def test_a_twin_is_corrected_at_the_prompt_where_the_mistake_shows(after):
    output, position = after(LAYOUT.replace("9c", "qc"), "c qc 9c", "1", "qc")
    assert "If one of them was mistyped, c corrects it" in output
    assert "1 card 3 of column 3 2 card 5 of column 5 Which Q♣, 1 or 2" in output
    assert position == seen()


def test_two_cards_are_corrected_at_once(after):
    swapped = LAYOUT.replace("6c", "qc")[:-2] + "6c"
    output, position = after(swapped, "c 6c qc", "c 6c qc, qc 6c", "2")
    assert "correct both at once" in output
    assert position == seen()


def test_a_correction_to_a_king_asks_for_the_card_under_it(after):
    layout = LAYOUT.replace("kc 3d", "2s")
    assert after(layout, "7 6", "4h", "c 2s kc", "3d", "c 4h kc")[1] == seen("5D:7-6")


def test_a_card_under_a_mistyped_ace_is_unseen_again(after, tmp_path):
    assert after(LAYOUT.replace("9c", "ac 2s"), "c ac 9c")[1] == seen()
    assert "2S" not in (tmp_path / "end.txt").read_text()


def test_a_deal_stands_though_a_correction_shows_that_a_move_was_owed(after):
    stuck = "2s ks 2h 4s 4h 6s 6h 8s 8h 10s 10h"
    output, position = after(stuck, "d", " ".join(FIRST_ROW), "c 2s 9d")
    assert "The 2♠ is now the 9♦" in output
    assert position.startswith("1: 9D 2D\n")
    assert position.endswith("stock: 39")


def test_a_move_that_a_correction_rules_out_is_taken_back_and_no_card_is_retyped(after):
    lines = LAYOUT.replace("8d", "8h"), "8 3", "kh", "7 6", "kc", "c 9c 9d"
    output, position = after(*lines, "n")
    assert "move 1 could not be made: 8♥ does not go on 9♦" in output
    assert "[?? ??] 9C 8H" in position
    output, position = after(*lines, "y", "c 9d 9c", "c 8h 8d", "7 6", "8 3")
    assert position == seen("5D:7-6 8D:8-3")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("c 9h", "name the wrong card and then the right one"),
        ("c 2h 3h", "no 2♥ has been named"),
        ("c 9h 9x", "'9x' is not a card"),
        ("c qc 2s\n3", "nothing is corrected"),
    ],
)
def test_a_correction_that_fails_changes_nothing(after, typed, cause):
    output, position = after(LAYOUT, typed)
    assert f"No: {cause}" in output
    assert position == seen()


def test_a_card_of_a_save_without_moves_is_corrected(after, tmp_path):
    wrong = written(START.as_seen(), tmp_path)
    wrong.write_text(wrong.read_text().replace("KC", "KS").replace("9H", "2H"))
    output, position = after("c ks 5s", "c ks kc, 2h 9h", arguments=[wrong])
    assert "cannot end in 5♠" in output
    assert position == seen()


LINES = [*LAYOUT.split(), "d", *FIRST_ROW]


@pytest.mark.parametrize("count", range(len(LINES)))
def test_saving_and_quitting_at_every_prompt_loses_no_card(after, count):
    output = play("--table", *ANY_TIME, typing=[*LINES[:count], "s part.txt", "q", "unread"])
    assert "unread" not in output
    assert after(*LINES[count:], arguments=["part.txt"])[1] == seen("deal", "any-time")


def test_a_resumed_move_tells_what_happens_by_itself():
    output = play(FAULTS / "table_resume.txt", "--table", typing=["ks", "2h"])
    assert "The K♠ from column 3 starts the pile." in output


def test_a_resumed_game_goes_on_with_the_plan():
    plan = parse_line("8S:1-2 9C:3-1")
    with hinting(plan):
        unbroken = play("--table", "--seed", 5, typing=[LAYOUT, "n", "s part.txt", "q"])
        resumed = play("part.txt", "--table", "--seed", 5, typing=["q"])
    assert "Resume with: hermann play part.txt --table --seed 5" in unbroken
    assert "Hint: move the 9♣" in resumed
    assert resumed.partition("Hint:")[2] == unbroken.rpartition("Hint:")[2]


def test_a_card_that_was_named_before_saving_can_be_taken_back(after):
    play("--table", *ANY_TIME, typing=[LAYOUT, "d", "2d 4h", "q", "s part.txt"])
    assert after("u", *FIRST_ROW[1:], arguments=["part.txt"])[1] == seen("deal", "any-time")


@pytest.mark.parametrize("lines", [["c"], ["c qc 2s"], ["c 5d 2s"], ["s"], ["s old.txt"], ["q"]])
def test_saving_and_quitting_at_the_other_prompts(tmp_path, lines):
    (tmp_path / "old.txt").write_text("")
    output = play("--table", typing=[LAYOUT, "7 6", "kc", *lines, "s new.txt", "q", "unread"])
    assert "unread" not in output
    assert format_position(read_position(tmp_path / "new.txt")) == seen("5D:7-6")


def test_real_cards_that_leave_by_themselves_are_explained_and_kept():
    said = play("--table", typing=["5h", "6h", "ah", "kd"])
    assert said.index("A♥ goes to the reserve") < said.index("K♦ starts the pile")
    assert "hermann play hermann-game-1.txt --table" in said
