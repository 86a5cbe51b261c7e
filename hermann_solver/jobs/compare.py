"""Running every entry on the same deals."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dealkit.arguments import as_unicode
from dealkit.batch.job import Chunk, Summary, tidy_table
from dealkit.batch.store import Columns, Row
from dealkit.bots.sources import Source
from dealkit.errors import InputError
from dealkit.jit.kernel import Integers
from dealkit.prose import counted
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.intervals import (
    Estimate,
    as_json,
    bracketed_rate,
    exact,
    mean,
    paired_difference,
    withheld,
)
from dealkit.stats.significance import LEVEL, holm, mcnemar, p_of_no_difference
from hermann_solver.jobs.rows import DealRows, RowJob
from hermann_solver.jobs.simulate import PlayerEntry, mean_score, score_of
from hermann_solver.jobs.solve import SolverEntry
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.players.names import names_a_player, parse_player
from hermann_solver.solving.defaults import default_budget
from hermann_solver.solving.names import parse_solver
from hermann_solver.solving.solve import Method

MICROSECONDS = 10**6


class Tally(NamedTuple):
    """Of one entry, beside one rival."""

    deals: int
    won: int
    lost: int  # by proof
    amount: int  # a solver's positions, or a player's cards piled
    amount_squared: int
    microseconds: int
    microseconds_squared: int
    both_won: int
    length: int  # this and the next two are over the deals that both won
    length_squared: int
    length_gap_squared: int
    score: int  # a win less its luck
    score_squared: int
    score_gap_squared: int


def tally_of(row: Row, rival: Row) -> Tally:
    both_won = _is_won(row) and _is_won(rival)
    amount = row["positions"] if "positions" in row else row["piled"]
    microseconds = round(row["seconds"] * MICROSECONDS)
    length, gap = row["length"] * both_won, (row["length"] - rival["length"]) * both_won
    return Tally(
        *(1, int(_is_won(row)), int(row.get("result") == "lost")),
        *(amount, amount**2, microseconds, microseconds**2),
        *(int(both_won), length, length**2, gap**2),
        *(score_of(row), score_of(row) ** 2, (score_of(row) - score_of(rival)) ** 2),
    )


def _is_won(row: Row) -> bool:
    return row.get("result") == "won" or row.get("won") == 1


class CompareJob(RowJob):
    command = "hermann compare"

    @property
    def of_players(self) -> bool:
        return isinstance(self.entries[0], PlayerEntry)

    @property
    def names(self) -> list[str]:
        return [as_unicode(entry.name) for entry in self.entries]

    @property
    def choices(self) -> dict[str, object]:
        settings: dict[str, object] = {}
        for number, entry in enumerate(self.entries, 1):
            for key, value in entry.choices.items():
                settings[f"{key}_{number}" if key in ("weights", "contents") else key] = value
        return settings | {"player" if self.of_players else "solver": self.names}

    def tally(self, deals: Sequence[DealRows]) -> Integers:
        # Python's own integers, since the squares would overflow.
        total = np.zeros((len(self.entries), len(self.entries), len(Tally._fields)), object)
        for rows in deals:
            total += np.array([[tally_of(row, rival) for rival in rows] for row in rows], object)
        return total

    def columns(self, rows: DealRows) -> Columns:
        columns = super().columns(rows)
        return {"deal": columns["deal"], "name": self.names} | columns

    def summarise(self, total: Chunk) -> Summary:
        return summarise(
            self.names, total, self.of_players, self.is_picked, "remove_luck" in self.choices
        )


def compare_job(
    names: Sequence[str | Source],
    rules: Rules,
    budget: int | None,
    effort: int,
    shorten: bool,
    seed: int,
    with_moves: bool,
    removes_luck: bool = False,
) -> CompareJob:
    if not names:
        raise InputError("name the solvers or players to compare")
    if len(set(map(names_a_player, names))) != 1:
        raise InputError("solvers see every card and players do not: compare one kind at a time")
    if names_a_player(names[0]):
        players = [
            PlayerEntry(rules, parse_player(name), effort, seed, removes_luck) for name in names
        ]
        return CompareJob(players, with_moves)
    if removes_luck:
        raise InputError("a solver sees every card, and has no luck to remove")
    solvers = [parse_solver(str(name)) for name in names]
    budget = budget or min(default_budget(solver, rules) for solver in solvers)
    methods = [Method(solver, budget, seed, shorten) for solver in solvers]
    return CompareJob([SolverEntry(rules, method) for method in methods], with_moves)


Figures = dict[str, Estimate]

_PAIR_NOTE = (
    "p is from an exact McNemar test on the deals that only one of the two won, with Holm's\n"
    "correction for the number of pairs. Lengths are compared on the deals that both won."
)


# Picked deals give none of these.
_OF_THE_GAME = {
    "win_rate",
    "adjusted_win_rate",
    "piled",
    "winnable",
    "win_difference",
    "adjusted_difference",
}
_DIFFERENCES = {"win_difference": "% won, A - B", "adjusted_difference": "Less luck"}

# The figures that the table of entries shows: heading, scale and digits.
_COLUMNS = {
    "win_rate": ("% won", 100, 1),
    "adjusted_win_rate": ("% won less luck", 100, 1),
    "settled": ("% settled", 100, 1),
    "positions": ("Positions a deal", 1, 0),
    "piled": ("Cards piled", 1, 1),
    "seconds": ("ms a deal", 1000, 1),
    "length": ("Moves a win", 1, 0),
}


def _entry_figures(own: Tally, unfinished: int, is_player: bool) -> Figures:
    amount, begun = mean(own.amount, own.amount_squared, own.deals), own.deals + unfinished
    figures = {"won": exact(own.won, begun)}
    if is_player:
        figures["win_rate"] = bracketed_rate(own.won, unfinished, begun)
        figures["piled"] = amount.within(0, len(PACK))
    else:
        unknown = begun - own.won - own.lost
        figures |= {
            "lost": exact(own.lost, begun),
            "unknown": exact(unknown, begun),
            "settled": bracketed_rate(own.won + own.lost, unfinished, begun),
            "winnable": bracketed_rate(own.won, unknown, begun),
            "positions": amount.within(0),
        }
    microseconds = mean(own.microseconds, own.microseconds_squared, own.deals)
    return figures | {
        "seconds": microseconds.scaled(1 / MICROSECONDS).within(0),
        "length": mean(own.length, own.length_squared, own.won).within(0),
    }


def _pair_figures(a: Tally, b: Tally) -> Figures:
    only_a, only_b = a.won - a.both_won, b.won - b.both_won
    return {
        "only_a": exact(only_a, a.deals),
        "only_b": exact(only_b, a.deals),
        "both": exact(a.both_won, a.deals),
        "p_uncorrected": exact(mcnemar(only_a, only_b), only_a + only_b),
        "length_difference": mean(a.length - b.length, a.length_gap_squared, a.both_won),
    }


def _differences(a: Tally, b: Tally, unfinished: int, removes_luck: bool) -> Figures:
    only_a, only_b = a.won - a.both_won, b.won - b.both_won
    figures = {"win_difference": paired_difference(only_a, only_b, a.deals, unfinished)}
    if removes_luck:
        gap = a.score - b.score
        figures["adjusted_difference"] = mean_score(
            gap, a.score_gap_squared, a.deals, unfinished, -1
        )
    return figures


def summarise(
    names: Sequence[str], total: Chunk, of_players: bool, is_picked: bool, removes_luck: bool
) -> Summary:
    tallies = total.tally
    entries = [
        (name, _entry_figures(Tally(*tallies[at, at]), total.unfinished, of_players))
        for at, name in enumerate(names)
    ]
    pairs = []
    for a, b in combinations(range(len(names)), 2):
        one, other = Tally(*tallies[a, b]), Tally(*tallies[b, a])
        differences = _differences(one, other, total.unfinished, removes_luck) if of_players else {}
        pairs.append((names[a], names[b], _pair_figures(one, other) | differences))
    for at, (_, figures) in enumerate(entries if removes_luck else []):
        own = Tally(*tallies[at, at])
        figures["adjusted_win_rate"] = mean_score(
            own.score, own.score_squared, own.deals, total.unfinished
        )
    for figures in [f for _, f in entries] + [f for *_, f in pairs] if is_picked else []:
        figures |= {key: withheld(figures[key]) for key in figures.keys() & _OF_THE_GAME}
    uncorrected = [figures["p_uncorrected"] for _, _, figures in pairs]
    for (_, _, figures), p in zip(pairs, holm([p.value or 0 for p in uncorrected]), strict=True):
        figures["p"] = figures["p_uncorrected"]._replace(value=p)

    deals = total.finished + total.unfinished
    json: dict[str, object] = {
        "deals": deals,
        "entries": [{"name": name, **as_json(figures)} for name, figures in entries],
        "pairs": [{"a": a, "b": b, **as_json(figures)} for a, b, figures in pairs],
    }
    groups = [(name, None, figures) for name, figures in entries] + pairs
    tidy = ((a, b, name, *figure) for a, b, figures in groups for name, figure in figures.items())
    heading = f"Hermann, {counted(deals, 'deal')}. Brackets hold 95% intervals."
    text = [heading, _entry_table(entries)]
    if pairs:
        text += [_pair_table(pairs), _PAIR_NOTE]
    if pairs and of_players and not is_picked:
        text.append("\n".join(_verdicts(pairs, removes_luck)))
    headline = "adjusted_win_rate" if removes_luck else "win_rate" if of_players else "winnable"
    rates = [figures[headline] for _, figures in entries]
    unknown = 0 if of_players else max(figures["unknown"].value or 0 for _, figures in entries)
    table = tidy_table(["name", "other"], tidy)
    return Summary("\n\n".join(text), json, table, rates, unknown / max(deals, 1), removes_luck)


def _entry_table(entries: Sequence[tuple[str, Figures]]) -> str:
    counts = [key for key in ("won", "lost") if key in entries[0][1]]
    columns = {key: column for key, column in _COLUMNS.items() if key in entries[0][1]}
    rows = (
        (
            name,
            *(figures[key].value for key in counts),
            *(
                format_estimate(figures[key], scale, digits)
                for key, (_, scale, digits) in columns.items()
            ),
        )
        for name, figures in entries
    )
    header = ["Entry", *map(str.title, counts), *(heading for heading, *_ in columns.values())]
    return format_table(header, rows)


def _pair_table(pairs: Sequence[tuple[str, str, Figures]]) -> str:
    differences = {key: heading for key, heading in _DIFFERENCES.items() if key in pairs[0][2]}
    rows = (
        (
            f"{a} against {b}",
            *(figures[name].value for name in ("only_a", "only_b", "both")),
            *(format_estimate(figures[name], 100, 1) for name in differences),
            f"{figures['p'].value:.2g}",
            format_estimate(figures["length_difference"], digits=1),
        )
        for a, b, figures in pairs
    )
    return format_table(
        ["A against B", "Only A", "Only B", "Both", *differences.values(), "p", "Moves, A - B"],
        rows,
    )


def _verdicts(pairs: Sequence[tuple[str, str, Figures]], removes_luck: bool) -> Iterator[str]:
    """A sentence for each pair. It names the better player only if the corrected test does."""
    gaps = [
        figures["adjusted_difference" if removes_luck else "win_difference"]
        for *_, figures in pairs
    ]
    p_values = (
        holm(list(map(p_of_no_difference, gaps)))
        if removes_luck
        else [figures["p"].value or 0 for *_, figures in pairs]
    )
    manner = ", with the luck taken out" * removes_luck
    for (a, b, _), gap, p in zip(pairs, gaps, p_values, strict=True):
        if p >= LEVEL or not gap.value:
            yield f"These deals do not tell {a} from {b}{manner}."
        else:
            better, worse, sign = (a, b, 1) if gap.value > 0 else (b, a, -1)
            lead = format_estimate(gap.scaled(sign), 100, 1, " points")
            yield f"{better} wins more often than {worse}, by {lead}{manner}."
