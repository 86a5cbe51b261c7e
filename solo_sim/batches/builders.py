"""From options to a batch. With `keeps_rows`, it makes rows even if no file takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from dealkit.arguments import several
from dealkit.batch.batch import AnyBatch, Batch, are_picked
from dealkit.batch.notes import on_picked_deals
from dealkit.batch.options import deal_numbers
from dealkit.batch.settings import Settings
from dealkit.batch.variation import Variation
from dealkit.batch.varied import varied_batch
from dealkit.bots.sources import Named, with_sources
from dealkit.errors import InputError
from solo_sim.batches.options import (
    ADAPTING_PLAYER,
    DEFAULT_PLAYER,
    CompareOptions,
    SimulateOptions,
    SoloOptions,
)
from solo_sim.game import tariff_from
from solo_sim.jobs.compare import CompareJob
from solo_sim.jobs.simulate import SimulateJob
from solo_sim.jobs.tallies import TallyJob
from solo_sim.jobs.varied import VariedJob
from solo_sim.plain.game import VARIANTS, Rules
from solo_sim.plain.premise import Premise, parse_premise
from solo_sim.plain.settlement import DEFAULT_TARIFF, format_tariff
from solo_sim.players.built_in import BUILT_IN
from solo_sim.players.defaults import DEFAULT_EFFORT
from solo_sim.players.descriptions import caveats
from solo_sim.players.names import parse_player, parse_players
from solo_sim.players.seating import GameConditions
from solo_sim.players.styles import Player
from solo_sim.summaries import compare, details, glances, simulate, varied
from solo_sim.summaries.notes import on_a_premise

# As many as the players get through in some seconds.
DEFAULT_DEALS = 1_000_000
DEFAULT_DEALS_OF_SLOW_PLAYERS = 2_000
_DEFAULT_SETTINGS = {
    "rules": Rules()._asdict(),
    "tariff": format_tariff(DEFAULT_TARIFF),
    "effort": DEFAULT_EFFORT,
    "seed": 0,
}


def simulate_batch(options: SimulateOptions, keeps_rows: bool = False) -> AnyBatch:
    variation = options.vary
    if not variation:
        listed, conditions = _listed_deals_and_conditions(options)
        return _simulate_batch(options, keeps_rows, listed, conditions, DEFAULT_PLAYER)
    variation.refuse_a_fixed_value(options.rules, VARIANTS)
    listed, conditions = _listed_deals_and_conditions(options, variation.key)
    default_player = DEFAULT_PLAYER if variation.key in VARIANTS else ADAPTING_PLAYER
    batches = [
        _simulate_batch(options, keeps_rows, listed, each, default_player)
        for each in _varied_conditions(conditions, variation)
    ]
    job = VariedJob.of([cast(SimulateJob, batch.job) for batch in batches])
    batch = varied_batch(
        variation, batches, job, change=varied.summarise, glance=varied.glance, parts=job.parts
    )
    # Its answer does not name the players.
    return replace(batch, default_settings={"players": None, **_DEFAULT_SETTINGS})


def _varied_conditions(conditions: GameConditions, variation: Variation) -> list[GameConditions]:
    if variation.key not in VARIANTS:
        tariffs = [{**conditions.tariff, variation.key: int(cents)} for cents in variation.values]
        return [replace(conditions, tariff=tariff) for tariff in tariffs]
    return [
        replace(conditions, rules=conditions.rules._replace(**{variation.key: str(value)}))
        for value in variation.values
    ]


def _simulate_batch(
    options: SimulateOptions,
    keeps_rows: bool,
    listed: Sequence[int],
    conditions: GameConditions,
    default_player: str,
) -> AnyBatch:
    given: list[Named] = several(default_player if options.players is None else options.players)
    players = parse_players(
        with_sources(given, BUILT_IN), conditions.rules, conditions.tariff, options.threads
    )
    _refuse_an_idle_effort(options, players)
    deals = _deals(options, listed, players)
    is_single = len(deals) == 1
    job = SimulateJob(
        players=players,
        conditions=conditions,
        is_picked=are_picked(deals),
        with_rows=keeps_rows or bool(options.out) or is_single,
        with_moves=options.moves,
        # Under a premise, a deal's number alone does not give its cards.
        with_hands=options.hands or (is_single and bool(conditions.premise.settings)),
    )
    names = [player.name for player in players]
    written_settings = dict(_written_settings(job))
    if len(set(names)) == 1:
        written_settings["players"] = names[0]
    return Batch(
        command=job.command,
        options=options,
        deals=deals,
        job=job,
        written_settings=written_settings,
        default_settings=_DEFAULT_SETTINGS,
        reads=_tariff_file(options),
        uses_seed=any(player.plays_by_chance for player in players),
        measures_a_rate=False,
        lists_rows=is_single,
        summarise=partial(simulate.summarise, players=names, tariff=conditions.tariff),
        glance=partial(
            glances.of_simulation,
            premise=conditions.premise,
            rules=conditions.rules,
            is_picked=job.is_picked,
        ),
        details=details.simulate_paragraphs,
        notes=lambda summary: _notes(job, players, summary.deals),
    )


def compare_batch(options: CompareOptions, keeps_rows: bool = False) -> AnyBatch:
    listed, conditions = _listed_deals_and_conditions(options)
    given: list[Named] = several(options.names)
    if not given:
        raise InputError("there is no player to compare")

    everyone = [
        parse_player(name, conditions.rules, conditions.tariff, options.threads)
        for name in with_sources([*given, options.field], BUILT_IN)
    ]
    _refuse_an_idle_effort(options, everyone)
    deals = _deals(options, listed, everyone)
    *entries, field = everyone
    job = CompareJob(
        entries=entries,
        field=field,
        conditions=conditions,
        is_picked=are_picked(deals),
        with_rows=keeps_rows or bool(options.out),
        with_moves=options.moves,
        with_hands=options.hands,
    )
    return Batch(
        command=job.command,
        options=options,
        deals=deals,
        job=job,
        written_settings=_written_settings(job),
        default_settings=_DEFAULT_SETTINGS,
        reads=_tariff_file(options),
        uses_seed=any(player.plays_by_chance for player in everyone),
        measures_a_rate=False,
        summarise=lambda total: compare.summarise(
            total.tally, job.names, field.name, conditions.tariff
        ),
        glance=partial(glances.of_comparison, is_picked=job.is_picked),
        details=details.compare_paragraphs,
        notes=lambda summary: _notes(job, everyone, summary.deals),
    )


def _listed_deals_and_conditions(
    options: SoloOptions, varied: str = ""
) -> tuple[Sequence[int], GameConditions]:
    """Together, since a file of deals may bring its rules."""
    premise = _premise(options)
    listed, variants = options.listed(VARIANTS, premise.question, varied)
    effort = options.effort or DEFAULT_EFFORT
    tariff = tariff_from(options.tariff)
    return listed, GameConditions(Rules.parse(variants), tariff, effort, options.seed, premise)


def _premise(options: SoloOptions) -> Premise:
    if not isinstance(options.hand, Mapping):
        return parse_premise(options.hand, options.seat, options.history or "")
    if options.seat:
        raise InputError("hand names its seats already: leave seat out")
    return parse_premise(list(options.hand.values()), list(options.hand), options.history or "")


def _deals(options: SoloOptions, listed: Sequence[int], players: Sequence[Player]) -> Sequence[int]:
    if options.named_deals is not None:
        return deal_numbers(options.named_deals)
    are_slow = any(player.is_slow for player in players)
    return listed or options.consecutive(
        DEFAULT_DEALS_OF_SLOW_PLAYERS if are_slow else DEFAULT_DEALS
    )


def _refuse_an_idle_effort(options: SoloOptions, players: Sequence[Player]) -> None:
    if not any(player.takes_effort for player in players):
        options.refuse(["effort"], "only expert takes it, unless its name has one")


def _written_settings(job: TallyJob) -> Settings:
    return {**job.settings, "tariff": format_tariff(job.conditions.tariff)}


def _tariff_file(options: SoloOptions) -> list[Path]:
    return [options.tariff] if isinstance(options.tariff, Path) else []


def _notes(job: TallyJob, players: Sequence[Player], deals: int) -> list[str]:
    return [
        *caveats(players, job.conditions.rules, job.conditions.tariff),
        *on_a_premise(job.conditions.premise),
        *on_picked_deals(job.is_picked, deals),
    ]
