"""A report's section on a run in which a rule or a price varies."""

from collections.abc import Mapping, Sequence

from dealkit.pages import charts
from dealkit.pages.rendering import Chart, Section
from dealkit.pages.run_labels import describe_span
from dealkit.prose import listed
from dealkit.stats.intervals import Estimate
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES
from solo_sim.summaries.changes import answer
from solo_sim.summaries.saved_changes import changes_in, labels_of
from solo_sim.summaries.saved_runs import SavedRun

PAIRED = "Paired by deal. An interval that holds zero does not tell the two apart."


def section_of_changes(run: SavedRun) -> Section:
    labels = labels_of(run.names)
    changes = changes_in(run.tally, run.names)
    first, *later = labels

    def by_value(rows: Sequence[Mapping[str, Estimate]]) -> dict[str, dict[str, Estimate]]:
        return {f"{label} less {first}": dict(own) for label, own in zip(later, rows, strict=True)}

    pays = [{f"Seat {seat}": change.pay[seat - 1] for seat in SEATS} for change in changes]
    shares = [{game.title(): change.frequency[game] for game in GAMES} for change in changes]
    shown = [
        Chart(
            "Differences in pay",
            PAIRED,
            charts.grouped_dots(by_value(pays), charts.Axis("Cents a deal")),
        ),
        Chart(
            "Differences in the games played",
            PAIRED,
            charts.grouped_dots(by_value(shares), charts.Axis("Percentage points of deals", 100)),
        ),
    ]
    settings = {"deals": describe_span(*run.deals), **dict(run.settings)}
    return Section(
        f"{listed(later)} against {first}",
        " ".join(answer(labels, changes)),
        [],
        shown,
        {listed(labels): settings},
    )
