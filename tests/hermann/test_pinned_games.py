"""A few games of every built-in player, move for move. A change here changes the results."""

from zlib import crc32

import pytest

from hermann_solver.plain import engine
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import Rules
from hermann_solver.players.names import BUILT_IN, Player
from hermann_solver.players.referee import play_built_in

RULES_OF_DEAL = {1: Rules(), 2: Rules(), 3: Rules("any-time", "runs", "any")}
GAMES = [
    ("random", 1, 16, 2, "18a3ac2d"),
    ("random", 2, 4, 0, "6c369424"),
    ("random", 3, 12, 1, "662d0818"),
    ("greedy", 1, 69, 13, "4f3887e7"),
    ("greedy", 2, 47, 9, "4986ada7"),
    ("greedy", 3, 44, 3, "a422f680"),
    ("points", 1, 247, 104, "773f9d6a"),
    ("points", 2, 45, 9, "89909c07"),
    ("points", 3, 120, 104, "6beac23e"),
    ("planner", 1, 274, 104, "2743d514"),
    ("planner", 2, 136, 42, "26a9b69b"),
    ("planner", 3, 138, 104, "d47e00eb"),
    ("expert", 1, 274, 104, "2743d514"),
    ("expert", 2, 137, 42, "745cf61c"),
    ("expert", 3, 140, 104, "f4e085d9"),
]


@pytest.mark.parametrize(("name", "deal", "moves", "piled", "checksum"), GAMES)
def test_a_pinned_game(name, deal, moves, piled, checksum):
    start = engine.lay_out(deal, RULES_OF_DEAL[deal])
    line, end = play_built_in(Player(name), start, effort=2, random_state=5)
    assert (len(line), len(end.pile)) == (moves, piled)
    assert f"{crc32(format_line(line).encode()):08x}" == checksum


def test_every_player_is_pinned():
    assert {name for name, *_ in GAMES} == set(BUILT_IN)
