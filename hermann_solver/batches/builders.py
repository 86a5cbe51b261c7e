"""From options to a batch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from dealkit.arguments import as_unicode, several
from dealkit.batch.batch import AnyBatch, Batch, SomeSummary, are_picked
from dealkit.batch.glance import Glance
from dealkit.batch.options import BatchOptions
from dealkit.batch.settings import Settings
from dealkit.batch.varied import merged_settings, varied_batch
from dealkit.bots.sources import Entrant, Named, with_sources
from dealkit.errors import InputError
from dealkit.system.notes import note
from hermann_solver.batches.deals import deals_and_rules, deals_and_varied_rules
from hermann_solver.batches.options import (
    CompareOptions,
    PlayerOptions,
    SimulateOptions,
    SolveOptions,
    SolverOptions,
)
from hermann_solver.jobs.changes import tally_varied_players, tally_varied_solvers
from hermann_solver.jobs.entry import Entry
from hermann_solver.jobs.rows import RowJob
from hermann_solver.jobs.simulate import PlayerEntry
from hermann_solver.jobs.solve import SolverEntry
from hermann_solver.jobs.tallies import tally_players, tally_solvers
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import Start, files_of
from hermann_solver.players.defaults import DEFAULT_EFFORT
from hermann_solver.players.names import (
    BUILT_IN,
    names_a_player,
    parse_player,
)
from hermann_solver.solving.defaults import DEFAULT_SOLVER, default_budget
from hermann_solver.solving.names import parse_solver
from hermann_solver.solving.solve import Method, SearchResult
from hermann_solver.summaries import (
    changes,
    compare,
    compare_details,
    details,
    glances,
    notes,
    simulate,
    solve,
)

LONGEST_LISTED_RANGE = 1000


class _Lineup(NamedTuple):
    """The entries of one job, which each have their own rules and settings."""

    entries: Sequence[Entry]
    tally_of: Callable[..., Any]
    choices: Settings  # those of the whole job
    names: Sequence[str] = ()  # if the rows are to say whose they are


def solve_batch(options: SolveOptions) -> AnyBatch:
    if not options.vary:
        return _solve_batch(options, *deals_and_rules(options))
    starts, each_rules = deals_and_varied_rules(options, options.vary)
    batches = [_solve_batch(options, starts, rules) for rules in each_rules]
    return varied_batch(
        options.vary,
        batches,
        _varied_job(batches, tally_varied_solvers),
        change=changes.of_searches,
        glance=changes.glance_of_searches,
    )


def simulate_batch(options: SimulateOptions) -> AnyBatch:
    if not options.vary:
        return _simulate_batch(options, *deals_and_rules(options))
    starts, each_rules = deals_and_varied_rules(options, options.vary)
    batches = [_simulate_batch(options, starts, rules) for rules in each_rules]
    player = as_unicode(batches[0].job.settings["player"])
    return varied_batch(
        options.vary,
        batches,
        _varied_job(batches, tally_varied_players),
        change=changes.of_games,
        glance=partial(changes.glance_of_games, player=player),
    )


def _varied_job(batches: Sequence[AnyBatch], tally_of: Callable[..., Any]) -> RowJob[Any]:
    """Its entries are those of the batches, and so share their stored rows."""
    jobs = [cast(RowJob[Any], batch.job) for batch in batches]
    return replace(
        jobs[0],
        entries=[entry for job in jobs for entry in job.entries],
        tally_of=tally_of,
        choices=merged_settings([job.choices for job in jobs]),
    )


def _solve_batch(options: SolveOptions, starts: Sequence[Start], rules: Rules) -> AnyBatch:
    is_single = len(starts) == 1
    [method] = _methods([options.solver], rules, options, is_single and options.moves)
    entry = SolverEntry(rules, method, _announce_shortening if is_single else None)
    return _batch(
        entry.command,
        options,
        starts,
        _Lineup([entry], tally_solvers, entry.choices()),
        summarise=solve.summarise,
        glance=glances.of_solving,
        details=details.solve_paragraphs,
        notes=notes.on_solving,
    )


def _simulate_batch(options: SimulateOptions, starts: Sequence[Start], rules: Rules) -> AnyBatch:
    [entry] = _player_entries(with_sources([options.player], BUILT_IN), rules, options)
    return _batch(
        entry.command,
        options,
        starts,
        _Lineup([entry], tally_players, entry.choices()),
        summarise=partial(simulate.summarise, removes_luck=options.remove_luck),
        glance=partial(glances.of_playing, player=as_unicode(entry.player.name)),
        details=details.simulate_paragraphs,
        notes=notes.on_playing,
    )


def compare_batch(options: CompareOptions) -> AnyBatch:
    starts, rules = deals_and_rules(options)
    given: list[Named] = several(options.names)
    named = with_sources(given, BUILT_IN)
    if not named:
        raise InputError("name the solvers or players to compare")
    if len(set(map(names_a_player, named))) != 1:
        raise InputError("solvers see every card and players do not: compare one kind at a time")
    summarise: Callable[..., compare.Comparison]
    if names_a_player(named[0]):
        lineup = _players(named, rules, options)
        summarise = partial(compare.summarise_players, removes_luck=options.remove_luck)
    else:
        lineup = _solvers(named, rules, options)
        summarise = compare.summarise_solvers
    return _batch(
        "hermann compare",
        options,
        starts,
        lineup,
        summarise=partial(summarise, names=lineup.names),
        glance=glances.of_comparing,
        details=compare_details.paragraphs,
        notes=notes.on_comparing,
    )


def _batch(
    command: str,
    options: BatchOptions,
    starts: Sequence[Start],
    lineup: _Lineup,
    *,
    summarise: Callable[..., SomeSummary],  # of a total and `is_picked`
    glance: Callable[[SomeSummary], Glance],
    details: Callable[[SomeSummary], list[str]],
    notes: Callable[[SomeSummary], list[str]],
) -> AnyBatch:
    job = RowJob(
        entries=lineup.entries,
        tally_of=lineup.tally_of,
        choices=lineup.choices,
        is_picked=are_picked(starts),
        with_moves=options.moves,
        names=lineup.names,
    )
    return Batch(
        command=command,
        options=options,
        deals=starts,
        job=job,
        written_settings=job.settings,
        default_settings=_default_settings(lineup.entries, options),
        reads=files_of(starts),
        uses_seed=any(map(_uses_seed, lineup.entries)),
        measures_a_rate=True,
        lists_rows=not lineup.names and _lists_rows(starts, options),
        summarise=partial(summarise, is_picked=job.is_picked),
        glance=glance,
        details=details,
        notes=notes,
    )


def _solvers(named: Sequence[Entrant], rules: Rules, options: CompareOptions) -> _Lineup:
    options.refuse(["remove_luck"], "a solver sees every card, and has no luck to remove")
    options.refuse(["effort"], "a solver has a budget, and no effort")
    methods = _methods(named, rules, options)
    entries = [SolverEntry(rules, method) for method in methods]
    names = [as_unicode(method.solver.name) for method in methods]
    return _Lineup(entries, tally_solvers, _merged_choices(entries) | {"solver": names}, names)


def _players(named: Sequence[Entrant], rules: Rules, options: CompareOptions) -> _Lineup:
    options.refuse(["budget", "shorten"], "it is for solvers, and these are players")
    entries = _player_entries(named, rules, options)
    names = [as_unicode(entry.player.name) for entry in entries]
    choices = _merged_choices(entries) | {"player": names}
    if any(map(_takes_the_runs_effort, entries)):
        choices["effort"] = entries[0].effort
    elif len({entry.choices()["effort"] for entry in entries}) > 1:
        del choices["effort"]  # the names have them
    return _Lineup(entries, tally_players, choices, names)


def _default_settings(entries: Sequence[Entry], options: BatchOptions) -> dict[str, object]:
    defaults: dict[str, object] = {"rules": Rules()._asdict(), "seed": 0}
    if isinstance(options, SolverOptions) and options.budget:
        solvers = [entry for entry in entries if isinstance(entry, SolverEntry)]
        defaults["budget"] = min(default_budget(one.method.solver, one.rules) for one in solvers)
    if isinstance(options, SolverOptions) and options.shorten:
        defaults["shorten"] = False
    if isinstance(options, PlayerOptions) and options.effort:
        defaults["effort"] = DEFAULT_EFFORT
    if isinstance(options, SolveOptions):
        defaults["solver"] = DEFAULT_SOLVER
    return defaults


def _merged_choices(entries: Sequence[Entry]) -> dict[str, object]:
    choices = {}
    for number, entry in enumerate(entries, 1):
        for name, value in entry.choices().items():
            choices[f"{name}_{number}" if name in ("weights", "contents") else name] = value
    return choices


def _methods(
    names: Sequence[object], rules: Rules, options: SolverOptions, prints_a_solution: bool = False
) -> list[Method]:
    solvers = list(map(parse_solver, names))
    budget = options.budget or min(default_budget(solver, rules) for solver in solvers)
    shortens = options.shorten or prints_a_solution
    return [Method(solver, budget, options.seed, shortens) for solver in solvers]


def _player_entries(
    named: Sequence[Entrant], rules: Rules, options: PlayerOptions
) -> list[PlayerEntry]:
    effort = options.effort or DEFAULT_EFFORT
    entries = [
        PlayerEntry(rules, parse_player(name), effort, options.seed, options.remove_luck)
        for name in named
    ]
    if not any(map(_takes_the_runs_effort, entries)):
        options.refuse(["effort"], "only expert takes it, unless its name has one")
    return entries


def _takes_the_runs_effort(entry: PlayerEntry) -> bool:
    """A player from `api.player` has an effort of its own."""
    return not entry.player.script and "effort" not in entry.player.ignored_settings


def _uses_seed(entry: Entry) -> bool:
    """A solver's seed may change whether a budget settles a deal, but never which way."""
    if not isinstance(entry, PlayerEntry):
        return False
    script = entry.player.script
    has_its_own = script is not None and script.is_built_in
    return not has_its_own and "seed" not in entry.player.ignored_settings


def _lists_rows(starts: Sequence[Start], options: BatchOptions) -> bool:
    if isinstance(starts, range) and len(starts) > LONGEST_LISTED_RANGE:
        return False
    return options.named_deals is not None or len(starts) == 1


def _announce_shortening(found: SearchResult) -> None:
    note(f"Won, in {found.positions:,} positions. Shortening the solution.")
