import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

from dealkit.batch.frames import frame_of_rows
from dealkit.stats.intervals import Estimate
from dealkit.system.threads import Stop
from solo_sim.book.file import encode_book
from solo_sim.chart import fitting
from solo_sim.chart.counting import Needs, Points, bids, count, first_line
from solo_sim.chart.fitting import Chart
from solo_sim.chart.listing import list_bids
from solo_sim.compiled.notation import dealt_cards, move_names
from solo_sim.jobs.simulate import SimulateJob
from solo_sim.pages.chart import chart_page
from solo_sim.plain.cards import TRUMP, deal_hands, matadors, suit_of
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.refereed import RefereedGame
from solo_sim.players.seating import Seating
from tests.solo.games import SUIT_RULES, lines_of, seated
from tests.support import refusal, run


@cache
def book_and_listing(bidding):
    book = seated("book", bidding).players[0].book
    return book, list_bids(book)


def auctions(bidding, deals):
    """Each turn to bid among four of `book`: the game, the bid that stands, and the book's."""
    for deal in deals:
        refereed = RefereedGame(deal_hands(deal), seated("book", bidding), deal, Stop())
        while (game := refereed.plain).phase == "bid" and game.bid != "solo:H":
            bid = refereed.players_move()
            yield game, (game.bid or "pass").partition(":")[0], bid
            refereed.play(bid)


def printed_tables(page):
    """By the bid that stands: each line's number, and its cells."""
    return {
        standing: {
            int(line): re.findall(r"<td>([^<]*)</td>", cells)
            for line, cells in re.findall(r'(?s)data-line="(\d)"><td>.*?</td>(.*?)</tr>', body)
        }
        for standing, body in re.findall(r'(?s)data-standing="(\w+)">(.*?)</tbody>', page)
    }


def as_a_reader_would_bid(game, lines, points):
    hand, legal = game.hands[game.to_move], game.legal_moves()
    aces = {suit: sum(c.rank == "A" and c.suit != suit for c in hand) for suit in "HCSD"}
    counts = {
        suit: points.trump * sum(suit_of(card, suit) == TRUMP for card in hand)
        + points.matador * sum(card in hand for card in matadors(suit))
        + points.ace * aces[suit]
        for suit in aces
    }
    best = max((suit for suit in counts if f"solo:{suit}" in legal), key=counts.get)
    has_queens = {"QC", "QS"} <= set(map(str, hand))
    cheapest = "question" if "question" in legal else f"solo:{max('CSD', key=counts.get)}"
    meanings = {
        1: (has_queens, counts[best], f"solo:{best}"),
        2: (has_queens, 0, "knock"),
        3: (not has_queens, counts[best], f"solo:{best}"),
        4: (True, counts["H"], "question"),
        5: (True, aces["H"], "pass"),
        6: (True, 0, cheapest),
    }
    for line, cells in lines.items():
        (applies, held, bid), cell = meanings[line], cells[game.to_move - 1]
        if applies and (cell == "always" or (cell.isdigit() and held >= int(cell))):
            return bid
    return None


def test_the_printed_chart_bids_as_the_one_that_is_measured():
    book, listing = book_and_listing("overcall")
    needs = {situation: Needs(5, situation.seat - 1, 7, 10) for situation in listing}
    chart = Chart(Points(1, 2, 1), needs, SUIT_RULES, 0)
    tables = printed_tables(chart_page(chart, book, listing, Estimate(1, 0, 2, 10)))
    seen = set()
    for game, standing, _ in auctions("overcall", range(1, 150)):
        rows = listing[game.to_move, standing]
        hand = count(rows[rows["hand"] == dealt_cards(game.hands[game.to_move])], chart.points)
        [line] = lines = first_line(hand, needs[game.to_move, standing])
        measured = move_names(0)[bids(hand, lines)[0]]
        assert as_a_reader_would_bid(game, tables[standing], chart.points) == measured
        seen |= {standing, line}
    assert seen == {"pass", "question", "knock", "solo", *range(1, 7)}


def as_a_reader_would_choose(game, page):
    """The suit of a call or of trumps."""
    hand = game.hands[game.to_move]
    plain = {s: [c for c in hand if c.suit == s and str(c) not in ("QC", "QS")] for s in "CDHS"}
    if game.phase == "call":
        row = re.search(rf'"{game.game}">.*?</td>(.*?)</tr>', page)[1]
        *choices, ties = re.findall("<td>(.*?)</td>", row)
        lengths = [int(choice.split()[0]) for choice in choices]
        merit = {s: -lengths.index(min(len(cards), 3)) for s, cards in plain.items()}
    else:
        more, ties = re.search(r"(?s)hearts count <b>(\d) more.*?In a tie: (.*?)\.", page).groups()
        merit = {
            s: sum(
                (suit_of(c, s) == TRUMP) + 2 * (c in matadors(s)) + (c.rank == "A" and c.suit != s)
                for c in hand
            )
            + int(more) * (s == "H")
            for s in plain
        }
    names = {"C": "black", "S": "black", "D": "diamonds", "H": "hearts"}
    cards = {s: sorted(("7TJQKA".index(c.rank) for c in plain[s]), reverse=True) for s in plain}
    suits = [move[-1] for move in game.legal_moves()]
    return max(suits, key=lambda s: (merit[s], -ties.index(names[s]), cards[s], s == "C"))


def test_the_printed_calls_and_trumps_are_those_that_are_measured():
    (book, listing), table, seen = book_and_listing("first"), seated("book"), set()
    chart = Chart(Points(1, 2, 1), dict.fromkeys(listing, Needs(9, 0, 12, 12)), SUIT_RULES, 0)
    page = chart_page(chart, book, listing, Estimate(1, 0, 2, 10))
    followers = Seating(
        [fitting.follower_of(chart, table.players[0], listing)] * 4, table.conditions
    )
    for deal in range(1, 400):
        refereed = RefereedGame(deal_hands(deal), followers, deal, Stop())
        while (game := refereed.plain).phase in ("bid", "call", "trumps"):
            move = refereed.players_move()
            if game.phase != "bid" and not (game.called and game.called.rank == "K"):
                assert move[-1] == as_a_reader_would_choose(game, page)
                seen.add((game.phase, game.game))
            refereed.play(move)
    assert len(seen) == 5
    bold = chart._replace(needs=dict.fromkeys(listing, Needs(5, 0, 12, 12)))
    assert "Question, and call A♦" in chart_page(bold, book, listing, Estimate(1, 0, 2, 10))


def test_the_charts_tou_is_sure_if_it_allows_no_risk():
    table = seated("book")

    def tou_games(risk):
        players = [table.players[0]._replace(tou_risk=risk)] * 4
        job = SimulateJob(players=players, conditions=table.conditions, with_rows=True)
        rows = frame_of_rows(job.play(np.arange(1, 5001), Stop())[1])
        return [row for row in rows.itertuples() if row.ending == "tou"]

    sure, risky = tou_games(0), tou_games(2)
    made = [
        np.mean([row.won == (row.ending_by == "declarers") for row in rows])
        for rows in (sure, risky)
    ]
    assert made[0] > 0.97 > made[1]


def test_the_listing_has_the_bids_that_the_book_makes_at_the_table():
    _, listing = book_and_listing("overcall")
    for game, standing, bid in auctions("overcall", range(1, 100)):
        rows = listing[game.to_move, standing]
        at = np.searchsorted(rows["hand"], dealt_cards(game.hands[game.to_move]))
        assert move_names(0)[rows["bid"][at]] == bid


def test_the_csv_has_every_hand_and_seat(tmp_path):
    run("solo", "chart", "--out", tmp_path / "bids.csv")
    table = pd.read_csv(tmp_path / "bids.csv", index_col="hand", usecols=range(5))
    assert len(set(table.index)) == len(table) == 134_596
    for game, _, bid in auctions("first", range(1, 30)):
        hand = sorted(game.hands[game.to_move], key=lambda c: (c.suit, "AKQJT7".index(c.rank)))
        assert table.loc[" ".join(map(str, hand)), f"bid_{game.to_move}"] == bid


def test_the_chart_can_be_of_masters_bids(tmp_path):
    run("solo", "chart", "--out", tmp_path / "bids.csv", "--player", "master")
    table = pd.read_csv(tmp_path / "bids.csv", index_col="hand", usecols=range(2))
    for deal, moves in lines_of(range(1, 200), seated("master")):
        hand = sorted(deal_hands(deal)[1], key=lambda c: (c.suit, "AKQJT7".index(c.rank)))
        assert table.loc[" ".join(map(str, hand)), "bid_1"] == moves[0]


def test_the_chart_follows_the_tariff_and_says_what_it_costs(tmp_path, monkeypatch):
    """The shipped book stands in for the club's. At this price a weak Question is ruinous."""
    monkeypatch.setattr(fitting, "_POINTS_TRIED", [Points(1, 2, 1)])
    book = book_and_listing("first")[0]._replace(tariff={**DEFAULT_TARIFF, "question": 90})
    (tmp_path / "club.book").write_bytes(encode_book(book))
    (tmp_path / "club.toml").write_text("question = 90")
    chart = ["solo", "chart", "--out", tmp_path / "chart.html", "--book", tmp_path / "club.book"]
    assert "question=90, not question=4" in refusal(*chart)
    said = run(*chart, "--tariff", tmp_path / "club.toml", "--deals", 20_000).stdout
    page = (tmp_path / "chart.html").read_text(encoding="utf-8")
    assert printed_tables(page)["pass"][5][0] == "always"
    assert "Question 90" in page
    assert said.partition(". ")[2].strip() in page
    assert float(re.search(r"to (\S+), from 20,000 deals", said)[1]) < 0  # it beats such a book


@pytest.mark.parametrize(("name", "cause"), [("a.pdf", ".html or .csv"), ("no/a.html", "cannot")])
def test_a_bad_file_is_refused_before_the_work(tmp_path, name, cause):
    assert cause in refusal("solo", "chart", "--out", tmp_path / name)
