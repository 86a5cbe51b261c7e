import re
from functools import cache

import pytest

from hermann_solver.advice.hindsight import post_mortem
from hermann_solver.plain import engine
from hermann_solver.plain.position import Rules
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import format_game, read_game
from hermann_solver.plain.words import move_in_words
from hermann_solver.players.names import Player
from hermann_solver.players.referee import play_built_in
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, solve
from tests.hermann.playing import START, hinting, play, written
from tests.hermann.positions import ending

HINDSIGHT = "hermann_solver.advice.hindsight"


def verdict(position):
    return solve(position, Method(Solver(), 10**7))


@cache
def lost_game():
    record = Record(START, play_built_in(Player("greedy"), START)[0], deal=1)
    return record, post_mortem(record, 0)


def test_the_better_move_keeps_the_win_and_the_move_made_does_not():
    record, (_, place, better) = lost_game()
    assert verdict(engine.replay(record.position_after(place), [better])).result == "won"
    assert verdict(record.position_after(place + 1)).result == "lost"


def test_a_resumed_game_is_looked_back_on_and_goes_on_from_there(tmp_path):
    record, (_, place, better) = lost_game()
    path = tmp_path / "game.txt"
    path.write_text(format_game(record))
    output = play(path, typing=["r", "", "y", better, "w", f"s {path}", "y", "q"])
    output, words = " ".join(output.split()), move_in_words(record.position_after(place), better)
    assert f"no longer after move {place + 1}:" in output
    assert f"This would have kept the win: {words}. That could" in output
    assert "Yes: with every card known" in output
    assert read_game(path, []).moves == [*record.moves[:place], better]


def test_a_dead_end_offers_the_post_mortem():
    moves = lost_game()[0].moves
    output = play(1, typing=moves)
    assert re.search("no way forward.*\nLook for the move that lost the game", output)


def test_it_could_have_been_known_only_if_the_hints_whole_plan_keeps_the_win():
    record, (_, place, _) = lost_game()
    position, made = record.position_after(place), record.moves[place]
    win = verdict(position).solution[:3]
    for plan, words in [
        (win, "That could have been known"),
        ([made], "hardly have been known: the hint, which sees only what you saw, makes your move"),
        ([], "is open"),
    ]:
        with hinting(plan, HINDSIGHT):
            story, _, better = post_mortem(record, 0)
        assert words in story
        assert verdict(engine.replay(position, [better])).result == "won"


def test_with_every_card_in_sight_it_could_have_been_known():
    for seed in range(200):
        start = ending(seed, Rules(), 40)
        for column in start.columns:
            column.down, column.up = [], column.down + column.up
        if verdict(start).result == "won":
            for move in engine.legal_moves(start):
                if verdict(engine.replay(start, [move])).result == "lost":
                    assert "no card was hidden" in post_mortem(Record(start, [move]), 0).story
                    return
    pytest.fail("no ending has a move that loses it")


def test_a_game_that_can_still_be_won_may_go_on():
    output = play(1, typing=["7 6", "r", "y", "y", "9 p"])
    assert "it can still be won" in output
    assert "Move 3" in output


def test_a_position_is_not_said_to_be_lost_from_the_start(tmp_path):
    output = play(written(lost_game()[0].position, tmp_path), typing=["r", "y"])
    assert "already lost in the saved position" in output
    assert "could not be won from the start" in play(21, typing=["r", "y"])


def test_a_hint_that_comes_to_the_losing_move_again_says_so(tmp_path):
    record, (_, place, _) = lost_game()
    (tmp_path / "game.txt").write_text(format_game(record))
    for plan, typed in (
        (record.moves[place : place + 1], "h"),
        (record.moves[place : place + 1], "p"),
    ):
        with hinting(plan), hinting(plan, HINDSIGHT):
            output = play(tmp_path / "game.txt", typing=["r", "y", "y", typed])
        assert "is the move that lost" in " ".join(output.split())
