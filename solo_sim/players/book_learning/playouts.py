"""Trying out every move that a bidder still considers, on the same deal."""

from collections.abc import Sequence
from typing import NamedTuple, NewType

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import highest_bit, lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from solo_sim.book.entries import NO_ENTRY, SLOTS, entry_of, moves_in_slot
from solo_sim.compiled.cards import CARDS, SUITS, has
from solo_sim.compiled.game import GAME, PackedGame, deal_cards, play, start
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import (
    BIDDING,
    GAMES,
    PLAYING,
    SEATS,
    PackedRules,
    Seat,
    legal_moves,
)
from solo_sim.players.policies import Policies, choose_by_policy, roll_out

# It has the cell in which the game ended, and no pay, so that it serves any tariff.
PLAYOUT = np.dtype([(name, np.int32) for name in ("entry", "slot", "seat", "cell")])
_MOST_PLAYOUTS_A_DEAL = SEATS * SLOTS * (1 + SUITS)
_CONTRACTS = GAMES * SEATS * SUITS * (CARDS + 1)
_UNUSED_RANDOM_STATE = np.uint64(0)
_DEALT, _AT_BID, _AT_CONTRACT, _ROLLED_OUT = range(4)
_Progress = NewType("_Progress", Record)
_PROGRESS = np.dtype(
    [
        ("deal", np.int64),
        ("playouts", np.int64),
        # Many auctions end in the same contract, which is played only once in a deal.
        ("played_in", np.int64, _CONTRACTS),
        ("cells", np.int64, _CONTRACTS),
    ]
)


class Setup(NamedTuple):
    """A bidder against a field. All four play their cards as the field does."""

    field: Policies
    rules: PackedRules
    book: Integers  # the bidder's
    open_slots: Integers  # for each entry, a bit for each slot that is still to be tried


class _Workspace(NamedTuple):
    games: Records
    progress: _Progress
    playouts: Records


def try_deals(setup: Setup, deals: Sequence[int]) -> Records:
    """The playouts of a bidder who sits in each seat of these consecutive deals."""
    playouts = np.empty(_MOST_PLAYOUTS_A_DEAL * len(deals), PLAYOUT)
    workspace = _Workspace(
        np.zeros(_ROLLED_OUT + 1, GAME), _Progress(new_record(_PROGRESS)), playouts
    )
    _try_deals(setup, workspace, deals[0], len(deals))
    return playouts[: workspace.progress["playouts"]].copy()


@kernel
def _try_deals(setup: Setup, workspace: _Workspace, first: int, count: int) -> None:
    games = workspace.games
    for deal in range(first, first + count):
        workspace.progress["deal"] = deal
        deal_cards(games[_DEALT], deal)
        start(games[_DEALT], setup.rules)
        for seat in range(SEATS):
            copy_record(games[_AT_BID], games[_DEALT])
            _run_auction_until(setup.field, games[_AT_BID], seat)
            if games[_AT_BID]["public"]["phase"] == BIDDING:
                _try_bids(setup, workspace, seat)
            else:
                copy_record(games[_AT_CONTRACT], games[_AT_BID])
                _try_contracts(setup, workspace, seat)


@inline
def _try_bids(setup: Setup, workspace: _Workspace, seat: Seat) -> None:
    games = workspace.games
    public, hand = games[_AT_BID]["public"], games[_AT_BID]["hands"][seat]
    entry, is_mirrored = entry_of(public, hand)
    for slot in range(SLOTS):
        bid = legal_moves(public, hand) & moves_in_slot(slot, is_mirrored)
        if bid and has(setup.open_slots[entry], slot):
            copy_record(games[_AT_CONTRACT], games[_AT_BID])
            play(games[_AT_CONTRACT], lowest_bit(bid))
            _run_auction_until(setup.field, games[_AT_CONTRACT], seat)
            cell = _try_contracts(setup, workspace, seat)
            if legal_moves(public, hand) != bid:
                _record_playout(workspace, entry, slot, seat, cell)


@kernel
def _try_contracts(setup: Setup, workspace: _Workspace, seat: Seat) -> int:
    """Try the seat's calls or trumps, if it has that choice. Return the cell of its book's."""
    games = workspace.games
    public, hand = games[_AT_CONTRACT]["public"], games[_AT_CONTRACT]["hands"][seat]
    entry, is_mirrored = entry_of(public, hand) if public["phase"] < PLAYING else (NO_ENTRY, False)
    if entry == NO_ENTRY:
        return _final_cell(setup, workspace, games[_AT_CONTRACT])
    by_the_book = 0
    for slot in range(SUITS):
        if has(setup.open_slots[entry], slot):
            copy_record(games[_ROLLED_OUT], games[_AT_CONTRACT])
            move = legal_moves(public, hand) & moves_in_slot(slot, is_mirrored)
            play(games[_ROLLED_OUT], lowest_bit(move))
            cell = _final_cell(setup, workspace, games[_ROLLED_OUT])
            _record_playout(workspace, entry, slot, seat, cell)
            by_the_book = cell if slot == setup.book[entry] else by_the_book
    return by_the_book


@kernel
def _run_auction_until(field: Policies, game: PackedGame, seat: Seat) -> None:
    """Let the field bid, call and name trumps, until this seat's turn or the first lead."""
    public = game["public"]
    while public["phase"] < PLAYING and public["to_move"] != seat:
        play(
            game,
            choose_by_policy(field, public, game["hands"][public["to_move"]], _UNUSED_RANDOM_STATE),
        )


@inline
def _final_cell(setup: Setup, workspace: _Workspace, game: PackedGame) -> int:
    """How the game ends when the field finishes it."""
    _run_auction_until(setup.field, game, SEATS)
    public, progress = game["public"], workspace.progress
    contract = (public["game"] * SEATS + public["declarer"]) * SUITS + public["trumps"]
    contract = contract * (CARDS + 1) + highest_bit(public["called"]) + 1
    if progress["played_in"][contract] != progress["deal"]:
        roll_out(setup.field, game, _UNUSED_RANDOM_STATE)
        progress["played_in"][contract] = progress["deal"]
        progress["cells"][contract] = cell_of(game)
    return int(progress["cells"][contract])


@inline
def _record_playout(workspace: _Workspace, entry: int, slot: int, seat: Seat, cell: int) -> None:
    playout = workspace.playouts[workspace.progress["playouts"]]
    playout["entry"], playout["slot"] = entry, slot
    playout["seat"], playout["cell"] = seat, cell
    workspace.progress["playouts"] += 1
