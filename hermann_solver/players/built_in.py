"""Asking any built-in player for its moves."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, kernel
from dealkit.jit.splitmix import GOLDEN
from hermann_solver.compiled.board import Board, Layout, pack
from hermann_solver.compiled.lines import unpack_move
from hermann_solver.compiled.moves import play
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.players.expert import Expert, choose_plan, new_expert
from hermann_solver.players.guide import PlayerGuide, player_guide
from hermann_solver.players.names import BUILT_IN, EXPERT, GREEDY, RANDOM
from hermann_solver.players.planner import (
    FOUND,
    Planner,
    find_plans,
    furthest_entry,
    new_planner,
    next_plan,
)
from hermann_solver.players.simple import RESIGN, greedy_move, random_move
from hermann_solver.players.view import count_unseen
from hermann_solver.search.tree import new_line, write_line

PLANNER_POSITIONS, EXPERT_POSITIONS = 16_000, 60_000  # searched for a decision
PERSEVERANCE = 16  # a search that finds no plan may grow to this many times as long


class BuiltInPlayer(NamedTuple):
    """A player with its working memory, which must not be reused for another game."""

    kind: int
    effort: int
    positions: int
    most_positions: int
    planner: Planner
    expert: Expert
    line: Integers


def built_in_moves(
    name: str, effort: int, random_state: int, positions: int | None, position: Position
) -> Iterator[Move]:
    """The player's moves, until it resigns. The caller makes each one in `position`."""
    (board, layout), (_, seen) = pack(position), pack(position.as_seen())
    player = new_player(BUILT_IN.index(name), player_guide(), seen, effort, positions)
    for decision in count(1):
        moves = _decide(player, board, layout, seen, np.uint64(random_state), decision)
        if not moves:
            return
        for move in player.line[:moves].tolist():
            yield unpack_move(position, move)


def new_player(
    kind: int, guide: PlayerGuide, seen: Layout, effort: int, positions: int | None = None
) -> BuiltInPlayer:
    positions = positions or (EXPERT_POSITIONS if kind == EXPERT else PLANNER_POSITIONS)
    most = PERSEVERANCE * positions
    planner, expert = new_planner(guide, most), new_expert(guide, seen)
    return BuiltInPlayer(kind, effort, positions, most, planner, expert, new_line(most))


@kernel
def _decide(
    player: BuiltInPlayer,
    board: Board,
    layout: Layout,
    seen: Layout,
    random_state: np.uint64,
    decision: int,
) -> int:
    """Let the player choose from its view, make the moves on `board`, and return how many."""
    count_unseen(board, layout, seen)
    moves = choose(player, board, seen, random_state + np.uint64(decision) * GOLDEN)
    for move in player.line[:moves]:
        play(board, layout, move)
    return moves


@kernel
def choose(player: BuiltInPlayer, board: Board, seen: Layout, random_state: np.uint64) -> int:
    """Write the next moves into `player.line`, and return how many. With none, the player resigns.

    Only the last of them can turn a card.
    """
    if player.kind in (RANDOM, GREEDY):
        if player.kind == RANDOM:
            player.line[0] = random_move(board, seen, player.line, random_state)
        else:
            player.line[0] = greedy_move(board, seen, player.line)
        return int(player.line[0] != RESIGN)
    planner = player.planner
    if find_plans(planner, board, seen, player.positions, player.most_positions) != FOUND:
        entry = furthest_entry(planner.tree)
    elif player.kind == EXPERT:
        entry = choose_plan(player.expert, planner, seen, player.effort, random_state)
    else:
        entry = planner.plans[next_plan(planner)[0]]["entry"]
    return write_line(planner.tree, entry, player.line)
