"""The summary of `simulate` when a rule or a price varies."""

from collections.abc import Sequence

from dealkit.batch.glance import Glance, Grid
from dealkit.batch.summary import Total
from dealkit.batch.varied import Varied
from dealkit.jit.arrays import Integers
from dealkit.stats.brief import with_margins
from dealkit.stats.intervals import Estimate
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES
from solo_sim.summaries.changes import Change, answer, change_of
from solo_sim.summaries.figures import ALL
from solo_sim.summaries.simulate import Simulation


def summarise(total: Total[Integers], later: Simulation, first: Simulation) -> Change:
    return change_of(total.tally, later.seats, first.seats)


def glance(varied: Varied) -> Glance:
    labels = varied.variation.labels
    runs: Sequence[Simulation] = varied.runs
    changes: Sequence[Change] = varied.changes
    pay = _by_value(
        ["Cents a deal", *(f"Seat {seat}" for seat in SEATS)],
        labels,
        _cells([run.seats for run in runs], sign="+"),
        _cells([change.pay for change in changes], sign="+"),
    )
    shares = [[run.groups[game, ALL, ALL]["frequency"] for game in GAMES] for run in runs]
    games = _by_value(
        ["% of deals", *map(str.title, GAMES)],
        labels,
        _cells(shares, scale=100),
        _cells([list(change.frequency.values()) for change in changes], scale=100, sign="+"),
    )
    return Glance(answer(labels, changes), [pay, games])


def _cells(rows: Sequence[Sequence[Estimate]], scale: int = 1, sign: str = "") -> list[list[str]]:
    """All to the same digits."""
    cells = iter(with_margins([figure.scaled(scale) for row in rows for figure in row], sign))
    return [[next(cells) for _ in row] for row in rows]


def _by_value(
    header: Sequence[str],
    labels: Sequence[str],
    figures: Sequence[Sequence[str]],
    differences: Sequence[Sequence[str]],
) -> Grid:
    rows = [[labels[0], *figures[0]]]
    for label, own, gaps in zip(labels[1:], figures[1:], differences, strict=True):
        rows += [[label, *own], ["  difference", *gaps]]
    return Grid(header, rows)
