"""Advice for a person, from what they can see: the expert's judgement, with more samples."""

from collections.abc import Sequence
from itertools import islice
from math import exp, hypot, log
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Records
from dealkit.stats.intervals import Estimate, Z
from hermann_solver.advice.direct import SURE, direct_line
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import Board, pack
from hermann_solver.compiled.lines import replayed, unpack_move
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.plain.words import move_in_words
from hermann_solver.players.judgement.chances import CERTAIN
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.search import is_complete
from hermann_solver.players.planning.lookahead import EXPERT
from hermann_solver.players.planning.shortlist import hasty_plans, ranked_plans, shortlist
from hermann_solver.players.planner.planner import Thinker
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, solve

BUDGET, QUICK_BUDGET = 1_000_000, 10_000  # for the solver, once every card is known
PLANS_SCANNED = 200  # for further first moves
# An allowance for the judgement's own standard error, in log-odds.
# benchmarks/hint_calibration.py finds about as much.
JUDGEMENT_ERROR = 0.2


class Option(NamedTuple):
    """A plan, up to the next card turned or to the win."""

    plan: list[Move]
    words: list[str]
    chance: Estimate


class Advice(NamedTuple):
    """The best plans. If there are none, `is_hopeless` says whether that is proved."""

    options: list[Option]
    is_hopeless: bool = False


def advise(position: Position, most_options: int, samples: int, seed: int = 0) -> Advice:
    """The best plan for each of the best first moves, or a solution if every card is known."""
    view = position.as_seen()
    if not view.has_unseen_cards:
        return _solved(view, seed)
    board, seen = pack(view)
    thinker = Thinker(networks_of(), seen)
    if not thinker.search(board):
        return Advice([], is_complete(thinker.planner.graph))
    plans, lines = _candidates(thinker, board, most_options)
    race = thinker.race(plans, EXPERT, seed)
    race.run(samples)
    judged = [
        (line, _with_interval(chance, error, samples))
        for line, chance, error in zip(lines, race.chances(), race.errors(), strict=True)
    ]
    judged.sort(key=lambda entry: (-min(entry[1].value or 0, SURE), len(entry[0])))
    if max(race.chances()) >= SURE and (direct := direct_line(thinker, board)):
        judged.insert(0, (direct[0], _with_interval(direct[1], 0, samples)))
    best: dict[packed.Move, tuple[list[packed.Move], Estimate]] = {}  # by the first move
    for line, chance in judged:
        best.setdefault(line[0], (line, chance))
    return Advice([_option(view, *entry) for entry in islice(best.values(), most_options)])


def has_no_way_forward(position: Position) -> bool:
    """Whether a quick search proves that no line turns a card, deals or wins."""
    if position.is_won:
        return False
    board, seen = pack(position.as_seen())
    if not seen["unseen"].any():
        return solve(position, Method(Solver("dfs"), QUICK_BUDGET)).result == "lost"
    thinker = Thinker(networks_of(), seen)
    return not thinker.search(board) and is_complete(thinker.planner.graph)


def _candidates(
    thinker: Thinker, board: Board, first_moves: int
) -> tuple[Records, list[list[packed.Move]]]:
    """The expert's shortlist and the best plans for further first moves, with their lines."""
    plans = list(shortlist(thinker.planner))
    lines = [thinker.line_of(plan, board) for plan in plans]
    known = {line[0] for line in lines}
    for plan in (
        *ranked_plans(thinker.planner)[:PLANS_SCANNED],
        *hasty_plans(thinker.planner, thinker.seen),
    ):
        if len(known) < first_moves and (line := thinker.line_of(plan, board))[0] not in known:
            known.add(line[0])
            plans.append(plan)
            lines.append(line)
    return np.array(plans), lines


def _with_interval(chance: float, sampling_error: float, samples: int) -> Estimate:
    inner = min(max(chance, 1 / CERTAIN), 1 - 1 / CERTAIN)
    log_odds = log(inner / (1 - inner))
    reach = Z * hypot(min(sampling_error / (inner * (1 - inner)), 4), JUDGEMENT_ERROR)
    low, high = (1 / (1 + exp(-end)) for end in (log_odds - reach, log_odds + reach))
    return Estimate(chance, min(low, chance), max(high, chance), samples)


def _solved(view: Position, seed: int) -> Advice:
    verdict = solve(view, Method(Solver(), BUDGET, seed, shortens=True))
    if not verdict.length:
        return Advice([], verdict.result == "lost")
    line = verdict.solution
    return Advice([Option(line, _in_words(view, line), Estimate(1.0, 1.0, 1.0, 0))])


def _option(view: Position, line: Sequence[packed.Move], chance: Estimate) -> Option:
    plan, position = replayed(view, line[:-1])
    plan.append(unpack_move(position, line[-1]))
    return Option(plan, _in_words(view, plan), chance)


def _in_words(view: Position, plan: Sequence[Move]) -> list[str]:
    position, words = view.copy(), []
    for move in plan[:-1]:
        words.append(move_in_words(position, move))
        engine.play(position, move)
    return [*words, move_in_words(position, plan[-1])]
