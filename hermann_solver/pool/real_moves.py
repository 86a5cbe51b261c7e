"""Turning steps of the pool into moves.

A state forgets where the loose cards lie. Here they lie somewhere, and are moved about when a
step or a deal needs them elsewhere. A mistake in this file cannot give a wrong verdict, since every
line is replayed.
"""

from typing import NamedTuple

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import has_bit
from dealkit.jit.kernel import Records, inline, kernel
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import (
    CYCLE,
    Card,
    Run,
    cards_of,
    head_of,
    tail_of,
    top_run,
)
from hermann_solver.compiled.moves import DEAL, PILE, make_move, play
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import (
    LOOSE,
    Pool,
    PoolStep,
    first_card,
    is_piling,
    last_card,
    step_source,
)

NOWHERE = -1


class Mover(NamedTuple):
    board: Board
    layout: Layout
    line: Integers
    length: Integers  # of the line, as its only item


@kernel
def write_path(path: Records, depth: int, layout: Layout, line: Integers, start: int) -> int:
    """Write the moves of a won path into `line` from `start` on, and return where they end."""
    root = path[0]  # it has no state, so its fields are free
    root["arrival"], root["steps"][0] = path[1]["arrival"], start
    mover = Mover(root["arrival"], layout, line, root["steps"][:1])
    dealing = 0
    for at in range(1, depth):
        frame = path[at]
        if at == dealing + 1:
            dealing = _dealing_frame(path, at, depth)
        # The cleared columns can change places only while there is a space.
        if dealing and frame["pool"]["spaces"] and _has_no_space(path[at + 1 : dealing + 1]):
            place_homeless(mover, frame["pool"], path[dealing]["arrangement"])
        if at == dealing:
            arrange_and_deal(mover, frame["arrangement"])
        else:
            make_step(mover, frame["pool"], frame["steps"][frame["tried"]])
    return int(mover.length[0])


@inline
def _dealing_frame(path: Records, at: int, depth: int) -> int:
    """The frame from which the path deals next, or 0."""
    for later in range(at, depth):
        if path[later + 1]["is_arrival"]:
            return later
    return 0


@inline
def _has_no_space(frames: Records) -> bool:
    for frame in frames:  # noqa: SIM110 - numba has no generators
        if frame["pool"]["spaces"]:
            return False
    return True


@kernel
def make_step(mover: Mover, pool: Pool, step: PoolStep) -> None:
    source, first, last = step_source(step), first_card(step), last_card(step)
    if not is_piling(step):
        if pool["heights"][source] > 1:  # else it lies in a cleared column already
            _move_away(mover, pool, source, first)
        return
    # Room for the cards on the last one comes first, since making it moves other cards.
    if _column_ending_in(mover, last, NOWHERE) == NOWHERE:
        _free_a_column(mover, pool)
    if source == LOOSE:
        source = _column_with_loose(mover, pool, first, NOWHERE)
    while tail_of(_top(mover, source)) < last:
        card = tail_of(_top(mover, source)) + 1
        _move(mover, _column_with_loose(mover, pool, card, source), card, source)
    if tail_of(_top(mover, source)) > last:
        _move_away(mover, pool, source, last + 1)
    _move(mover, source, first, PILE)


@kernel
def _move_away(mover: Mover, pool: Pool, source: int, card: Card) -> None:
    """Move a card and those on it onto a card, or else into an empty column."""
    target = _column_ending_in(mover, card - 1, source)
    _move(mover, source, card, _free_a_column(mover, pool) if target == NOWHERE else target)


@kernel
def _free_a_column(mover: Mover, pool: Pool) -> int:
    """An empty column, made if need be by joining a run that is not homeless."""
    while _empty_column(mover) == NOWHERE and _join_one(mover, pool):
        pass
    return _empty_column(mover)


@inline
def join_all(mover: Mover, pool: Pool) -> None:
    """Leave only the homeless runs in the cleared columns."""
    while _join_one(mover, pool):
        pass


@kernel
def _join_one(mover: Mover, pool: Pool) -> bool:
    for source in range(COLUMNS):
        if _top(mover, source) and not pool["heights"][source]:
            head = head_of(_top(mover, source))
            target = _column_ending_in(mover, head - 1, source)
            if target != NOWHERE:
                _move(mover, source, head, target)
                return True
    return False


@kernel
def place_homeless(mover: Mover, pool: Pool, goal: Board) -> None:
    """Bring each homeless run into a cleared column where `goal` has such a head."""
    join_all(mover, pool)
    placed = 0
    for target in range(COLUMNS):
        head = head_at(goal, target)
        if pool["heights"][target] or head == NOWHERE:
            continue
        source = _misplaced(mover, pool, goal, head, placed)
        if head_at(mover.board, target) != head and source != NOWHERE:
            if _top(mover, target):
                _move(mover, target, head_at(mover.board, target), _empty_column(mover))
            _move(mover, source, head, target)
        placed |= (head_at(mover.board, target) == head) << target


@inline
def _misplaced(mover: Mover, pool: Pool, goal: Board, head: Card, placed: int) -> int:
    for index in range(COLUMNS):
        is_free = not pool["heights"][index] and not has_bit(placed, index)
        if is_free and head_at(mover.board, index) == head != head_at(goal, index):
            return index
    return NOWHERE


@kernel
def arrange_and_deal(mover: Mover, goal: Board) -> None:
    """Make the board `goal` and deal, given that its homeless runs are in their columns."""
    for target in range(COLUMNS):
        head = head_at(goal, target)
        if head != NOWHERE and not _top(mover, target):
            _move(mover, _column_with_linked(mover, head), head, target)
    # The highest heads get their tails first, so the column that has one can take theirs.
    done = 0
    for head in range(CYCLE - 1, -1, -1):
        for index in range(COLUMNS):
            if head_at(goal, index) == head:
                _fetch_tail(mover, index, tail_of(top_run(goal["columns"][index])), done)
                done |= 1 << index
    _make(mover, DEAL)


@inline
def _fetch_tail(mover: Mover, index: int, tail: Card, done: int) -> None:
    for other in range(COLUMNS):
        own, theirs = tail_of(_top(mover, index)), _top(mover, other)
        if own != tail and theirs and tail_of(theirs) == tail and not has_bit(done, other):
            if tail > own:
                _move(mover, other, own + 1, index)
            else:
                _move(mover, index, tail + 1, other)


@inline
def _top(mover: Mover, index: int) -> Run:
    return top_run(mover.board["columns"][index])


@inline
def head_at(board: Board, index: int) -> Card:
    column = board["columns"][index]
    return head_of(top_run(column)) if column else NOWHERE


@inline
def _empty_column(mover: Mover) -> int:
    for index in range(COLUMNS):
        if not _top(mover, index):
            return index
    return NOWHERE


@inline
def _column_ending_in(mover: Mover, card: Card, besides: int) -> int:
    for index in range(COLUMNS):
        if index != besides and _top(mover, index) and tail_of(_top(mover, index)) == card:
            return index
    return NOWHERE


@inline
def _column_with_linked(mover: Mover, card: Card) -> int:
    """A column in which this card lies on the one before it."""
    for index in range(COLUMNS):
        run = _top(mover, index)
        if run and head_of(run) < card <= tail_of(run):
            return index
    return NOWHERE


@kernel
def _column_with_loose(mover: Mover, pool: Pool, card: Card, besides: int) -> int:
    """The one with the fewest cards on that card."""
    best, least_tail = NOWHERE, CYCLE
    for index in range(COLUMNS):
        run = _top(mover, index)
        is_base = pool["heights"][index] and head_of(run) == card
        has_it = run and index != besides and has_bit(cards_of(run), card) and not is_base
        if has_it and tail_of(run) < least_tail:
            best, least_tail = index, tail_of(run)
    return best


@kernel
def _move(mover: Mover, source: int, card: Card, target: int) -> None:
    """Move the run that starts with `card`."""
    _make(mover, make_move(source, target, tail_of(_top(mover, source)) - card + 1))


@inline
def _make(mover: Mover, move: int) -> None:
    mover.line[mover.length[0]] = move
    mover.length[0] += 1
    play(mover.board, mover.layout, move)
