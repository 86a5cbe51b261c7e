"""Playing one move at a time from Python, on real cards.

A *turn* is a position with its legal moves. It lives in a plain array, which is quicker to copy and
to hand to a kernel than a record. A legal move is listed with the card that it moves:

    18     12 11     0
    |  card  |  move  |

Suits play no part, so a learner sees a card's *kind*: 1 to 13 for a black Ace to King, and 14 to 26
for a red one.
"""

from functools import cache
from typing import NewType

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.bits import lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.records import on_stack
from dealkit.jit.splitmix import GOLDEN, shuffle, two_hashes
from hermann_solver.compiled.board import CARDS, set_rules
from hermann_solver.compiled.moves import DEAL, MOST_MOVES, PILE, PackedMove, make_move
from hermann_solver.compiled.replay import (
    HIDDEN,
    ONE_PACK,
    RANK_COUNT,
    REAL_POSITION,
    RealCard,
    RealPosition,
    copy_position,
    from_end,
    lay_out_real_cards,
    pile_takes,
    play_move,
    run_length,
)
from hermann_solver.plain import moves as plain
from hermann_solver.plain.position import COLUMNS, PACK, Position, Rules

Turn = NewType("Turn", NDArray[np.int32])
Turns = NDArray[np.int32]  # a row for each

MOVE_BITS = 12
MOVE_MASK = (1 << MOVE_BITS) - 1
KINDS = 2 * RANK_COUNT

TURN = np.dtype(
    [
        ("moves", np.int32, MOST_MOVES),
        ("count", np.int32),  # of the moves
        ("hidden", np.int32),  # the cards that were face down or in the stock when last counted
        ("unseen", np.int8, KINDS + 1),  # those by kind
        ("real", REAL_POSITION),
    ],
    align=True,
)
_REAL = (TURN.itemsize - REAL_POSITION.itemsize) // 4
_NOT_COUNTED = -1
_SCRATCH = np.dtype(
    [("takers", np.int32, KINDS + 1), ("left", np.int8, ONE_PACK + 1), ("cards", np.int8, CARDS)]
)

_KINDS = np.array([1 + at % RANK_COUNT + RANK_COUNT * PACK[at].is_red for at in range(ONE_PACK)])
# The kind that goes on each card: one rank lower, and of the other colour. None goes on an Ace.
_KINDS_TAKEN = np.where((_KINDS - 1) % RANK_COUNT, (_KINDS - 2 + RANK_COUNT) % KINDS + 1, 0)


def new_turns(count: int, rules: Rules) -> Turns:
    """For `start_deal` to fill."""
    turns = np.zeros((count, TURN.itemsize // 4), np.int32)
    set_rules(records_of(turns)["real"], rules)  # type: ignore[arg-type]
    return turns


def turn_at(position: Position, seed: int = 0) -> Turn:
    """The seed deals out any unseen cards."""
    turn = unfinished_turn(position)
    fill_in(turn, seed)
    return turn


def unfinished_turn(position: Position) -> Turn:
    """For `fill_in` to finish."""
    turn = Turn(np.zeros(TURN.itemsize // 4, np.int32))
    copy_position(real_of(turn), position)
    return turn


def records_of(turns: Turns) -> Records:
    records: Records = turns.view(TURN)[..., 0]
    return records


def real_of(turn: Turn) -> RealPosition:
    real: RealPosition = turn[_REAL:].view(REAL_POSITION)[0]
    return real


def listed_moves(turn: Turn) -> list[int]:
    listed: list[int] = turn[: turn[MOST_MOVES]].tolist()
    return listed


@cache
def written_move(listed: int) -> str:
    if listed == DEAL:
        return str(plain.DEAL)
    return str(plain.Shift(PACK[listed >> MOVE_BITS], listed & 15, (listed >> 4) & 15))


@inline
def record_in(turn: Turn) -> Record:
    record: Record = turn.view(TURN)[0]
    return record


@inline
def kind_of(card: RealCard) -> int:
    return int(_KINDS[np.uint8(card)])


@kernel
def start_deal(turn: Turn, deal: int) -> None:
    record = record_in(turn)
    lay_out_real_cards(record["real"], deal)
    record["hidden"] = _NOT_COUNTED
    _look_round(record)


@kernel
def fill_in(turn: Turn, seed: int) -> None:
    """Put the cards that are nowhere in place of the hidden ones, in any order alike."""
    record, scratch = record_in(turn), on_stack(_SCRATCH)
    real, left, cards = record["real"], scratch["left"], scratch["cards"]
    stock = real["stock"][CARDS - real["stock_size"] :]
    for index in range(COLUMNS):
        _count_out(left, real["columns"][index, : real["sizes"][index]])
    _count_out(left, stock)
    _count_out(left, real["pile"][: real["piled"]])
    _count_out(left, real["reserve"][: real["reserve_size"]])
    count = 0
    for card in range(ONE_PACK):
        for _ in range(2 + left[card]):
            cards[count] = card
            count += 1
    shuffle(cards[:count], seed)
    for index in range(COLUMNS):
        count = _hand_out(cards, count, real["columns"][index, : real["face_down"][index]])
    _hand_out(cards, count, stock)
    record["hidden"] = _NOT_COUNTED
    _look_round(record)


@inline
def _count_out(left: NDArray[np.int8], cards: NDArray[np.int8]) -> None:
    for at in range(len(cards)):
        left[cards[at]] -= 1


@inline
def _hand_out(cards: NDArray[np.int8], count: int, places: NDArray[np.int8]) -> int:
    for at in range(len(places)):
        if places[at] == HIDDEN:
            count -= 1
            places[at] = cards[count]
    return count


@kernel
def take_turn(turn: Turn, listed: PackedMove) -> int:
    """Make a legal move, and return how many the next turn has."""
    record = record_in(turn)
    play_move(record["real"], listed & MOVE_MASK)
    _look_round(record)
    return int(record["count"])


@kernel
def hash_of_turn(turn: Turn) -> int:
    """Of the cards in the columns and in the stock, which leave little to tell two games apart."""
    real, total = record_in(turn)["real"], np.uint64(0)
    for index in range(COLUMNS + 1):
        word = np.uint64(0)
        is_stock = index == COLUMNS
        for at in range(real["stock_size"] if is_stock else real["sizes"][index]):
            card = real["stock"][CARDS - 1 - at] if is_stock else real["columns"][index, at]
            word = (word + np.uint64(card + 1)) * GOLDEN
        total += two_hashes(int(np.int64(word)), index)[0]
    return int(np.int64(total))


@kernel
def _look_round(record: Record) -> None:
    _list_moves(record)
    real, unseen = record["real"], record["unseen"]
    hidden = real["stock_size"]
    for index in range(COLUMNS):
        hidden += real["face_down"][index]
    if hidden == record["hidden"]:
        return
    record["hidden"] = hidden
    for kind in range(KINDS + 1):
        unseen[kind] = 0
    for index in range(COLUMNS):
        for place in range(real["face_down"][index]):
            unseen[np.uint8(kind_of(real["columns"][index, place]))] += 1
    for place in range(CARDS - real["stock_size"], CARDS):
        unseen[np.uint8(kind_of(real["stock"][place]))] += 1


@inline
def _list_moves(record: Record) -> None:
    """In the plain engine's order."""
    real, takers = record["real"], on_stack(_SCRATCH)["takers"]
    empty = count = 0
    for index in range(COLUMNS):
        if real["sizes"][index]:
            takers[_KINDS_TAKEN[np.uint8(from_end(real, index, 1))]] |= 1 << index
        else:
            empty |= 1 << index
    is_stuck = True
    for source in range(COLUMNS):
        whole_run = run_length(real, source)
        for cards in range(whole_run, 0, -1):
            card = from_end(real, source, cards)
            targets = int(takers[np.uint8(kind_of(card))])
            if (cards == 1 or real["pile_runs"]) and pile_takes(real, card):
                targets, is_stuck = targets | (1 << PILE), False
            is_stuck &= cards < whole_run or not targets
            targets |= empty
            while targets:
                move = make_move(source, lowest_bit(targets), cards)
                record["moves"][count] = (card << MOVE_BITS) | move
                count, targets = count + 1, without_lowest_bit(targets)
    if real["stock_size"] and (is_stuck or real["deal_any_time"]):
        record["moves"][count] = DEAL
        count += 1
    record["count"] = count
