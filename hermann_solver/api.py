"""Hermann for Python users: a game, hints, players and batches.

`rules` is a list such as `["pile=runs"]`. A user's mistake raises `InputError`.
"""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from dealkit.arguments import checked_seed, several, whole
from dealkit.batch.frames import Batch, Deals, Options, Results
from dealkit.errors import InputError
from dealkit.files.bots import Bot, Named, live_bots, new_bot
from hermann_solver.advice.hints import advise
from hermann_solver.game import Game, Verdict, View, checked_view, parse_view
from hermann_solver.jobs.compare import compare_job
from hermann_solver.jobs.player_entry import PlayerEntry
from hermann_solver.jobs.simulate import SimulateJob
from hermann_solver.jobs.solve import SolveJob
from hermann_solver.jobs.solver_entry import SolverEntry
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import VARIANTS, Rules
from hermann_solver.plain.starts import DEFAULT_DEALS
from hermann_solver.players.called import CalledPlayer
from hermann_solver.players.names import (
    BUILT_IN,
    DEFAULT_EFFORT,
    DEFAULT_HINTS,
    HINT_EFFORT,
    LARGEST_EFFORT,
    MOST_HINTS,
    Player,
    parse_player,
)
from hermann_solver.solving.names import DEFAULT_BUDGET, LARGEST_BUDGET, SOLVERS, parse_solver
from hermann_solver.solving.solve import Method

__all__ = [
    "Bot",
    "Game",
    "InputError",
    "Results",
    "Verdict",
    "View",
    "compare",
    "hint",
    "parse_view",
    "player",
    "simulate",
    "solve",
]


def hint(
    view: View, *, top: int = DEFAULT_HINTS, effort: int = HINT_EFFORT, seed: int = 0
) -> pd.DataFrame:
    """The best first moves, best first, each with its plan and its chance of winning.

    There are no rows if the game is won, or if no way forward was found.
    """
    limits = whole(top, MOST_HINTS), whole(effort, LARGEST_EFFORT)
    options = advise(checked_view(view), *limits, checked_seed(seed)).options
    rows = [(str(o.plan[0]), o.words[0], format_line(o.plan), *o.chance) for o in options]
    return pd.DataFrame(rows, columns=["move", "words", "plan", "chance", "low", "high", "n"])


def player(name: Named, *, effort: int = DEFAULT_EFFORT, seed: int = 0) -> Bot:
    """Any player that `simulate` takes, to ask for moves with `choose(view, legal)`."""
    chosen, seed = _player(name), checked_seed(seed)
    if chosen.script:
        bot: Bot = new_bot(chosen.script, seed)
        return bot
    return CalledPlayer(chosen, whole(effort, LARGEST_EFFORT), seed)


def solve(
    deals: Deals = None,
    *,
    solver: str = SOLVERS[0],
    budget: float = DEFAULT_BUDGET,
    shorten: bool = False,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **options: Unpack[Options],
) -> Results:
    """Settle deals with every card known. `deals` is a count, or their numbers."""
    batch = Batch(deals, rules, VARIANTS, options)
    method = Method(
        parse_solver(solver), whole(budget, LARGEST_BUDGET), checked_seed(seed), shorten
    )
    entry = SolverEntry(Rules.parse(batch.variants), method)
    return batch.run(SolveJob([entry], moves), DEFAULT_DEALS)


def simulate(
    deals: Deals = None,
    *,
    player: Named = "planner",
    effort: int = DEFAULT_EFFORT,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **options: Unpack[Options],
) -> Results:
    """Play deals with cards hidden. `player` is a name, or a bot's class or instance."""
    batch = Batch(deals, rules, VARIANTS, options)
    entry = PlayerEntry(
        Rules.parse(batch.variants),
        _player(player),
        whole(effort, LARGEST_EFFORT),
        checked_seed(seed),
    )
    return batch.run(SimulateJob([entry], moves), DEFAULT_DEALS)


def compare(
    names: Sequence[Named],
    deals: Deals = None,
    *,
    budget: float = DEFAULT_BUDGET,
    shorten: bool = False,
    effort: int = DEFAULT_EFFORT,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **options: Unpack[Options],
) -> Results:
    """Run solvers, or players, on the same deals, and test their differences."""
    batch = Batch(deals, rules, VARIANTS, options)
    entries = live_bots(several(names), BUILT_IN)
    limits = whole(budget, LARGEST_BUDGET), whole(effort, LARGEST_EFFORT)
    job = compare_job(
        entries, Rules.parse(batch.variants), *limits, shorten, checked_seed(seed), moves
    )
    return batch.run(job, DEFAULT_DEALS)


def _player(name: Named) -> Player:
    return parse_player(live_bots([name], BUILT_IN)[0])
