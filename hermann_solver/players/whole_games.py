"""Whole games of a built-in player, in compiled code.

The player is shown the board and a view's layout, and never the true one. Each game is then
replayed on real cards, by the engine in compiled/replay.py.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from dealkit.jit.records import copy_record
from dealkit.jit.splitmix import GOLDEN, players_stream
from hermann_solver.compiled.board import BOARD, CARDS, LAYOUT, Board, Layout
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.compiled.lines import RefereeError
from hermann_solver.compiled.loops import have_same_columns, is_for_good
from hermann_solver.compiled.moves import PackedMove, play
from hermann_solver.compiled.replay import (
    ILLEGAL,
    MOST_LETTERS,
    REAL_POSITION,
    Text,
    follow,
    lay_out_real_cards,
)
from hermann_solver.players.limits import LONGEST_GAME
from hermann_solver.players.view import count_unseen
from hermann_solver.proof.prover import LONGEST_LINE

# It gets the board, a view's layout, its own memory and a random state. It writes its next moves,
# of which only the last can turn a card, and returns how many there are: none to resign.
WriteMoves = Callable[[Board, Layout, Any, np.uint64, Integers], int]

NO_NUMBER = 0  # in place of a deal's, when the table has a position already
TOO_LONG = -1  # in place of a game's length

STATE = np.dtype(
    [
        ("board", BOARD),
        ("layout", LAYOUT),
        ("seen", LAYOUT),
        ("real", REAL_POSITION),
        ("random_state", np.uint64),
        ("longest_game", np.int64),
        ("reversible", np.int64),  # moves since the last one that cannot be undone
        ("letters", np.int64),  # of the last game's text
    ],
    align=True,
)
# What `referee` finds out about a game. Each field is a column of `hermann simulate`.
OUTCOME = np.dtype([(name, np.int64) for name in ("won", "piled", "length")])


class CardTable(NamedTuple):
    state: Record
    line: Integers
    text: Text
    next_moves: Integers
    trail: Records  # the boards that can still come again


def new_card_table() -> CardTable:
    return CardTable(
        state=new_record(STATE),
        line=np.empty(LONGEST_GAME, np.int16),
        text=np.empty(LONGEST_GAME * MOST_LETTERS, np.uint8),
        next_moves=np.empty(LONGEST_LINE, np.int16),
        trail=np.empty(LONGEST_GAME + 1, BOARD),
    )


# It gets the table, the player's memory, the first deal, the seed, a stop's flag and an outcome to
# fill for each game. It returns how many games it has played.
PlayGames = Callable[[CardTable, Any, int, int, Integers, Records], int]


def games_of(write_moves: WriteMoves) -> PlayGames:
    """A kernel of this player's own, so that playing it compiles no other."""

    def play_games(
        table: CardTable, memory: Any, first: int, seed: int, stop: Integers, outcomes: Records
    ) -> int:
        state = table.state
        for at, outcome in enumerate(outcomes):
            if first != NO_NUMBER:
                _lay_out(table, first + at, seed)
            length, goes_on, random_state = 0, _begin(table), state["random_state"]
            while goes_on and not stop[0]:
                random_state += GOLDEN
                count = write_moves(
                    state["board"], state["seen"], memory, random_state, table.next_moves
                )
                length, goes_on = _make_moves(table, count, length)
            if goes_on:
                return at
            referee(table, length, outcome)
        return len(outcomes)

    # The cache knows a kernel by its module and its name.
    play_games.__module__ = write_moves.__module__
    play_games.__qualname__ = f"games_of_{write_moves.__name__}"
    return kernel(play_games)


@inline
def _lay_out(table: CardTable, deal: int, seed: int) -> None:
    state = table.state
    lay_out_deal(state["board"], state["layout"], deal, table.line)
    lay_out_real_cards(state["real"], deal)
    state["random_state"] = players_stream(deal, seed)


@inline
def _begin(table: CardTable) -> bool:
    """Return whether there is a game to play."""
    _forget_the_trail(table)
    return bool(table.state["board"]["piled"] < CARDS)


@kernel
def _make_moves(table: CardTable, count: int, length: int) -> tuple[int, bool]:
    """Return the new length of the line, and whether the game goes on."""
    for move in table.next_moves[:count]:
        if length == table.state["longest_game"]:
            return TOO_LONG, False
        table.line[length] = move
        length += 1
        if _ends_the_game(table, move):
            return length, False
    return length, count > 0


@inline
def _ends_the_game(table: CardTable, move: PackedMove) -> bool:
    """Make the move, and tell whether it wins or repeats a position."""
    state, board = table.state, table.state["board"]
    play(board, state["layout"], move)
    if is_for_good(move, table.trail[state["reversible"]], board):
        _forget_the_trail(table)
        return bool(board["piled"] == CARDS)
    state["reversible"] += 1
    copy_record(table.trail[state["reversible"]], board)
    for earlier in table.trail[: state["reversible"]]:  # noqa: SIM110 - numba has no generators
        if have_same_columns(earlier, board):
            return True
    return False


@inline
def _forget_the_trail(table: CardTable) -> None:
    state = table.state
    state["reversible"] = 0
    copy_record(table.trail[0], state["board"])
    count_unseen(state["board"], state["layout"], state["seen"])


@kernel
def referee(table: CardTable, length: int, outcome: Record) -> None:
    """Replay the table's line on its real cards, write it down, and fill in the outcome."""
    real, line = table.state["real"], table.line[: max(length, 0)]
    table.state["letters"] = follow(real, line, table.text)
    if table.state["letters"] == ILLEGAL:
        raise RefereeError("a player made an illegal move")
    outcome["won"] = real["piled"] == CARDS
    outcome["piled"] = real["piled"]
    outcome["length"] = length
