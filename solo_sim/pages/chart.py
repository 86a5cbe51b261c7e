"""A bidding chart as a page that prints on one sheet."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dealkit.cards import card_with_symbol
from dealkit.pages.rendering import render
from dealkit.stats.formatting import counted, format_interval
from dealkit.stats.intervals import Estimate
from solo_sim.book.file import Book
from solo_sim.chart.counting import PREFERENCE, Chart, Line, bids, count, first_line, holdings
from solo_sim.chart.listing import Listing, Situation
from solo_sim.compiled.notation import dealt_cards, move_names
from solo_sim.plain.cards import SEATS, parse_hand
from solo_sim.plain.words import move_with_symbol

WORKED_HAND = parse_hand("QS TS AH 7H JD AC")
NEVER = "\N{EN DASH}"


class Row(NamedTuple):
    line: Line
    cells: list[str]  # by seat


def chart_page(chart: Chart, book: Book, listing: Listing, cost: Estimate) -> str:
    standing_bids = dict.fromkeys(situation.standing for situation in listing)
    return render(
        Path(__file__).with_suffix(".html"),
        title="Solo: what to bid",
        Line=Line,
        points=chart.points,
        tables={standing: list(_rows(chart, listing, standing)) for standing in standing_bids},
        hand=list(map(card_with_symbol, WORKED_HAND)),
        counts=list(_worked_counts(chart)),
        worked_bids=[_worked_bid(chart, listing, seat) for seat in SEATS],
        cost=describe_cost(cost),
        learned_from=counted(book.deals, "deal"),
        tariff=book.tariff,
        may_overcall=book.rules.may_overcall,
    )


def describe_cost(cost: Estimate) -> str:
    return (
        f"Following the chart costs {cost.value:,.2f} cents a deal against the book"
        f" (95% interval: {format_interval(cost)}, from {counted(cost.n, 'deal')})."
    )


def _rows(chart: Chart, listing: Listing, standing: str) -> Iterator[Row]:
    """The lines that some hand takes."""
    columns = [_column(chart, listing, Situation(seat, standing)) for seat in SEATS]
    for line in Line:
        if any(line in column for column in columns):
            yield Row(line, [column.get(line, NEVER) for column in columns])


def _column(chart: Chart, listing: Listing, situation: Situation) -> dict[Line, str]:
    if situation not in listing:
        return {}
    needs = chart.needs[situation]
    least = {
        Line.SOLO_WITH_BLACK_QUEENS: needs.solo_with_black_queens,
        Line.SOLO: needs.solo,
        Line.QUESTION: needs.question,
        Line.PASS: needs.aces_to_pass,
    }
    taken = map(Line, np.unique(first_line(count(listing[situation], chart.points), needs)))
    column = {line: str(least.get(line) or "always") for line in taken}
    return column | {max(column): "always"}  # the last line takes every hand that is left


def _worked_counts(chart: Chart) -> Iterator[tuple[str, list[int], int]]:
    """For each suit as trumps: the trumps, matadors and plain Aces, and the count."""
    [by_suit] = holdings(np.array([dealt_cards(WORKED_HAND)]))
    for suit, held in zip(PREFERENCE, by_suit, strict=True):
        yield move_with_symbol(suit), held.tolist(), int(held @ np.array(chart.points))


def _worked_bid(chart: Chart, listing: Listing, seat: int) -> tuple[int, str, str]:
    """The line that fits, its bid, and the book's."""
    rows, needs = listing[Situation(seat)], chart.needs[Situation(seat)]
    row = rows[rows["hand"] == dealt_cards(WORKED_HAND)]
    hand = count(row, chart.points)
    line = first_line(hand, needs)
    by_chart, by_book = (
        move_with_symbol(move_names(0)[bid]).capitalize()
        for [bid] in (bids(hand, line), row["bid"])
    )
    return int(line[0]), by_chart, by_book
