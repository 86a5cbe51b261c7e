"""The summaries of `simulate` and `compare` in full."""

from collections.abc import Callable, Iterable

from dealkit.cards import SUIT_NAMES
from dealkit.prose import counted, wrapped
from dealkit.stats.formatting import format_estimate, format_percent, format_table
from dealkit.stats.intervals import Estimate
from dealkit.stats.verdicts import verdict
from solo_sim.jobs.simulate import BID_GAMES, REPLAYED_ONE_IN
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES
from solo_sim.summaries.compare import Comparison
from solo_sim.summaries.figures import ALL, Group
from solo_sim.summaries.simulate import Simulation

_LABELS: dict[Group, str] = {
    (ALL, ALL, ALL): "All games",
    **{(game, ALL, ALL): game.title() for game in GAMES},
    **{(ALL, suit, ALL): f"In {name}" for suit, name in SUIT_NAMES.items()},
    **{(ALL, ALL, seat): f"By seat {seat}" for seat in SEATS},
}

_TABLES: dict[str, dict[str, str]] = {
    "Games, and how the declarer fared": {
        "count": "Deals",
        "frequency": "% of deals",
        "win_rate": "% won",
        "declarer_pay": "Cents a game",
    },
    "Matadors and the first, in % of those games": {
        "matadors": "Matadors",
        "first_by_declarers": "First, declarers",
        "first_by_defenders": "First, defenders",
    },
    "Tou, in % of those games": {
        "tou_by_declarers_made": "Declarers made",
        "tou_by_declarers_failed": "Declarers failed",
        "tou_by_defenders_made": "Defenders made",
        "tou_by_defenders_failed": "Defenders failed",
    },
}

_FORMATS: dict[str, Callable[[Estimate], str]] = {
    "count": lambda count: f"{count.value:,}",
    "declarer_pay": format_estimate,
}


def simulate_paragraphs(summary: Simulation) -> list[str]:
    paragraphs = [f"Solo, {counted(summary.deals, 'deal')}. Brackets hold 95% intervals."]
    for title, columns in _TABLES.items():
        rows = []
        for group, label in _LABELS.items():
            figures = summary.groups[group]
            cells = (_FORMATS.get(name, format_percent)(figures[name]) for name in columns)
            rows.append([label, *cells])
        paragraphs.append(f"{title}\n{format_table(['', *columns.values()], rows)}")
    return [*paragraphs, _gains_table(summary), _seats_table(summary), *game_paragraphs(summary)]


def game_paragraphs(summary: Simulation) -> list[str]:
    """The hands and the moves of a single deal, if they were asked for."""
    paragraphs = []
    if summary.hands:
        paragraphs.append(f"hands: {' / '.join(summary.hands)}")
    if "moves" in summary.single_row:
        paragraphs.append(wrapped(summary.single_row["moves"]))
    return paragraphs


def compare_paragraphs(summary: Comparison) -> list[str]:
    paragraphs = [
        f"Solo, {counted(summary.deals, 'deal')}, each entry in every seat against three of"
        f" {summary.field}.\nBrackets hold 95% intervals, with the deal as the unit.",
        _pay_table("Entry", summary.entries),
    ]
    if summary.pairs:
        gaps = [(f"{pair.a} less {pair.b}", pair.difference) for pair in summary.pairs]
        paragraphs.append(_pay_table("A less B", gaps))
        paragraphs.append("\n".join(wrapped(verdict([pair])) for pair in summary.pairs))
    return paragraphs


def _gains_table(summary: Simulation) -> str:
    rows = []
    for game in BID_GAMES:
        gain = summary.groups[game, ALL, ALL]["gain_over_passing"]
        rows.append([game.title(), f"{gain.n:,}", format_estimate(gain)])
    return (
        f"What a bid gains over passing, from replaying every {REPLAYED_ONE_IN}th deal without it\n"
        + format_table(["", "Games", "Cents a game"], rows)
    )


def _seats_table(summary: Simulation) -> str:
    pays = (format_estimate(pay, digits=3) for pay in summary.seats)
    rows = zip(SEATS, summary.players, pays, strict=True)
    return format_table(["Seat", "Player", "Cents a deal"], rows)


def _pay_table(heading: str, figures: Iterable[tuple[str, Estimate]]) -> str:
    rows = ((label, format_estimate(figure, digits=3)) for label, figure in figures)
    return format_table([heading, "Cents a deal"], rows)
