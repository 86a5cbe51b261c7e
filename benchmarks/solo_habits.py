"""How `master` plays its cards beside `book`, at the decisions of four of `master`.

A gain is what the seat gets more by master's move than by book's, if all then go on as master.
"""

from typing import NamedTuple

import click
import numpy as np
import pandas as pd

from dealkit.cli.options import Count
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.records import copy_record
from dealkit.stats.formatting import format_estimate, format_percent, format_table
from dealkit.stats.intervals import mean, rate
from dealkit.stats.moments import moments
from solo_sim.compiled.cards import CARDS, beaters, has
from solo_sim.compiled.game import GAME, PackedGame, deal_cards, play, start
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import (
    CHOOSING,
    GO_TOU,
    OVER,
    PLAYING,
    SEATS,
    TRICKS,
    PackedMove,
    PackedRules,
    legal_moves,
    pack_rules,
)
from solo_sim.players.inference import is_declaring, known_friends
from solo_sim.players.master.choice import is_sure_tou
from solo_sim.players.names import parse_player
from solo_sim.players.policies import Policies, choose_by_policy, pack_policies, roll_out
from solo_sim.players.seating import GameConditions
from solo_sim.solving.search import Search, new_search
from solo_sim.training.self_play import NO_CARD, dominant_card

KINDS = ("leads plain", "leads a trump", "ducks", "overtakes", "discards", "ruffs", "stops", "Tou")
ROLES = ("declarer", "partner", "defender")
_UNUSED = np.uint64(0)
_IN_PLAY, _TRIED = range(2)
_CIRCUMSTANCES = ("deal", "role", "gain", "is_sure_tou", "tops_a_friend", "dominant")
DECISION = np.dtype(
    [(name, np.int64) for name in (*_CIRCUMSTANCES, "move", "kind", "book", "books_kind")]
)


class Bench(NamedTuple):
    master: Policies
    book: Policies
    rules: PackedRules
    payments: Integers
    search: Search
    games: Records


def list_decisions(deals: range) -> pd.DataFrame:
    """A row for each choice of a card or a Tou."""
    conditions = GameConditions()
    master, book = (
        pack_policies([parse_player(name, conditions.rules, conditions.tariff)] * SEATS)
        for name in ("master", "book")
    )
    rows = np.zeros(len(deals) * SEATS * TRICKS, DECISION)
    games = np.zeros(2, GAME)
    bench = Bench(
        master, book, pack_rules(conditions.rules), conditions.payments, new_search(), games
    )
    count = _list_decisions(bench, deals.start, deals.stop, rows)
    return pd.DataFrame(rows[:count])


@kernel
def _list_decisions(bench: Bench, first: int, end: int, rows: Records) -> int:
    game, count = bench.games[_IN_PLAY], 0
    public = game["public"]
    for deal in range(first, end):
        deal_cards(game, deal)
        start(game, bench.rules)
        while public["phase"] != OVER:
            hand = game["hands"][public["to_move"]]
            move, legal = (
                choose_by_policy(bench.master, public, hand, _UNUSED),
                legal_moves(public, hand),
            )
            if public["phase"] >= PLAYING and legal & (legal - 1):
                row, count = rows[count], count + 1
                row["deal"], row["move"] = deal, move
                _describe(bench, game, row)
                is_ending = public["phase"] == PLAYING and bit_count(hand) == 2
                row["dominant"] = (
                    dominant_card(bench.search, public, hand) if is_ending else NO_CARD
                )
            play(game, move)
    return count


@kernel
def _describe(bench: Bench, game: PackedGame, row: Record) -> None:
    public = game["public"]
    seat, move = public["to_move"], row["move"]
    hand = game["hands"][seat]
    row["book"] = choose_by_policy(bench.book, public, hand, _UNUSED)
    row["kind"], row["books_kind"] = _kind(game, move), _kind(game, row["book"])
    row["role"] = 0 if seat == public["declarer"] else 1 if is_declaring(public, hand) else 2
    if row["book"] != move:
        row["gain"] = _pay_after(bench, move) - _pay_after(bench, row["book"])
    if public["phase"] == CHOOSING:
        row["is_sure_tou"] = is_sure_tou(hand, public["unplayed"] & ~hand)
    elif public["yet_to_play"] == 1 << seat:
        winners = beaters(public["best_card"])
        is_a_friends = has(known_friends(public, hand), public["best_seat"])
        could_duck = (legal_moves(public, hand) & ~winners) != 0
        row["tops_a_friend"] = is_a_friends & could_duck & has(winners, move)


@inline
def _kind(game: PackedGame, move: PackedMove) -> int:
    """Its place in KINDS."""
    public = game["public"]
    if public["phase"] == CHOOSING:
        return 6 + (move == GO_TOU)
    if not public["led"]:
        return int(move >= CARDS)
    return (2 if has(public["led"], move) else 4) + has(beaters(public["best_card"]), move)


@kernel
def _pay_after(bench: Bench, move: PackedMove) -> int:
    game, tried = bench.games[_IN_PLAY], bench.games[_TRIED]
    copy_record(tried, game)
    play(tried, move)
    roll_out(bench.master, tried, _UNUSED)
    return int(bench.payments[cell_of(tried), game["public"]["to_move"]])


def differences(decisions: pd.DataFrame, deals: int) -> str:
    """The kinds of move in which master gains most over book."""
    rows = []
    differing = decisions[decisions["move"] != decisions["book"]]
    for (role, kind, books), some in differing.groupby(["role", "kind", "books_kind"]):
        total, squares, _ = moments(some.groupby("deal")["gain"].sum().to_numpy())
        gain = mean(total, squares, deals)
        share = rate(some["deal"].nunique(), deals)
        labels = ROLES[int(str(role))], KINDS[int(str(kind))], KINDS[int(str(books))]
        rows.append((total, *labels, format_percent(share), format_estimate(gain, digits=3)))
    heads = ["Seat", "master", "book", "% of deals", "Gain, cents a deal"]
    return format_table(heads, (row[1:] for row in sorted(rows, reverse=True)[:10]))


def checks(decisions: pd.DataFrame) -> str:
    sure, topping = decisions.query("is_sure_tou == 1"), decisions.query("tops_a_friend == 1")
    endings = decisions[decisions["dominant"] != NO_CARD]
    by_master, by_book = (endings[name] != endings["dominant"] for name in ("move", "book"))
    only_master = endings[by_master & ~by_book]
    gain, by_missing = (
        format_estimate(mean(*moments(some["gain"].to_numpy()))) for some in (topping, only_master)
    )
    return (
        f"Sure Tous: {len(sure):,}, of which master declined {(sure['move'] != GO_TOU).sum():,}.\n"
        f"Last to play, it took {len(topping):,} of a friend's tricks, for {gain} cents each.\n"
        f"Endings in which one card is best in every deal that fits: {len(endings):,}."
        f" master missed it in {by_master.sum():,}, and book in {by_book.sum():,}."
        f" Only master missed it in {len(only_master):,}, for {by_missing} cents each."
    )


@click.command(help=__doc__)
@click.option("--deals", type=Count(100, 10**6), default=100_000, show_default=True)
def main(deals: int) -> None:
    decisions = list_decisions(range(FIRST_REPORTED_DEAL, FIRST_REPORTED_DEAL + deals))
    click.echo(f"{differences(decisions, deals)}\n\n{checks(decisions)}")


if __name__ == "__main__":
    main()
