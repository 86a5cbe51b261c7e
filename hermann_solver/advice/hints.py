"""Advice for a person, from what they can see."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from dealkit.stats.intervals import Estimate, rate
from dealkit.system.threads import Stop, map_chunks, usable_cores
from hermann_solver.compiled.board import pack
from hermann_solver.compiled.lines import replayed, unpack_move
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import UNSEEN, Position
from hermann_solver.plain.words import move_in_words
from hermann_solver.players.guide import player_guide
from hermann_solver.players.planner import (
    FOUND,
    NONE_EXISTS,
    Planner,
    new_planner,
    search_plans,
)
from hermann_solver.players.referee import play_built_in
from hermann_solver.search.tree import new_line, write_line
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, solve

POSITIONS = 20_000
MOST_POSITIONS = 1_000_000
ROLLOUT_POSITIONS = 1000  # for a decision: quicker than the planner, and nearly as good


class Option(NamedTuple):
    """A plan, up to the next card turned or to the win."""

    plan: list[Move]
    words: list[str]
    chance: Estimate


class Advice(NamedTuple):
    """The best plans. If there are none, `is_hopeless` says whether that is proved."""

    options: list[Option]
    is_hopeless: bool = False


def advise(position: Position, most_options: int, rollouts: int, seed: int = 0) -> Advice:
    """The best plan for each of the best first moves, or a solution if every card is known."""
    view = position.as_seen()
    if not view.has_unseen_cards:
        return _solved(view, seed)
    board, seen = pack(view)
    planner = new_planner(player_guide(), MOST_POSITIONS)
    outcome = search_plans(planner, board, seen, POSITIONS, False)
    if outcome != FOUND:
        outcome = search_plans(planner, board, seen, MOST_POSITIONS, True)
    options = []
    for line in islice(_best_for_each_first_move(planner), most_options):
        plan, position = replayed(view, line[:-1])
        plan.append(unpack_move(position, line[-1]))
        options.append(Option(plan, _in_words(view, plan), _chance(view, plan, rollouts, seed)))
    return Advice(options, outcome == NONE_EXISTS)


def has_no_way_forward(position: Position) -> bool:
    """Whether a quick search proves that no line turns a card, deals or wins."""
    if position.is_won:
        return False
    planner = new_planner(player_guide(), POSITIONS)
    return search_plans(planner, *pack(position.as_seen()), POSITIONS, True) == NONE_EXISTS


def _solved(view: Position, seed: int) -> Advice:
    verdict = solve(view, Method(Solver(), MOST_POSITIONS, seed, shortens=True))
    if not verdict.length:
        return Advice([], verdict.result == "lost")
    certain = Estimate(1.0, 1.0, 1.0, 0)
    return Advice([Option(verdict.solution, _in_words(view, verdict.solution), certain)])


def _best_for_each_first_move(planner: Planner) -> Iterator[list[int]]:
    buffer, first_moves = new_line(MOST_POSITIONS), set()
    plans = planner.plans[: planner.found["plans"]]
    for entry in plans["entry"][np.argsort(plans["cost"], kind="stable")].tolist():
        line = buffer[: write_line(planner.tree, entry, buffer)].tolist()
        if line[0] not in first_moves:
            first_moves.add(line[0])
            yield line


def _in_words(view: Position, plan: Sequence[Move]) -> list[str]:
    position, words = view.copy(), []
    for move in plan[:-1]:
        words.append(move_in_words(position, move))
        engine.play(position, move)
    return [*words, move_in_words(position, plan[-1])]


def _chance(view: Position, plan: Sequence[Move], rollouts: int, seed: int) -> Estimate:
    """The share of rollouts that are won after the plan. Every plan gets the same samples."""

    def wins(samples: Sequence[int], stop: Stop) -> int:
        return sum(_wins(view, plan, Random(sample), stop) for sample in samples)

    samples = range(seed * rollouts, (seed + 1) * rollouts)
    return rate(sum(won for _, won in map_chunks(wins, samples, 1, usable_cores())), rollouts)


def _wins(view: Position, plan: Sequence[Move], rng: Random, stop: Stop) -> bool:
    start = engine.replay(sampled(view, rng), plan)
    return play_built_in("planner", start, stop=stop, positions=ROLLOUT_POSITIONS)[1].is_won


def sampled(view: Position, rng: Random) -> Position:
    """A position that fits the view, with the unseen cards in a random order."""
    cards, position = sorted(view.unseen_cards(), key=lambda _: rng.random()), view.copy()
    for hidden in (position.stock, *(column.down for column in position.columns)):
        hidden[:] = [cards.pop() if card == UNSEEN else card for card in hidden]
    return position
