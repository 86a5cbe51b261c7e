"""The answers of Solo's batches, with the tables that matter most."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

from dealkit.batch.glance import Bar, Glance, Grid
from dealkit.cards import SUIT_NAMES
from dealkit.prose import listed, wrapped
from dealkit.stats.brief import as_column, in_words, with_margins
from dealkit.stats.intervals import Estimate, exact
from dealkit.stats.significance import p_of_no_difference
from dealkit.stats.verdicts import Pair, verdict
from solo_sim.compiled.outcomes import PAY_COLUMNS
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Rules
from solo_sim.plain.premise import Premise
from solo_sim.plain.settlement import GAMES
from solo_sim.summaries.compare import PAY, Comparison
from solo_sim.summaries.details import game_paragraphs
from solo_sim.summaries.figures import ALL, PLURALS
from solo_sim.summaries.simulate import Simulation

_NUMBERS = {1: "", 2: "two ", 3: "three ", 4: "four "}


def of_simulation(summary: Simulation, premise: Premise, rules: Rules, is_picked: bool) -> Glance:
    if summary.single_row:
        return _of_one_game(summary)

    def shown(figure: Estimate) -> Estimate:
        """Of picked deals, a figure is no estimate but all that there is to know."""
        return _certain(figure) if is_picked else figure

    games = {game: summary.groups[game, ALL, ALL] for game in GAMES}
    counts = Counter({game: int(figures["count"].middle) for game, figures in games.items()})
    played = [game for game, count in counts.most_common() if count]
    shares = [shown(games[game]["frequency"].scaled(100)) for game in played]
    if _fixes_the_game(premise, rules):
        shares = list(map(_certain, shares))
    seats = list(map(shown, summary.seats))

    share, interval = in_words(shares[0], "%")
    deals = "these deals" if premise.settings or is_picked else "deals"
    of_games = f"{_table(summary.players)}, {share} of {deals} are {PLURALS[played[0]]}{interval}."
    seat = _seat_of_interest(summary.players, premise)
    of_pay = _pay(_seat_name(seat, summary.players), seats[seat - 1])
    by_game = zip(
        [game.title() for game in played],
        as_column(shares),
        [Bar(share.middle) for share in shares],
        as_column([shown(games[game]["win_rate"].scaled(100)) for game in played]),
        as_column([shown(games[game]["declarer_pay"]) for game in played]),
        strict=True,
    )
    return Glance(
        [of_pay, of_games] if premise.settings else [of_games, of_pay],
        [
            Grid(["Game", "% of deals", "", "% won", "Declarer's cents"], list(by_game)),
            _seats(with_margins(seats, "+"), "Cents a deal"),
        ],
    )


def of_comparison(summary: Comparison, is_picked: bool) -> Glance:
    names = [name for name, _ in summary.entries]
    pays = [_certain(pay) if is_picked else pay for _, pay in summary.entries]
    if is_picked or summary.deals == 1:
        takings = [
            f"{name} takes {in_words(pay)[0]}" for name, pay in zip(names, pays, strict=True)
        ]
        answer = f"Here {listed(takings)} cents a deal."
    else:
        # The field takes nothing from itself, so a single entry's pay is its lead over the field.
        alone = Pair(names[0], summary.field, pays[0], p_of_no_difference(pays[0]), PAY)
        answer = verdict(summary.pairs or [alone])
    rows = zip(names, as_column(pays, "+"), [Bar(pay.middle) for pay in pays], strict=True)
    table = Grid(["Player", "Cents a deal", ""], list(rows))
    field = wrapped(f"Each sat in every seat of the same deals, against three of {summary.field}.")
    return Glance([answer], [table, field])


def _of_one_game(summary: Simulation) -> Glance:
    row = summary.single_row
    pays = [f"{row[column]:+}" for column in PAY_COLUMNS]
    return Glance([_outcome(row)], [_seats(pays, "Cents"), *game_paragraphs(summary)])


def _outcome(row: Mapping[str, Any]) -> str:
    if row["partner"]:
        side = f"Seats {row['declarer']} and {row['partner']} {'win' if row['won'] else 'lose'}"
    else:
        side = f"Seat {row['declarer']} {'wins' if row['won'] else 'loses'}"
    return f"{side} a {row['game'].title()} in {SUIT_NAMES[row['trumps']]}."


def _seats(cells: Sequence[str], heading: str) -> Grid:
    return Grid(["Seat", *map(str, SEATS)], [[heading, *cells]])


def _table(players: Sequence[str]) -> str:
    counts = Counter(players)
    groups = [f"{_NUMBERS[count]}{name}" for name, count in counts.items()]
    return f"Among {listed(groups)} players" if len(counts) == 1 else f"Among {listed(groups)}"


def _seat_of_interest(players: Sequence[str], premise: Premise) -> int:
    """The one whose cards are given, or else the one whose player is the odd one out."""
    if premise.held:
        return premise.held[0][0]
    counts = Counter(players)
    return min(SEATS, key=lambda seat: counts[players[seat - 1]])


def _seat_name(seat: int, players: Sequence[str]) -> str:
    if len(set(players)) > 1:
        return f"In seat {seat}, {players[seat - 1]}"
    return "Seat 1, which bids and leads first," if seat == SEATS[0] else f"Seat {seat}"


def _pay(who: str, pay: Estimate) -> str:
    if pay.half_width < inf and (pay.low or 0) <= 0 <= (pay.high or 0):
        cents, interval = in_words(pay, " cents")
        return f"{who} may gain or lose: {cents} a deal{interval}."
    cents, interval = in_words(pay if pay.middle >= 0 else pay.scaled(-1), " cents")
    return f"{who} {'gains' if pay.middle >= 0 else 'loses'} {cents} a deal{interval}."


def _fixes_the_game(premise: Premise, rules: Rules) -> bool:
    bids = premise.history[: len(SEATS)]
    return len(bids) == len(SEATS) or (not rules.may_overcall and bool(set(bids) - {"pass"}))


def _certain(figure: Estimate) -> Estimate:
    return exact(figure.middle, figure.n)
