"""Solo for Python users: a game, advice, players and batches.

`rules` is a list such as `["bidding=overcall"]`. A user's mistake raises `InputError`.
"""

import warnings
from collections.abc import Sequence

import pandas as pd

from dealkit.arguments import checked_seed, several, whole
from dealkit.batch.results import Results, results_of, taking
from dealkit.bots.sources import Bot, Named, with_sources
from dealkit.errors import InputError
from solo_sim.advice import weighing
from solo_sim.advice.text import UNEXPLAINED
from solo_sim.batches.builders import compare_batch, simulate_batch
from solo_sim.batches.options import CompareOptions, SimulateOptions
from solo_sim.compiled.observation import ACTIONS
from solo_sim.game import Game, Solution
from solo_sim.plain.game import View
from solo_sim.players.built_in import BUILT_IN
from solo_sim.players.called import CalledPlayer, SharedPlayer, game_to_move_in
from solo_sim.players.defaults import ADVICE_EFFORT, DEFAULT_EFFORT, LARGEST_EFFORT
from solo_sim.players.loading import thresholds_of
from solo_sim.players.names import Names, parse_name, parse_players
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.stand_ins import assumed_players
from solo_sim.players.styles import Player
from solo_sim.vector.games import Games

__all__ = [
    "ACTIONS",
    "Bot",
    "Game",
    "Games",
    "InputError",
    "Results",
    "Solution",
    "View",
    "advise",
    "compare",
    "player",
    "simulate",
]


def advise(
    view: View,
    *,
    players: Names = "master",
    effort: int = ADVICE_EFFORT,
    seed: int = 0,
) -> pd.DataFrame:
    """Each legal move with its expected pay, best first, if seats 1 to 4 go on as `players`."""
    game = game_to_move_in(view)
    conditions = GameConditions(
        view.rules, view.tariff, whole(effort, LARGEST_EFFORT), checked_seed(seed)
    )
    seating = Seating(assumed_players(_seated(players, conditions)), conditions)
    advice = weighing.advise(game["public"], game["hands"][view.seat - 1], seating)
    if not advice.is_explained:
        warnings.warn(UNEXPLAINED, stacklevel=2)
    rows = [
        {
            "move": option.move,
            "pay": option.pay.value,
            "low": option.pay.low,
            "high": option.pay.high,
            "n": option.pay.n,
            "behind": option.behind.value,
            "behind_low": option.behind.low,
            "behind_high": option.behind.high,
            "too_close": advice.is_too_close(option),
            "then": option.then or None,
            "depends_on_the_table": option.depends_on_the_table,
            "won": option.won.value,
            "won_low": option.won.low,
            "won_high": option.won.high,
        }
        for option in advice.options
    ]
    return pd.DataFrame(rows)


def player(name: Named, *, effort: int = DEFAULT_EFFORT, seed: int = 0) -> Bot:
    """Any player that `simulate` takes, to ask for moves with `choose(view, legal)`."""
    [given] = with_sources([name], BUILT_IN)
    effort = whole(effort, LARGEST_EFFORT)
    seed = checked_seed(seed)
    parsed = parse_name(given)
    for half in parsed.halves:
        thresholds_of(half)  # refuses a bad file at once. A book must wait for the game's rules.
    if bot := parsed.bot:
        otherwise = parsed.without_bot()
        built_in = CalledPlayer(str(otherwise), otherwise, effort, seed)
        return SharedPlayer(bot.name, bot.source.new_bot(seed), bot.phases, built_in)
    written = given if isinstance(given, str) else str(parsed)
    if parsed.takes_effort and effort != DEFAULT_EFFORT:
        written += f"@{effort}"
    return CalledPlayer(written, parsed, effort, seed)


@taking(SimulateOptions)
def simulate(options: SimulateOptions) -> Results:
    """Play deals with one player in all seats, or four. With `rows=False`, memory stays flat."""
    return results_of(simulate_batch(options, options.rows), options.rows)


@taking(CompareOptions)
def compare(options: CompareOptions) -> Results:
    """Put each player in every seat of the same deals, against three of the field."""
    return results_of(compare_batch(options, options.rows), options.rows)


def _seated(players: Named | Sequence[Named], conditions: GameConditions) -> Sequence[Player]:
    return parse_players(
        with_sources(several(players), BUILT_IN), conditions.rules, conditions.tariff
    )
