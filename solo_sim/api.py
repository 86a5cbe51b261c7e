"""Solo's batch commands for notebooks. `rules` is a list such as `["bidding=overcall"]`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from dealkit.batch.frames import (
    Deals,
    Execution,
    File,
    Results,
    checked_seed,
    run_for_frames,
    several,
    whole,
)
from dealkit.errors import InputError
from solo_sim.jobs.compare import CompareJob
from solo_sim.jobs.simulate import SimulateJob
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import read_tariff
from solo_sim.players.names import DEFAULT_EFFORT, LARGEST_EFFORT, parse_player, parse_players
from solo_sim.players.seating import House


def simulate(
    deals: Deals,
    *,
    players: str | Sequence[str] = "steady",
    effort: int = DEFAULT_EFFORT,
    rules: Sequence[str] = (),
    tariff: File | None = None,
    seed: int = 0,
    rows: bool = True,
    moves: bool = False,
    **execution: Unpack[Execution],
) -> Results:
    """With `rows=False`, memory does not grow with the deals."""
    house = _house(rules, tariff, effort, seed)
    job = SimulateJob(
        parse_players(",".join(several(players)), house.rules, house.tariff), house, rows, moves
    )
    return run_for_frames(job, deals, **execution)


def compare(
    names: Sequence[str],
    deals: Deals,
    *,
    field: str = "steady",
    effort: int = DEFAULT_EFFORT,
    rules: Sequence[str] = (),
    tariff: File | None = None,
    seed: int = 0,
    rows: bool = True,
    moves: bool = False,
    **execution: Unpack[Execution],
) -> Results:
    house = _house(rules, tariff, effort, seed)
    *entries, others = (
        parse_player(name, house.rules, house.tariff) for name in (*several(names), field)
    )
    if not entries:
        raise InputError("there is no player to compare")
    return run_for_frames(CompareJob(entries, others, house, rows, moves), deals, **execution)


def _house(rules: Sequence[str], tariff: File | None, effort: int, seed: int) -> House:
    prices = read_tariff(Path(tariff) if tariff else None)
    return House(
        Rules.parse(several(rules)), prices, whole(effort, LARGEST_EFFORT), checked_seed(seed)
    )
