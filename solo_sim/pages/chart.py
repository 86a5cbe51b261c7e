"""A bidding chart as a page that prints on one sheet."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dealkit.cards import SUITS, Card, card_with_symbol
from dealkit.pages.rendering import render
from dealkit.prose import counted
from dealkit.stats.formatting import format_interval
from dealkit.stats.intervals import Estimate
from solo_sim.book.file import Book
from solo_sim.chart.counting import PREFERENCE, Line, bids, count, first_line, holdings
from solo_sim.chart.fitting import Chart
from solo_sim.chart.listing import Listing, Situation
from solo_sim.chart.suits import BLACK, HEARTS, LONGEST, TRUMPS, CallRule, chosen_suits, measures
from solo_sim.compiled.notation import dealt_cards, move_names, move_number
from solo_sim.plain.cards import SEATS, parse_hand
from solo_sim.plain.language import ENGLISH, Language
from solo_sim.plain.words import move_with_symbol

WORKED_HAND = parse_hand("QS TS AH 7H JD AC")
NEVER = "\N{EN DASH}"


class ChartRow(NamedTuple):
    line: Line
    cells: list[str]  # by seat


def chart_page(
    chart: Chart, book: Book, listing: Listing, cost: Estimate, say: Language = ENGLISH
) -> str:
    standing_bids = dict.fromkeys(situation.standing for situation in listing)
    return render(
        Path(__file__).with_suffix(".html"),
        title=say("Solo: what to bid", "Solo: Was sage ich an?"),
        say=say,
        lang=say.code,
        Line=Line,
        points=chart.points,
        tables={standing: list(_rows(chart, listing, standing)) for standing in standing_bids},
        hand=[say.card(card_with_symbol(card)) for card in WORKED_HAND],
        calls={
            game: _call_in_words(rule, game, say)
            for game, rule in chart.suit_rules.items()
            if isinstance(rule, CallRule)
        },
        trumps=chart.suit_rules[TRUMPS],
        trumps_ties=_ties_in_words(chart.suit_rules[TRUMPS].ties, say),
        tou_risk=chart.tou_risk,
        counts=list(_worked_counts(chart)),
        worked_bids=[_worked_bid(chart, listing, seat, say) for seat in SEATS],
        cost=describe_cost(cost, say),
        tariff=book.tariff,
        may_overcall=book.rules.may_overcall,
    )


def describe_cost(cost: Estimate, say: Language = ENGLISH) -> str:
    value = say.number(f"{cost.value:,.2f}")
    interval = say.number(format_interval(cost))
    deals = say.number(f"{cost.n:,}")
    return say(
        f"Following the chart costs {value} cents a deal against the book"
        f" (95% interval: {interval}, from {deals} deals).",
        f"Wer sich an diese Tafel hält, verliert gegen den Computer im Schnitt {value} Cent pro"
        f" Spiel (95-%-Konfidenzintervall: {interval.replace('to', 'bis')}; {deals} Spiele).",
    )


def _call_in_words(rule: CallRule, game: str, say: Language) -> tuple[list[str], str]:
    """The lengths in their order, and the suits in theirs."""
    ties = [suits for suits in rule.ties if (game, suits) != ("question", HEARTS)]
    return [_length_in_words(length, say) for length in rule.lengths], _ties_in_words(ties, say)


def _length_in_words(length: int, say: Language) -> str:
    if length == LONGEST:
        return say(f"{length} or more", f"{length} oder mehr")
    return say(counted(length, "card"), "1 Karte" if length == 1 else f"{length} Karten")


def _ties_in_words(ties: Sequence[str], say: Language) -> str:
    names = (say("black", "Kreuz/Pik") if suits == BLACK else say.suit(suits) for suits in ties)
    return say(", then ", " vor ").join(names)


def _rows(chart: Chart, listing: Listing, standing: str) -> Iterator[ChartRow]:
    """The lines that some hand takes."""
    columns = [_column(chart, listing, Situation(seat, standing)) for seat in SEATS]
    for line in Line:
        if any(line in column for column in columns):
            yield ChartRow(line, [column.get(line, NEVER) for column in columns])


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


def _worked_bid(chart: Chart, listing: Listing, seat: int, say: Language) -> tuple[int, str]:
    """The line that fits, and its bid."""
    rows = listing[Situation(seat)]
    needs = chart.needs[Situation(seat)]
    row = rows[rows["hand"] == dealt_cards(WORKED_HAND)]
    hand = count(row, chart.points)
    line = first_line(hand, needs)
    kind, _, suit = move_names(0)[bids(hand, line)[0]].partition(":")
    bid = say("Pass", "Passen") if kind == "pass" else say.game(kind.replace("knock", "large"))
    if kind == "question":
        aces = (f"call:A{suit}" for suit in "CDS" if Card("A", suit) not in WORKED_HAND)
        row["legal"] = sum(1 << move_number(call, 0) for call in aces)
        [called] = chosen_suits(chart.suit_rules[kind], measures(kind, row, chart.points))
        bid += f"{say(', and call ', ', rufe ')}{card_with_symbol(Card('A', SUITS[called]))}"
    if suit:
        bid = say.solo(suit)
    return int(line[0]), bid
