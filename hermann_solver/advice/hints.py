"""Advice for a person, from what they can see: the expert's judgement, with more samples."""

from itertools import islice
from math import exp, hypot, log
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Records, new_record
from dealkit.stats.intervals import Estimate, Z
from hermann_solver.advice.reasons import positions_along, why
from hermann_solver.compiled.board import Board, pack
from hermann_solver.compiled.column import UNSEEN, tail_of, top_run
from hermann_solver.compiled.lines import replayed, unpack_move
from hermann_solver.compiled.moves import (
    MOST_MOVES,
    PILE,
    PackedMove,
    legal_moves,
    play,
    source_of,
    target_of,
)
from hermann_solver.evaluation.player_features import TURN
from hermann_solver.evaluation.player_value import CERTAIN, chance_of, log_odds, look_at, stack_for
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.plain.words import move_in_words
from hermann_solver.players.networks import calibrated, networks_of
from hermann_solver.players.planner.planner import Planner
from hermann_solver.players.planner.plans import ranked_plans, shortlist
from hermann_solver.players.planner.search import is_complete
from hermann_solver.players.planner.trial import Trial
from hermann_solver.pool.states import POOL, Pool, enter_pool
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, solve

# For the solver, once every card is known.
BUDGET = 1_000_000
QUICK_BUDGET = 10_000
# An allowance for the judgement's own standard error, in log-odds.
# benchmarks/hint_calibration.py finds about as much.
JUDGEMENT_ERROR = 0.25
# Most of that error is the same for every plan of a position. This is an allowance for the rest.
DIFFERENCE_ERROR = 0.03
LEVEL = Estimate(value=0.0, low=0.0, high=0.0, n=0)


class Option(NamedTuple):
    """A plan, up to the next card turned or to the win."""

    plan: list[Move]
    chance: Estimate
    view: Position  # where it starts
    behind: Estimate = LEVEL  # the best option's chance, less this one's

    @property
    def is_as_good(self) -> bool:
        """Whether it cannot be told from the best option."""
        return (self.behind.low or 0) <= 0 or self.chance.middle >= SURE

    @property
    def words(self) -> list[str]:
        return list(map(move_in_words, positions_along(self.view, self.plan), self.plan))

    @property
    def why(self) -> str:
        return why(self.view, self.plan)


class Advice(NamedTuple):
    """The best plans. If there are none, `is_hopeless` says whether that is proved."""

    options: list[Option]
    is_hopeless: bool = False


class _Judged(NamedTuple):
    line: list[PackedMove]
    chance: Estimate
    entry: int | None  # its place in the trial, if it took part


def advise(position: Position, most_options: int, samples: int, seed: int = 0) -> Advice:
    """The best plan for each of the best first moves, or a solution if every card is known."""
    view = position.as_seen()
    if not view.has_unseen_cards:
        return _solved(view, seed)
    board, seen = pack(view)
    planner = Planner(networks_of(), seen)
    if not planner.find_plans(board):
        return Advice([], is_hopeless=is_complete(planner.search.graph))
    plans, lines = _candidates(planner, board, most_options)
    trial = Trial(planner.rollouts, plans, seed)
    trial.run(samples)
    chances = list(map(calibrated, trial.chances().tolist()))
    judged = [
        _Judged(lines[entry], _with_interval(chances[entry], error, samples), entry)
        for entry, error in enumerate(trial.errors().tolist())
    ]
    judged.sort(key=lambda plan: (-min(plan.chance.middle, SURE), len(plan.line)))
    direct = direct_line(planner, board) if max(chances) >= SURE else None
    if direct:
        direct_moves, direct_chance = direct
        judged.insert(0, _Judged(direct_moves, _with_interval(direct_chance, 0, samples), None))
    by_first_move: dict[PackedMove, _Judged] = {}
    for plan in judged:
        by_first_move.setdefault(plan.line[0], plan)
    best, *others = islice(by_first_move.values(), most_options)
    options = [_option(view, other, _behind(best, other, trial)) for other in others]
    return Advice([_option(view, best, LEVEL), *options])


def has_no_way_forward(position: Position) -> bool:
    """Whether a quick search proves that no line turns a card, deals or wins."""
    if position.is_won:
        return False
    board, seen = pack(position.as_seen())
    if not seen["unseen"].any():
        return solve(position, Method(Solver("dfs"), QUICK_BUDGET)).result == "lost"
    planner = Planner(networks_of(), seen)
    return not planner.find_plans(board) and is_complete(planner.search.graph)


def _candidates(
    planner: Planner, board: Board, first_moves: int
) -> tuple[Records, list[list[PackedMove]]]:
    """The expert's shortlist and the best plans for further first moves, with their lines."""
    plans = list(shortlist(planner.search))
    lines = [planner.line_of(plan, board) for plan in plans]
    known = {line[0] for line in lines}
    for plan in planner.good_plans():
        if len(known) >= first_moves:
            break
        line = planner.line_of(plan, board)
        if line[0] not in known:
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


def _behind(best: _Judged, other: _Judged, trial: Trial) -> Estimate:
    gap = best.chance.middle - other.chance.middle
    if best.entry is None or other.entry is None:  # no samples in common, so no error cancels
        reach = hypot(best.chance.half_width, other.chance.half_width)
    else:
        slope = max(plan.chance.middle * (1 - plan.chance.middle) for plan in (best, other))
        reach = Z * hypot(trial.error_between(best.entry, other.entry), slope * DIFFERENCE_ERROR)
    return Estimate(gap, gap - reach, gap + reach, other.chance.n).within(-1, 1)


def _solved(view: Position, seed: int) -> Advice:
    verdict = solve(view, Method(Solver(), BUDGET, seed, shortens=True))
    if not verdict.length:
        return Advice([], is_hopeless=verdict.result == "lost")
    certain = Estimate(value=1.0, low=1.0, high=1.0, n=0)
    return Advice([Option(verdict.solution, certain, view)])


def _option(view: Position, judged: _Judged, behind: Estimate) -> Option:
    plan, position = replayed(view, judged.line[:-1])
    plan.append(unpack_move(position, judged.line[-1]))
    return Option(plan, judged.chance, view, behind)


# When a win is all but sure, the cards go straight to the pile.
#
# The planner would rather move a card aside, and pile it only after seeing the card beneath.

SURE = 0.99  # chances above this are too close to tell apart


def direct_line(planner: Planner, board: Board) -> tuple[list[PackedMove], float] | None:
    """A plan that piles for as long as that keeps the win sure, and its chance.

    There is none if no card can be piled so. It replaces the planner's last search.
    """
    moves = np.empty(MOST_MOVES, np.int16)
    for move in moves[: legal_moves(board, planner.seen, moves)].tolist():
        if target_of(move) != PILE:
            continue
        after = board.copy()
        play(after, planner.seen, move)
        rest, value = _best_from(planner, after, source_of(move))
        chance = calibrated(value)
        if chance >= SURE:
            further = direct_line(planner, after) if rest else None
            if further:
                rest, chance = further
            return [move, *rest], chance
    return None


def _best_from(planner: Planner, board: Board, last_source: int) -> tuple[list[PackedMove], float]:
    """The rest of a plan, which is nothing if the last move has turned a card, and its chance."""
    if tail_of(top_run(board["columns"][last_source])) == UNSEEN:
        pool = Pool(new_record(POOL))
        evaluator = planner.search.evaluator
        enter_pool(pool, board, planner.seen)
        look_at(evaluator, pool, planner.seen)
        return [], chance_of(log_odds(evaluator, stack_for(TURN, pool, planner.seen))) / CERTAIN
    if not planner.find_plans(board):
        return [], 0
    plan = ranked_plans(planner.search)[0]
    return planner.line_of(plan, board), chance_of(int(plan["value"])) / CERTAIN
