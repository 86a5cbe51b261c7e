"""Hermann for Python users: a game, hints, players and batches.

`rules` is a list such as `["pile=runs"]`. A user's mistake raises `InputError`.
"""

import pandas as pd

from dealkit.arguments import checked_seed, whole
from dealkit.batch.results import Results, results_of, taking
from dealkit.bots.sources import Bot, Named, with_sources
from dealkit.errors import InputError
from hermann_solver.advice.hints import advise
from hermann_solver.batches.builders import compare_batch, simulate_batch, solve_batch
from hermann_solver.batches.options import CompareOptions, SimulateOptions, SolveOptions
from hermann_solver.game import Game, Verdict, View, checked_view, parse_view
from hermann_solver.plain.moves import format_line
from hermann_solver.players.called import CalledPlayer
from hermann_solver.players.defaults import DEFAULT_EFFORT, DEFAULT_HINTS, HINT_EFFORT
from hermann_solver.players.limits import LARGEST_EFFORT, MOST_HINTS
from hermann_solver.players.names import BUILT_IN, parse_player
from hermann_solver.vector.games import Games

__all__ = [
    "Bot",
    "Game",
    "Games",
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

    `behind` is the first row's chance less this row's, and `as_good` says that they cannot be
    told apart. There are no rows if the game is won, or if no way forward was found.
    """
    top, effort = whole(top, MOST_HINTS), whole(effort, LARGEST_EFFORT)
    advice = advise(checked_view(view), top, effort, checked_seed(seed))
    rows = [
        (
            str(option.plan[0]),
            option.words[0],
            format_line(option.plan),
            *option.chance,
            option.why,
            *option.behind[:3],
            option.is_as_good,
        )
        for option in advice.options
    ]
    columns = ["move", "words", "plan", "chance", "low", "high", "n", "why"]
    columns += ["behind", "behind_low", "behind_high", "as_good"]
    return pd.DataFrame(rows, columns=columns)


def player(name: Named, *, effort: int = DEFAULT_EFFORT, seed: int = 0) -> Bot:
    """Any player that `simulate` takes, to ask for moves with `choose(view, legal)`."""
    [named] = with_sources([name], BUILT_IN)
    chosen = parse_player(named)
    seed = checked_seed(seed)
    if chosen.script:
        bot: Bot = chosen.script.new_bot(seed)
        return bot
    effort = whole(effort, LARGEST_EFFORT)
    return CalledPlayer(chosen, effort, seed, has_default_effort=effort == DEFAULT_EFFORT)


@taking(SolveOptions)
def solve(options: SolveOptions) -> Results:
    """Settle deals with every card known. `deals` is a count, or numbers, games and files."""
    return results_of(solve_batch(options))


@taking(SimulateOptions)
def simulate(options: SimulateOptions) -> Results:
    """Play deals with cards hidden. `player` is a name, or a bot's class or instance."""
    return results_of(simulate_batch(options))


@taking(CompareOptions)
def compare(options: CompareOptions) -> Results:
    """Run solvers, or players, on the same deals, and test their differences."""
    return results_of(compare_batch(options))
