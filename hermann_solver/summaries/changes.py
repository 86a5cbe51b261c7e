"""What another rule changes, for a solver or for a player."""

from collections.abc import Sequence
from typing import NamedTuple

from dealkit.batch.glance import Glance, Grid
from dealkit.batch.summary import Figures, FigureTable, Headline, Total
from dealkit.batch.varied import Varied
from dealkit.jit.arrays import Integers
from dealkit.stats.brief import as_column, as_percent
from dealkit.stats.changes import PADDING_OF_A_RATE, largest_changes, mean_difference, padding_for
from dealkit.stats.control_variates import control_of_difference
from dealkit.stats.intervals import Estimate, as_json, exact, rate, withheld
from dealkit.stats.paired import UNKNOWN, PairedWins
from dealkit.stats.significance import p_of_no_difference
from dealkit.stats.verdicts import Measure, Pair
from hermann_solver.jobs.changes import GamesChange
from hermann_solver.plain.descriptions import VARIANT_NAMES
from hermann_solver.plain.position import PACK
from hermann_solver.summaries.simulate import Playing
from hermann_solver.summaries.solve import Solving

_COUNTS = ("rescued", "spoilt")
_WINNABLE = Measure("{better} lets {size} more deals be won{interval}", " points", 100)


class Change(NamedTuple):
    figures: Figures  # each is the later value's less the first's, but for the counts
    wins: PairedWins
    main_rate: str
    p: float  # of the main rate
    grouping: dict[str, str]  # in a run's table, that of its totals

    def table(self) -> FigureTable:
        figures = {
            name if name in _COUNTS else f"{name}_difference": figure
            for name, figure in self.figures.items()
        }
        return FigureTable(list(self.grouping), [(list(self.grouping.values()), figures)])

    def as_json(self) -> dict[str, object]:
        return as_json(self.figures)

    def headline(self) -> Headline:
        wins = self.wins
        # The few deals that differ make all the variance, so a pilot must allow for more of them.
        differing = [rate(wins.only_a + wins.only_b, wins.deals)]
        return Headline(
            shares=[] if self.main_rate == "adjusted_win_rate" else differing,
            means=[self.figures[self.main_rate]],
            unknown_share=(wins.perhaps_only_a + wins.perhaps_only_b) / max(wins.deals, 1),
            padding=PADDING_OF_A_RATE,
        )


def of_searches(total: Total[Integers], later: Solving, first: Solving) -> Change:
    wins = _paired_wins(total.tally, total.unfinished)
    winnable = wins.difference()
    figures = {
        "winnable": withheld(winnable) if first.is_picked else winnable,
        "rescued": exact(wins.only_a, wins.deals),
        "spoilt": exact(wins.only_b, wins.deals),
    }
    return Change(figures, wins, "winnable", wins.p(), {})


def of_games(total: Total[GamesChange], later: Playing, first: Playing) -> Change:
    wins = _paired_wins(total.tally.results, total.unfinished)
    padding = padding_for(later.figures["mean_piled"], first.figures["mean_piled"])
    piled = mean_difference(total.tally.piled, padding, total.unfinished, len(PACK))
    figures = {"win_rate": wins.difference(), "mean_piled": piled.within(-len(PACK), len(PACK))}
    main_rate, p = "win_rate", wins.p()
    if "adjusted_win_rate" in first.figures:
        control = control_of_difference(total.tally.luck)
        figures["adjusted_win_rate"] = wins.difference(control)
        main_rate, p = "adjusted_win_rate", wins.p(control)
    if first.is_picked:
        figures = {name: withheld(figure) for name, figure in figures.items()}
    return Change(figures, wins, main_rate, p, {"piled": "all"})


def glance_of_searches(varied: Varied) -> Glance:
    runs: Sequence[Solving] = varied.runs
    changes: Sequence[Change] = varied.changes
    has_unknown = any(run.counts["unknown"] for run in runs)
    if has_unknown:  # then some are only ranges, and a column has one form
        rates = [as_percent(run.winnable._replace(value=None)) for run in runs]
    else:
        rates = as_column([run.winnable.scaled(100) for run in runs])
    columns = {
        "% can be won": rates,
        "Difference": _differences(changes, "winnable", 100),
        "Rescued": ["", *(f"{change.wins.only_a:,}" for change in changes)],
        "Spoilt": ["", *(f"{change.wins.only_b:,}" for change in changes)],
    }
    if has_unknown:
        columns["Unknown"] = [f"{run.counts['unknown']:,}" for run in runs]
    pairs = _pairs(varied, [(each.figures["winnable"], each.p) for each in changes], _WINNABLE)
    return Glance(largest_changes(pairs), [_by_value(varied, columns)])


def glance_of_games(varied: Varied, player: str) -> Glance:
    runs: Sequence[Playing] = varied.runs
    changes: Sequence[Change] = varied.changes
    main_rate = changes[0].main_rate
    is_plain = main_rate == "win_rate"
    rates = [run.figures[main_rate].scaled(100) for run in runs]
    wins = {
        "% won" if is_plain else "% won, less luck": as_column(rates),
        "Difference": _differences(changes, main_rate, 100),
    }
    cards = {
        "Cards piled": as_column([run.figures["mean_piled"] for run in runs]),
        "Difference": _differences(changes, "mean_piled"),
    }

    who = player.replace("{", "{{").replace("}", "}}")
    manner = "" if is_plain else ", with the luck taken out"
    winning = Measure(
        f"{{better}} lets {who} win more often, by {{size}}{{interval}}{manner}",
        " percentage points",
        100,
    )
    piling = Measure(f"{{better}} lets {who} pile {{size}} more a game{{interval}}", " cards")
    piled = [change.figures["mean_piled"] for change in changes]
    answer = largest_changes(
        _pairs(varied, [(change.figures[main_rate], change.p) for change in changes], winning),
        _pairs(varied, [(gap, p_of_no_difference(gap)) for gap in piled], piling),
    )
    return Glance(answer, [_by_value(varied, wins), _by_value(varied, cards)])


def _paired_wins(results: Integers, unfinished: int) -> PairedWins:
    results = results.copy()
    results[UNKNOWN, UNKNOWN] += unfinished
    return PairedWins.of(results)


def _pairs(varied: Varied, tests: Sequence[tuple[Estimate, float]], measure: Measure) -> list[Pair]:
    first, *later = (VARIANT_NAMES[label] for label in varied.variation.labels)
    return [Pair(name, first, *test, measure) for name, test in zip(later, tests, strict=True)]


def _differences(changes: Sequence[Change], name: str, scale: int = 1) -> list[str]:
    return ["", *as_column([change.figures[name].scaled(scale) for change in changes], "+")]


def _by_value(varied: Varied, columns: dict[str, list[str]]) -> Grid:
    rows = zip(varied.variation.labels, *columns.values(), strict=True)
    return Grid(["Rule", *columns], list(rows))
