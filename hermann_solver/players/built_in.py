"""Asking any built-in player for its moves, or for whole games."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from dealkit.errors import InputError
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from dealkit.jit.splitmix import GOLDEN
from dealkit.system.threads import Stop, one_for_each_thread
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import Layout, pack, set_rules
from hermann_solver.compiled.lines import unpack_move
from hermann_solver.compiled.replay import copy_position
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.players.choosers import BUILT_IN, ChooserInputs
from hermann_solver.players.limits import LONGEST_GAME
from hermann_solver.players.names import Player
from hermann_solver.players.settings import TAKING_EFFORT
from hermann_solver.players.view import count_unseen, seen_in_any_deal
from hermann_solver.players.whole_games import (
    NO_NUMBER,
    OUTCOME,
    TOO_LONG,
    CardTable,
    new_card_table,
    referee,
)
from hermann_solver.proof.prover import LONGEST_LINE


class RefereedGames(NamedTuple):
    """Those that were finished before any stop."""

    outcomes: Records
    last_line: Integers
    last_moves: str  # as they are written


def built_in_moves(
    player: Player, effort: int, random_state: int, position: Position
) -> Iterator[Move]:
    """The player's moves, until it resigns. The caller makes each one in `position`."""
    board, layout = pack(position)
    _, seen = pack(position.as_seen())
    write_moves = BUILT_IN[player.kind].write_moves
    stop = Stop()
    memory = _memory_of(player, effort, seen, stop)
    may_take_long = player.kind in TAKING_EFFORT
    line = np.empty(LONGEST_LINE, np.int16)
    for decision in count(1):
        count_unseen(board, layout, seen)
        state = np.uint64((random_state + decision * int(GOLDEN)) % 2**64)
        choose = partial(write_moves, board, seen, memory, state, line)
        length = _until_ctrl_c(choose, stop) if may_take_long else choose()
        if not length:
            return
        for move in line[:length].tolist():
            packed.play(board, layout, move)
            yield unpack_move(position, move)


def _until_ctrl_c(choose: Callable[[], int], stop: Stop) -> int:
    """A thread that is in a kernel hears no signal, so this one only waits."""
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(choose).result()
        except KeyboardInterrupt:
            stop.set()
            raise


def play_deals(
    player: Player, effort: int, deals: range, rules: Rules, seed: int, stop: Stop
) -> RefereedGames:
    table = own_table()
    set_rules(table.state["layout"], rules)
    set_rules(table.state["real"], rules)
    table.state["seen"] = _seen_under(rules)
    return _played(player, effort, table, deals, seed, stop)


def play_position(
    player: Player, effort: int, start: Position, random_state: int, stop: Stop
) -> RefereedGames:
    table = own_table()
    table.state["board"], table.state["layout"] = pack(start)
    _, table.state["seen"] = pack(start.as_seen())
    copy_position(table.state["real"], start)
    table.state["random_state"] = random_state
    return _played(player, effort, table, range(NO_NUMBER, NO_NUMBER + 1), 0, stop)


def referee_line(start: Position, line: Integers) -> RefereedGames:
    """A game that was played elsewhere, as a bot's is."""
    table = own_table()
    copy_position(table.state["real"], start)
    table.line[: len(line)] = line
    outcomes: Records = np.zeros(1, OUTCOME)
    referee(table, len(line), outcomes[0])
    return _with_last_game(outcomes, table)


def _played(
    player: Player, effort: int, table: CardTable, deals: range, seed: int, stop: Stop
) -> RefereedGames:
    assert player.is_quick or len(deals) <= 1, "its memory holds for one game"
    play_games = BUILT_IN[player.kind].play_games
    table.state["longest_game"] = LONGEST_GAME
    memory = _memory_of(player, effort, table.state["seen"], stop)
    outcomes: Records = np.zeros(len(deals), OUTCOME)
    outcomes = outcomes[: play_games(table, memory, deals.start, seed, stop.flag, outcomes)]
    if TOO_LONG in outcomes["length"]:
        raise InputError(f"move {LONGEST_GAME + 1}: the game does not end")
    return _with_last_game(outcomes, table)


def _with_last_game(outcomes: Records, table: CardTable) -> RefereedGames:
    if not len(outcomes):
        return RefereedGames(outcomes, last_line=table.line[:0], last_moves="")
    return RefereedGames(
        outcomes,
        last_line=table.line[: outcomes["length"][-1]].copy(),
        last_moves=table.text[: table.state["letters"]].tobytes().decode(),
    )


def _memory_of(player: Player, effort: int, seen: Layout, stop: Stop) -> Any:
    inputs = ChooserInputs(seen, player.contents, player.effort or effort, stop)
    return BUILT_IN[player.kind].new_memory(inputs)


@cache
def _seen_under(rules: Rules) -> Layout:
    return seen_in_any_deal(engine.lay_out(1, rules))


@one_for_each_thread
def own_table() -> CardTable:
    """The calling thread's. Allocating it takes longer than a quick game does."""
    return new_card_table()
