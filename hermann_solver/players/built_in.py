"""Asking any built-in player for its moves."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, kernel
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.players.expert import Expert, choose_plan, new_expert
from hermann_solver.players.guide import PlayerGuide
from hermann_solver.players.names import EXPERT, GREEDY, RANDOM
from hermann_solver.players.planner import (
    FOUND,
    Planner,
    find_plans,
    furthest_entry,
    new_planner,
    next_plan,
)
from hermann_solver.players.simple import RESIGN, greedy_move, random_move
from hermann_solver.search.tree import new_line, write_line

# The positions that a decision searches, and how many times as many if those hold no plan.
PLANNER_POSITIONS, EXPERT_POSITIONS = 16_000, 60_000
PERSEVERANCE = 16


class BuiltInPlayer(NamedTuple):
    """A player with its working memory, which must not be reused for another game."""

    kind: int
    effort: int
    positions: int
    most_positions: int
    planner: Planner
    expert: Expert
    line: Integers


def new_player(
    kind: int, guide: PlayerGuide, seen: Layout, effort: int, positions: int | None = None
) -> BuiltInPlayer:
    positions = positions or (EXPERT_POSITIONS if kind == EXPERT else PLANNER_POSITIONS)
    most = PERSEVERANCE * positions
    planner, expert = new_planner(guide, most), new_expert(guide, seen)
    return BuiltInPlayer(kind, effort, positions, most, planner, expert, new_line(most))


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
