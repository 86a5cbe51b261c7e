"""Solo for Python users: a game, advice, players and batches.

`rules` is a list such as `["bidding=overcall"]`. A user's mistake raises `InputError`.
"""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Unpack

import pandas as pd

from dealkit.arguments import as_text, assignments, checked_seed, several, switch, whole
from dealkit.batch.frames import Deals, Keywords, Results, deal_numbers, options_of, results_of
from dealkit.batch.options import Options
from dealkit.bots.sources import Bot, Named, with_sources
from dealkit.errors import InputError
from solo_sim.advice import weighing
from solo_sim.advice.text import UNEXPLAINED
from solo_sim.game import Game, Prices, Solution, tariff_from
from solo_sim.jobs.compare import CompareJob
from solo_sim.jobs.simulate import SimulateJob
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import VARIANTS, Rules, View
from solo_sim.plain.premise import parse_premise
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.called import CalledPlayer, SharedPlayer, game_to_move_in
from solo_sim.players.names import (
    ADVICE_EFFORT,
    BUILT_IN,
    DEFAULT_EFFORT,
    LARGEST_EFFORT,
    assumed_players,
    default_deals,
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

Held = str | Mapping[int, str] | None  # the cards of one seat, or of several by seat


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


def simulate(
    deals: Deals = None,
    *,
    players: Named | Sequence[Named] = "steady",
    hand: Held = None,
    seat: int | None = None,
    history: str | Sequence[str] = "",
    effort: int = DEFAULT_EFFORT,
    rules: Sequence[str] = (),
    tariff: Prices = None,
    seed: int = 0,
    rows: bool = True,
    moves: bool = False,
    hands: bool = False,
    **keywords: Unpack[Keywords],
) -> Results:
    """Play deals with one player in all seats, or four. With `rows=False`, memory stays flat."""
    options, named = options_of(deals, keywords)
    listed, house = _prepared(options, named, hand, seat, history, effort, rules, tariff, seed)
    seated = _seated(players, house)
    job = SimulateJob(
        seated, house, switch(rows) or bool(options.out), switch(moves), switch(hands)
    )
    return results_of(
        job, listed or options.consecutive(default_deals(seated)), options, _files(tariff), rows
    )


def compare(
    names: Sequence[Named],
    deals: Deals = None,
    *,
    field: Named = "steady",
    hand: Held = None,
    seat: int | None = None,
    history: str | Sequence[str] = "",
    effort: int = DEFAULT_EFFORT,
    rules: Sequence[str] = (),
    tariff: Prices = None,
    seed: int = 0,
    rows: bool = True,
    moves: bool = False,
    hands: bool = False,
    **keywords: Unpack[Keywords],
) -> Results:
    """Put each player in every seat of the same deals, against three of the field."""
    options, named = options_of(deals, keywords)
    listed, house = _prepared(options, named, hand, seat, history, effort, rules, tariff, seed)
    given: list[Named] = several(names)
    *entries, others = (
        parse_player(name, house.rules, house.tariff, adapted_book)
        for name in with_sources([*given, field], BUILT_IN)
    )
    if not entries:
        raise InputError("there is no player to compare")
    job = CompareJob(
        entries, others, house, switch(rows) or bool(options.out), switch(moves), switch(hands)
    )
    return results_of(
        job,
        listed or options.consecutive(default_deals(job.everyone)),
        options,
        _files(tariff),
        rows,
    )


def _files(tariff: Prices) -> list[Path]:
    return [Path(tariff)] if isinstance(tariff, str | PathLike) else []


def _prepared(
    options: Options,
    named: Iterable[object] | None,
    hand: Held,
    seat: int | None,
    history: str | Sequence[str],
    effort: int,
    rules: Sequence[str],
    tariff: Prices,
    seed: int,
) -> tuple[Sequence[int], House]:
    """The deals that are named or listed, if any, and the house."""
    if isinstance(hand, Mapping):
        if seat is not None:
            raise InputError("hand names its seats already: leave seat out")
        seats, hands = list(hand), list(hand.values())
    else:
        seats, hands = [] if seat is None else [seat], [] if hand is None else [hand]
    cards = [" ".join(map(str, several(held))) for held in hands]
    told: list[object] = several(history)
    moves = " ".join(as_text(move, "pass") for move in told)
    premise = parse_premise(cards, [whole(seat, len(SEATS)) for seat in seats], moves)
    listed, variants = options.listed(assignments(rules), VARIANTS, premise.question)
    limits = whole(effort, LARGEST_EFFORT), checked_seed(seed)
    house = House(Rules.parse(variants), tariff_from(tariff), *limits, premise)
    return listed if named is None else deal_numbers(named), house


def _seated(players: Named | Sequence[Named], house: House) -> Sequence[Player]:
    return parse_players(
        with_sources(several(players), BUILT_IN), house.rules, house.tariff, adapted_book
    )
