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
from solo_sim.game import Game, Solution
from solo_sim.plain.game import Rules, View
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.called import CalledPlayer, SharedPlayer, game_to_move_in
from solo_sim.players.names import (
    ADVICE_EFFORT,
    BUILT_IN,
    DEFAULT_EFFORT,
    LARGEST_EFFORT,
    assumed_players,
    division_of_labour,
    halves,
    parse_player,
    parse_players,
    source_of,
)
from solo_sim.players.seating import House, Seating
from solo_sim.players.styles import Player
from solo_sim.training.club_books import adapted_book

__all__ = [
    "Bot",
    "Game",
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
    players: str | Sequence[str] = "master",
    effort: int = ADVICE_EFFORT,
    seed: int = 0,
) -> pd.DataFrame:
    """Each legal move with its expected pay, best first, if seats 1 to 4 go on as `players`."""
    game = game_to_move_in(view)
    house = House(view.rules, view.tariff, whole(effort, LARGEST_EFFORT), checked_seed(seed))
    seating = Seating(assumed_players(_seated(players, house)), house)
    advice = weighing.advise(game["public"], game["hands"][view.seat - 1], seating)
    if not advice.is_explained:
        warnings.warn(UNEXPLAINED, stacklevel=2)
    rows = (
        (
            o.move,
            *o.pay,
            *o.behind[:3],
            advice.is_too_close(o),
            o.then or None,
            o.depends_on_the_table,
            *o.won[:3],
        )
        for o in advice.options
    )
    figures = ["pay", "low", "high", "n", "behind", "behind_low", "behind_high"]
    return pd.DataFrame(
        rows,
        columns=[
            "move",
            *figures,
            "too_close",
            "then",
            "depends_on_the_table",
            "won",
            "won_low",
            "won_high",
        ],
    )


def player(name: Named, *, effort: int = DEFAULT_EFFORT, seed: int = 0) -> Bot:
    """Any player that `simulate` takes, to ask for moves with `choose(view, legal)`."""
    [named], effort, seed = (
        with_sources([name], BUILT_IN),
        whole(effort, LARGEST_EFFORT),
        checked_seed(seed),
    )
    if source := source_of(named):
        phases, otherwise = division_of_labour(source)
        others = CalledPlayer(otherwise, effort, seed, adapted_book)
        return SharedPlayer(source.name, source.new_bot(seed), phases, others)
    assert isinstance(named, str)
    if named not in BUILT_IN and ":" not in named:
        parse_player(named, Rules(), DEFAULT_TARIFF)  # refuses an unknown one at once
    if (
        halves(named)[-1].lower().startswith("expert")
        and "@" not in named
        and effort != DEFAULT_EFFORT
    ):
        named += f"@{effort}"
    return CalledPlayer(named, effort, seed, adapted_book)


@taking(SimulateOptions)
def simulate(options: SimulateOptions) -> Results:
    """Play deals with one player in all seats, or four. With `rows=False`, memory stays flat."""
    return results_of(simulate_batch(options, options.rows), options.rows)


@taking(CompareOptions)
def compare(options: CompareOptions) -> Results:
    """Put each player in every seat of the same deals, against three of the field."""
    return results_of(compare_batch(options, options.rows), options.rows)


def _seated(players: Named | Sequence[Named], house: House) -> Sequence[Player]:
    return parse_players(
        with_sources(several(players), BUILT_IN), house.rules, house.tariff, adapted_book
    )
