"""Hermann for Python users: a game, hints, players and batches.

`rules` is a list such as `["pile=runs"]`. A user's mistake raises `InputError`.
"""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Unpack

import pandas as pd

from dealkit.arguments import File, as_path, assignments, checked_seed, several, switch, whole
from dealkit.batch.frames import Deals, Keywords, Results, deal_numbers, options_of, results_of
from dealkit.batch.options import Options
from dealkit.bots.sources import Bot, Named, with_sources
from dealkit.errors import InputError
from hermann_solver.advice.hints import advise
from hermann_solver.game import Game, Verdict, View, checked_method, checked_view, parse_view
from hermann_solver.jobs.compare import compare_job
from hermann_solver.jobs.deals import deals_and_rules
from hermann_solver.jobs.simulate import PlayerEntry, SimulateJob
from hermann_solver.jobs.solve import SolveJob, SolverEntry
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import Rules
from hermann_solver.plain.starts import GivenPosition, Start, files_of, label, parse_start
from hermann_solver.players.called import CalledPlayer
from hermann_solver.players.defaults import DEFAULT_EFFORT, DEFAULT_HINTS, HINT_EFFORT
from hermann_solver.players.limits import LARGEST_EFFORT, MOST_HINTS
from hermann_solver.players.names import BUILT_IN, Player, parse_player
from hermann_solver.solving.names import SOLVERS, checked_budget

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

Starts = Deals | Game | File | Iterable[int | Game | File]


def hint(
    view: View, *, top: int = DEFAULT_HINTS, effort: int = HINT_EFFORT, seed: int = 0
) -> pd.DataFrame:
    """The best first moves, best first, each with its plan and its chance of winning.

    There are no rows if the game is won, or if no way forward was found.
    """
    limits = whole(top, MOST_HINTS), whole(effort, LARGEST_EFFORT)
    options = advise(checked_view(view), *limits, checked_seed(seed)).options
    rows = [(str(o.plan[0]), o.words[0], format_line(o.plan), *o.chance, o.why) for o in options]
    return pd.DataFrame(
        rows, columns=["move", "words", "plan", "chance", "low", "high", "n", "why"]
    )


def player(name: Named, *, effort: int = DEFAULT_EFFORT, seed: int = 0) -> Bot:
    """Any player that `simulate` takes, to ask for moves with `choose(view, legal)`."""
    chosen, seed = _player(name), checked_seed(seed)
    if chosen.script:
        bot: Bot = chosen.script.new_bot(seed)
        return bot
    effort = whole(effort, LARGEST_EFFORT)
    return CalledPlayer(chosen, effort, seed, has_default_effort=effort == DEFAULT_EFFORT)


def solve(
    deals: Starts = None,
    *,
    solver: str = SOLVERS[0],
    budget: float | None = None,
    shorten: bool = False,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **keywords: Unpack[Keywords],
) -> Results:
    """Settle deals with every card known. `deals` is a count, or numbers, games and files."""
    options, starts, variants = _prepared(deals, rules, keywords)
    entry = SolverEntry(variants, checked_method(solver, variants, budget, seed, shorten))
    return results_of(SolveJob([entry], switch(moves)), starts, options, files_of(starts))


def simulate(
    deals: Starts = None,
    *,
    player: Named = "planner",
    effort: int = DEFAULT_EFFORT,
    remove_luck: bool = False,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **keywords: Unpack[Keywords],
) -> Results:
    """Play deals with cards hidden. `player` is a name, or a bot's class or instance."""
    options, starts, variants = _prepared(deals, rules, keywords)
    entry = PlayerEntry(
        variants,
        _player(player),
        whole(effort, LARGEST_EFFORT),
        checked_seed(seed),
        switch(remove_luck),
    )
    return results_of(SimulateJob([entry], switch(moves)), starts, options, files_of(starts))


def compare(
    names: Sequence[Named],
    deals: Starts = None,
    *,
    budget: float | None = None,
    shorten: bool = False,
    effort: int = DEFAULT_EFFORT,
    remove_luck: bool = False,
    rules: Sequence[str] = (),
    seed: int = 0,
    moves: bool = False,
    **keywords: Unpack[Keywords],
) -> Results:
    """Run solvers, or players, on the same deals, and test their differences."""
    options, starts, variants = _prepared(deals, rules, keywords)
    entries = with_sources(several(names), BUILT_IN)
    limits = checked_budget(budget), whole(effort, LARGEST_EFFORT)
    job = compare_job(
        entries,
        variants,
        *limits,
        switch(shorten),
        checked_seed(seed),
        switch(moves),
        switch(remove_luck),
    )
    return results_of(job, starts, options, files_of(starts))


def _player(name: Named) -> Player:
    return parse_player(with_sources([name], BUILT_IN)[0])


def _prepared(
    deals: Starts, rules: Sequence[str], keywords: Keywords
) -> tuple[Options, Sequence[Start], Rules]:
    is_single = isinstance(deals, Game | PathLike) or (isinstance(deals, str) and "." in deals)
    options, named = options_of([deals] if is_single else deals, keywords)
    variants = assignments(rules)
    return options, *deals_and_rules(
        options, () if named is None else _starts(named, variants), variants
    )


def _starts(named: Iterable[object], variants: Sequence[str]) -> Sequence[Start]:
    """Numbers alone are put in order. Among games and files, everything keeps its place."""
    given = named if isinstance(named, range) else list(named)
    if isinstance(given, range) or not any(isinstance(one, Game | str | PathLike) for one in given):
        return deal_numbers(given)
    starts: list[Start] = []
    for place, one in enumerate(given, 1):
        if isinstance(one, Game):
            if variants and one.rules != Rules.parse(variants):
                raise InputError(f"game {place} has other rules than those given")
            starts.append(GivenPosition(f"game {place}", one.position()))
        elif isinstance(one, str | PathLike):
            starts.append(parse_start(str(as_path(one)), variants))
        else:
            starts += deal_numbers([one])
    return list({label(start): start for start in starts}.values())
