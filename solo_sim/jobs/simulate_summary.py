"""The table of games and payouts."""

import textwrap
from collections.abc import Callable, Sequence

from dealkit.batch.job import Chunk, Summary, tidy_table
from dealkit.cards import SUIT_NAMES
from dealkit.stats.formatting import counted, format_estimate, format_percent, format_table
from dealkit.stats.intervals import Estimate, as_json, mean
from solo_sim.compiled.outcomes import CELLS, gain_range
from solo_sim.jobs.figures import ALL, Group, Statistics, figures_of
from solo_sim.jobs.hands import HAND_COLUMNS
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import GAMES
from solo_sim.players.names import caveats
from solo_sim.players.seating import Seating

BID_GAMES = ("question", "solo", "large")
REPLAYED_ONE_IN = 16  # a power of two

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


def summarise(total: Chunk, seating: Seating) -> Summary:
    house = seating.house
    groups, seats, *_ = figures_of(total.tally[:CELLS], house.tariff)
    for game, gain in zip(BID_GAMES, total.tally[CELLS:].reshape(len(BID_GAMES), -1), strict=True):
        groups[game, ALL, ALL]["gain_over_passing"] = mean(*gain).within(*gain_range(house.tariff))
    notes = caveats(seating.players, house.rules, house.tariff) + house.premise.in_words()

    tidy = [(*group, name, *figure) for group in groups for name, figure in groups[group].items()]
    tidy += [(ALL, ALL, seat, "pay", *pay) for seat, pay in zip(SEATS, seats, strict=True)]
    json: dict[str, object] = {
        "deals": seats[0].n,
        "games": {game: as_json(groups[game, ALL, ALL]) for game in GAMES},
        "seats": [pay.as_json() for pay in seats],
        "notes": notes,
    }
    tables = _as_text(groups, seats, [player.name for player in seating.players])
    text = "\n\n".join([tables, *map(paragraph, notes)])
    if total.rows is not None and HAND_COLUMNS[0] in total.rows:
        json["hands"] = hands = total.rows[HAND_COLUMNS].iloc[0].tolist()
        text += f"\n\nhands: {' / '.join(hands)}"
    if total.rows is not None and "moves" in total.rows:
        json["moves"] = moves = total.rows["moves"].item()
        text += "\n\n" + textwrap.fill(moves, width=80)
    return Summary(text, json, tidy_table(["game", "trumps", "seat"], tidy), seats)


def paragraph(note: str) -> str:
    return textwrap.fill(note, width=80, break_on_hyphens=False)


def _as_text(groups: dict[Group, Statistics], seats: list[Estimate], players: Sequence[str]) -> str:
    paragraphs = [f"Solo, {counted(seats[0].n, 'deal')}. Brackets hold 95% intervals."]
    for title, columns in _TABLES.items():
        rows = (
            (label, *(_FORMATS.get(name, format_percent)(groups[group][name]) for name in columns))
            for group, label in _LABELS.items()
        )
        paragraphs.append(title + "\n" + format_table(["", *columns.values()], rows))
    gains = ((game.title(), groups[game, ALL, ALL]["gain_over_passing"]) for game in BID_GAMES)
    paragraphs.append(
        f"What a bid gains over passing, from replaying every {REPLAYED_ONE_IN}th deal without it\n"
        + format_table(
            ["", "Games", "Cents a game"],
            ((game, f"{gain.n:,}", format_estimate(gain)) for game, gain in gains),
        )
    )
    pays = (format_estimate(pay, digits=3) for pay in seats)
    by_seat = format_table(
        ["Seat", "Player", "Cents a deal"], zip(SEATS, players, pays, strict=True)
    )
    return "\n\n".join([*paragraphs, by_seat])
