import re
import shlex
from pathlib import Path

import pytest

from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_line
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.plain.position_file import format_position, read_position
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import format_game, parse_game, read_game
from tests.hermann.playing import START, hinting, play, winning_line, written
from tests.hermann.positions import rules_id, wander
from tests.support import ROOT, refusal, run, run_json


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(format_game(Record(START, winning_line()[:30], deal=1)))
    return path


def test_a_game_is_saved_resumed_taken_back_won_kept_and_viewed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = winning_line()
    assert "can still be won" in play(1, typing=["7 6", "u", *line[:30], "w", "s my game", "q"])
    with hinting(line[28:]):
        output = play("my game", typing=["u 2", "p", "no/such/folder", '"my win"'])
    assert re.findall(r"Move (\d+):", output)[:2] == ["31", "29"]
    assert f"Won, in {len(line)} moves!" in output
    assert "No: cannot write no/such/folder" in output
    command = shlex.split(re.search("View it with: (.*)", output)[1])
    assert f"Won in {len(line)} moves" in run(*command).stdout
    assert "<h1>Hermann, deal 1</h1>" in (tmp_path / "win.html").read_text(encoding="utf-8")
    assert "Won, in" in play("my win", typing=[])


def test_a_saved_game_is_a_position_to_every_other_command(saved, tmp_path):
    shown = format_position(engine.replay(START, winning_line()[:30]))
    assert run("hermann", "show", saved).stdout == shown + "\n"
    assert run_json("hermann", "solve", saved)["won"] == 1
    (tmp_path / "rest.txt").write_text(" ".join(map(str, winning_line()[30:])))
    assert run_json("hermann", "replay", saved, tmp_path / "rest.txt")["won"]


def test_a_saved_game_is_a_moves_file(saved):
    for arguments in [saved], [1, saved], [saved, saved]:
        assert run_json("hermann", "replay", *arguments)["length"] == 30
    assert "did not start from 2" in refusal("hermann", "replay", 2, saved)
    assert "give a MOVES_FILE" in refusal("hermann", "replay", 1)


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_a_game_from_any_position_reads_back(rules):
    record = Record(wander(3, rules, 25))
    for _ in range(12):
        record.moves += engine.legal_moves(record.position)[-1:]
    again = parse_game(format_game(record))
    assert (again.moves, again.start.rules) == (record.moves, rules)
    assert format_position(again.start) == format_position(record.start)


@pytest.mark.parametrize(
    ("name", "options"), [("saved_by_0.2.0.txt", []), ("saved_by_0.2.0_table.txt", ["--table"])]
)
def test_a_save_of_release_0_2_0_opens_whole(tmp_path, name, options):
    old, new = ROOT / "tests/cases" / name, tmp_path / "new.txt"
    with hinting([]):
        play(old, *options, typing=[f"s {new}", "q"])
    assert new.read_text().startswith(old.read_text())
    assert read_position(new) == read_game(new, []).position == read_position(old)


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.upper().replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("# Sunday\n" + text.replace("\n", "  # a note\n\n")).encode("utf-8-sig"),
        lambda text: text.replace(": ", " :\t").replace("TH", "10♥").encode(),
    ],
)
def test_a_respelled_save_is_the_same_game(saved, respell):
    expected = read_game(saved, [])
    saved.write_bytes(respell(saved.read_text()))
    assert read_game(saved, []) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("deal: 1", "deal: 2", "is illegal"),
        ("deal: 1", "", "need its 'deal:' line"),
        ("deal: 1", "deal: any-time", "line 15: a line starts with"),
        ("deal: 1", "deal: 1\ndeal: 1", "one deal"),
        ("deal: 1", "deal: 1\nstart 1: 8S", "but not both"),
        ("deal: 1", "start 1: 8S", "start: column 2 is missing"),
        ("deal: 1", "deal: 1\nbegun: deal deal", "'begun:' is for one move"),
        ("moves: ", "moves: oops ", "line 16: move 1: 'oops' is not a move"),
        ("(?s)moves: .*", "", "the moves do not lead to the position"),
    ],
)
def test_a_damaged_save_is_refused_with_the_cause(saved, old, new, cause):
    saved.write_text(re.sub(old, new, saved.read_text(), count=1))
    assert cause in refusal("hermann", "play", saved)


def test_a_replay_refuses_a_deal_that_was_made_too_soon(tmp_path):
    (tmp_path / "game.txt").write_text(format_game(Record(START, parse_line("deal"), deal=1)))
    assert "only when stuck" in refusal("hermann", "replay", tmp_path / "game.txt", status=1)


def test_a_rule_may_be_added_on_resuming(saved):
    play(saved, "--rule", "deal=any-time", typing=["d", f"s {saved}", "y", "q"])
    record = read_game(saved, [])
    assert (len(record.moves), record.start.rules) == (31, Rules(deal="any-time"))


def test_saving_asks_before_it_replaces_a_file(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear")
    play(written(START, tmp_path), typing=[f"s {tmp_path / 'letter.txt'}", "n", "q"])
    assert (tmp_path / "letter.txt").read_text() == "Dear"


@pytest.mark.parametrize("name", ["my game.txt", "it's $HOME", "7", "-x", "long " * 20 + "name"])
def test_the_printed_command_resumes_the_game(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = re.search("Resume with: (.*)", play(1, typing=["7 6", f"s {name}", "q"]))[1]
    shown = run("hermann", "show", *shlex.split(command)[2:]).stdout
    assert shown == format_position(engine.replay(START, parse_line("5D:7-6"))) + "\n"


@pytest.mark.parametrize("ending", [[], ["r", "n"]], ids=["end of input", "resigning"])
def test_an_unsaved_game_is_kept(ending):
    Path("hermann-1-1.txt").write_text("an older one")
    assert "hermann play hermann-1-2.txt" in play(1, typing=["7 6", *ending])
    assert "moves: 5D:7-6" in Path("hermann-1-2.txt").read_text()
    assert "Move 2" in play("hermann-1-2.txt", typing=["q"])


def test_a_game_that_is_given_up_leaves_no_file():
    play(1, typing=["7 6", "q", "y"])
    assert not list(Path().iterdir())
