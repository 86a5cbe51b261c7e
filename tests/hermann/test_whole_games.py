"""Games in compiled code, beside the same players under the plain referee."""

import signal
import threading
from functools import partial
from time import monotonic

import numpy as np
import pytest

from dealkit.jit.kernel import kernel
from dealkit.jit.splitmix import players_stream
from dealkit.system.threads import Stop
from hermann_solver import api
from hermann_solver.compiled.lines import RefereeError
from hermann_solver.compiled.moves import DEAL
from hermann_solver.plain import engine
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.players.built_in import built_in_moves, play_deals, referee_line
from hermann_solver.players.choosers import BUILT_IN, BuiltInPlayer
from hermann_solver.players.limits import LARGEST_EFFORT
from hermann_solver.players.names import Player
from hermann_solver.players.referee import packed_line, play_built_in, play_game
from hermann_solver.players.whole_games import games_of
from tests.hermann.positions import rules_id, wander

pytestmark = pytest.mark.kernels

QUICK = ["random", "greedy", "points"]


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_both_referees_see_the_same_games(name, rules):
    def move_by_move(start, random_state):
        return play_game(partial(built_in_moves, Player(name), 1, random_state), start)

    deals = range(11, 41)
    games = play_deals(Player(name), 1, deals, rules, 7, Stop())
    expected = [move_by_move(engine.lay_out(n, rules), int(players_stream(n, 7))) for n in deals]
    assert games.outcomes["piled"].tolist() == [len(game.end.pile) for game in expected]
    assert games.outcomes["length"].tolist() == [len(game.line) for game in expected]
    assert games.last_moves == format_line(expected[-1].line)
    for start in (wander(deal, rules, 40) for deal in deals[:8]):
        assert play_built_in(Player(name), start, 1, 5) == move_by_move(start, 5)


@pytest.mark.parametrize("name", ["planner", "expert"])
@pytest.mark.parametrize("rules", [EVERY_RULES[0], EVERY_RULES[-1]], ids=rules_id)
def test_both_referees_see_the_same_planned_games(name, rules):
    for deal in 11, 12, 13:
        moves = partial(built_in_moves, Player(name), 2, int(players_stream(deal, 7)))
        expected = play_game(moves, engine.lay_out(deal, rules))
        games = play_deals(Player(name), 2, range(deal, deal + 1), rules, 7, Stop())
        assert games.last_moves == format_line(expected.line)
        assert games.outcomes["piled"].tolist() == [len(expected.end.pile)]


def test_a_game_that_was_played_elsewhere_has_the_same_outcome():
    wins = 0
    for deal in range(1, 41):
        start = engine.lay_out(deal, Rules())
        line, end = play_built_in(Player("points"), start)
        game = referee_line(start, packed_line(start, line))
        outcome = game.outcomes[["won", "piled", "length"]].item()
        assert outcome == (end.is_won, len(end.pile), len(line))
        assert game.last_moves == format_line(line)
        wins += end.is_won
    assert 0 < wins < 40


def test_games_in_bulk_are_those_of_one_at_a_time():
    def rows(**options):
        return api.compare(QUICK, 300, seed=4, **options).rows.drop(columns="seconds")

    in_bulk = rows(store="s.db")
    assert in_bulk.equals(rows(store="s.db"))
    assert in_bulk.equals(rows(moves=True, store="s.db").drop(columns="moves"))


@kernel
def always_deals(board, seen, memory, random_state, moves):
    moves[0] = DEAL
    return int(board["stage"] == 0)


def test_the_referee_rejects_an_illegal_move(monkeypatch):
    monkeypatch.setitem(BUILT_IN, "cheat", BuiltInPlayer(always_deals, games_of(always_deals)))
    with pytest.raises(RefereeError, match="illegal move"):
        play_deals(Player("cheat"), 1, range(1, 2), Rules(), 0, Stop())


def test_a_stop_ends_the_games():
    stop = Stop()
    stop.set()
    assert np.size(play_deals(Player("points"), 1, range(1, 1000), Rules(), 0, stop).outcomes) == 0


def test_a_stop_ends_a_long_game_of_the_expert():
    play_deals(Player("expert"), 0, range(0), Rules(), 0, Stop())  # compiling cannot be stopped
    stop, began = Stop(), monotonic()
    threading.Timer(0.2, stop.set).start()
    games = play_deals(Player("expert"), LARGEST_EFFORT, range(1, 2), Rules(), 0, stop)
    assert np.size(games.outcomes) == 0
    assert monotonic() - began < 10


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="it signals the main thread")
def test_ctrl_c_ends_a_long_choice_of_the_expert():
    def game(effort):
        moves = partial(built_in_moves, Player("expert"), effort, 0)
        return play_game(moves, engine.lay_out(1, Rules()))

    game(0)
    began = monotonic()
    threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        game(LARGEST_EFFORT)
    assert monotonic() - began < 10
