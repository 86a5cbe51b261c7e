"""How solvers, or players, have fared on the same deals."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from dealkit.batch.summary import Figures, FigureTable, Headline, Total
from dealkit.stats.control_variates import control_of_difference, control_of_wins, of_entries
from dealkit.stats.intervals import as_json, bracketed_rate, exact, mean, withheld
from dealkit.stats.paired import LOST, UNKNOWN, WON, PairedWins
from dealkit.stats.ratios import PairedEfforts
from dealkit.stats.verdicts import Measure, Pair, corrected
from hermann_solver.jobs.tallies import MICROSECONDS, Contest, PlayersTally, SolversTally
from hermann_solver.summaries.measures import POSITIONS, SOLVERS_WINS, TIME, WINS, WINS_LESS_LUCK
from hermann_solver.summaries.simulate import mean_piled

# Picked deals give none of these.
_OF_THE_GAME = {
    "win_rate",
    "adjusted_win_rate",
    "piled",
    "winnable",
    "win_difference",
    "adjusted_difference",
}


class Comparison(NamedTuple):
    deals: int
    entries: list[tuple[str, Figures]]
    pairs: list[tuple[str, str, Figures]]
    tests: list[Pair]  # on which a verdict rests. Picked deals give none.
    main_rate: str  # the name of the entries' figure that matters most
    out_of_budget: int  # the most deals that any solver has left unknown
    is_picked: bool
    effort_tests: Sequence[list[Pair]] = ()  # of solvers: by their positions, and by their time

    def table(self) -> FigureTable:
        entries = [((name, None), figures) for name, figures in self.entries]
        pairs = [((a, b), figures) for a, b, figures in self.pairs]
        return FigureTable(["name", "other"], [*entries, *pairs])

    def as_json(self) -> dict[str, object]:
        return {
            "deals": self.deals,
            "entries": [{"name": name, **as_json(figures)} for name, figures in self.entries],
            "pairs": [{"a": a, "b": b, **as_json(figures)} for a, b, figures in self.pairs],
        }

    def headline(self) -> Headline:
        rates = [figures[self.main_rate] for _, figures in self.entries]
        differences = [pair.difference for pair in self.tests]
        if self.main_rate == "adjusted_win_rate":
            return Headline(means=rates + differences)
        return Headline(rates, differences, self.out_of_budget / max(self.deals, 1))


def summarise_solvers(
    total: Total[SolversTally], names: Sequence[str], is_picked: bool
) -> Comparison:
    contest = total.tally.contest
    entries = []
    for at, name in enumerate(names):
        won, lost, _ = contest.results[at, at].diagonal().tolist()
        unknown = total.begun - won - lost
        figures = {
            "won": exact(won, total.begun),
            "lost": exact(lost, total.begun),
            "unknown": exact(unknown, total.begun),
            "settled": bracketed_rate(won + lost, total.unfinished, total.begun),
            "winnable": bracketed_rate(won, unknown, total.begun),
            "positions": mean(*total.tally.positions[at]).within(0),
        }
        entries.append((name, figures | _time_and_length(contest, at)))
    pairs, tests = _pairs(total, contest, names, SOLVERS_WINS)
    by_positions, by_time = [], []
    for (a, b, figures), sums in zip(pairs, total.tally.efforts, strict=True):
        positions, seconds = map(PairedEfforts._make, sums)
        figures["positions_ratio"] = positions.ratio()
        figures["seconds_ratio"] = seconds.ratio()
        by_positions.append(positions.tested(a, b, POSITIONS))
        by_time.append(seconds.tested(a, b, TIME))
    effort_tests = [corrected(by_positions), corrected(by_time)]
    out_of_budget = int(contest.results[..., UNKNOWN, UNKNOWN].max())
    comparison = Comparison(
        total.begun, entries, pairs, tests, "winnable", out_of_budget, is_picked, effort_tests
    )
    return _without_rates(comparison) if is_picked else comparison


def summarise_players(
    total: Total[PlayersTally], names: Sequence[str], is_picked: bool, removes_luck: bool
) -> Comparison:
    contest, piled, luck = total.tally
    entries = []
    for at, name in enumerate(names):
        won = int(contest.results[at, at, WON, WON])
        figures = {
            "won": exact(won, total.begun),
            "win_rate": bracketed_rate(won, total.unfinished, total.begun),
            "piled": mean_piled(piled[at]),
            **_time_and_length(contest, at),
        }
        if removes_luck:
            control = control_of_wins(of_entries(luck, at))
            figures["adjusted_win_rate"] = bracketed_rate(
                won, total.unfinished, total.begun, control
            )
        entries.append((name, figures))
    pairs, tests = _pairs(total, contest, names, WINS)
    if removes_luck:
        tests = _tests_without_luck(total, names)
        for (_, _, figures), test in zip(pairs, tests, strict=True):
            figures["adjusted_difference"] = test.difference
            figures["adjusted_p"] = exact(test.p, total.begun)
    main_rate = "adjusted_win_rate" if removes_luck else "win_rate"
    comparison = Comparison(total.begun, entries, pairs, tests, main_rate, 0, is_picked)
    return _without_rates(comparison) if is_picked else comparison


def _time_and_length(contest: Contest, entry: int) -> Figures:
    return {
        "seconds": mean(*contest.microseconds[entry]).scaled(1 / MICROSECONDS).within(0),
        "length": mean(*contest.lengths[entry]).within(0),
    }


def _pairs(
    total: Total[Any], contest: Contest, names: Sequence[str], measure: Measure
) -> tuple[list[tuple[str, str, Figures]], list[Pair]]:
    pairs, tests = [], []
    for a, b in combinations(range(len(names)), 2):
        wins = _paired_wins(contest, a, b, total.unfinished)
        test = wins.tested(names[a], names[b], measure)
        figures = {
            "only_a": exact(wins.only_a, total.finished),
            "only_b": exact(wins.only_b, total.finished),
            "both": exact(wins.both, total.finished),
            "p_uncorrected": exact(test.p, wins.only_a + wins.only_b),
            "length_difference": mean(*contest.length_gaps[a, b]),
            "win_difference": test.difference,
        }
        pairs.append((names[a], names[b], figures))
        tests.append(test)
    tests = corrected(tests)
    for (_, _, figures), test in zip(pairs, tests, strict=True):
        figures["p"] = exact(test.p, figures["p_uncorrected"].n)
    return pairs, tests


def _tests_without_luck(total: Total[PlayersTally], names: Sequence[str]) -> list[Pair]:
    tests = []
    for a, b in combinations(range(len(names)), 2):
        wins = _paired_wins(total.tally.contest, a, b, total.unfinished)
        control = control_of_difference(of_entries(total.tally.luck, a, b))
        tests.append(wins.tested(names[a], names[b], WINS_LESS_LUCK, control))
    return corrected(tests)


def _paired_wins(contest: Contest, a: int, b: int, unfinished: int) -> PairedWins:
    """A solver whose budget ran out has not won. Only an interrupted deal is in doubt."""
    table = contest.results[a, b].copy()
    table[LOST] += table[UNKNOWN]
    table[:, LOST] += table[:, UNKNOWN]
    table[UNKNOWN] = table[:, UNKNOWN] = 0
    table[UNKNOWN, UNKNOWN] = unfinished
    return PairedWins.of(table)


def _without_rates(comparison: Comparison) -> Comparison:
    def kept(figures: Figures) -> Figures:
        return figures | {name: withheld(figures[name]) for name in figures.keys() & _OF_THE_GAME}

    return comparison._replace(
        entries=[(name, kept(figures)) for name, figures in comparison.entries],
        pairs=[(a, b, kept(figures)) for a, b, figures in comparison.pairs],
        tests=[],
        effort_tests=(),
    )
