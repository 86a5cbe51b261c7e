"""What a search may skip and still prove a loss. The proofs are in docs/solver.md.

All of it applies once the stock is gone. A complete search takes `sufficient_steps`, and stores
positions under `class_key`. Neither is sound without the other.
"""

from dealkit.jit.kernel import Integers, inline, kernel
from hermann_solver.compiled.board import ROWS, Board, Layout, take_run
from hermann_solver.compiled.column import (
    ACES,
    ALL_CARDS,
    BLACK_ACE,
    CYCLE,
    KINGS,
    RED_ACE,
    CardSet,
    cards_of,
    head_of,
    length_of,
    tail_of,
    top_run,
    without_cards,
)
from hermann_solver.compiled.keys import Key, key_of, key_without_tails
from hermann_solver.compiled.moves import (
    PILE,
    count_of,
    legal_moves,
    source_of,
    target_of,
    wanted_cards,
)
from hermann_solver.compiled.steps import THEN_PILE
from hermann_solver.plain.position import COLUMNS


@inline
def class_key(board: Board, layout: Layout) -> Key:
    """One key for all the positions that swaps lead to and from."""
    return key_without_tails(board) if _swaps_are_free(board, layout) else key_of(board)


@kernel
def sufficient_steps(board: Board, layout: Layout, steps: Integers) -> int:
    """Write enough steps into `steps` to leave the class in every way that could win."""
    if board["stage"] < ROWS:
        return legal_moves(board, layout, steps)
    columns, empty = board["columns"], 0
    while empty < COLUMNS and columns[empty]:
        empty += 1
    if empty == COLUMNS and is_gridlocked(board, layout):
        return 0
    kept = 0
    for move in steps[: legal_moves(board, layout, steps)]:
        step, target, count = int(move), target_of(move), count_of(move)
        run = top_run(columns[source_of(move)])
        if target == PILE:
            pass
        elif not columns[target]:
            if target != empty or not without_cards(columns[source_of(move)], count):
                continue
        elif count < length_of(run) and _swaps_are_free(board, layout):
            if not (wanted_cards(board, layout) >> (tail_of(run) - count)) & 1:
                continue
            step |= THEN_PILE
        steps[kept] = step
        kept += 1
    return kept


@inline
def _swaps_are_free(board: Board, layout: Layout) -> bool:
    """A swap moves part of a run from one card onto another just like it."""
    return board["stage"] == ROWS and not layout["pile_runs"]


@kernel
def is_gridlocked(board: Board, layout: Layout) -> bool:
    """Whether no column could be emptied, even if a card once uncovered stayed so for good."""
    if board["piled"] == 0:
        return False
    uncovered = ((board["aces"][0] > 0) << RED_ACE) | ((board["aces"][1] > 0) << BLACK_ACE)
    exposed = linked = piled = 0  # the cards of exposed runs; those that lie on one of their run
    while True:
        before = uncovered, exposed, linked, piled
        for index in range(COLUMNS):
            column = board["columns"][index]
            while True:
                run, column = take_run(layout, index, column)
                uncovered |= 1 << tail_of(run)
                exposed |= cards_of(run)
                linked |= cards_of(run) ^ (1 << head_of(run))
                can_leave = piled | ACES | ((uncovered << 1) & ~KINGS)
                if not (can_leave >> head_of(run)) & 1:
                    break
                if not column:
                    return False
        piled = _pile_reach(board, layout, uncovered | (exposed if layout["pile_runs"] else 0))
        uncovered |= (piled & linked) >> 1
        if (uncovered, exposed, linked, piled) == before:
            return True


@inline
def _pile_reach(board: Board, layout: Layout, offered: CardSet) -> CardSet:
    """The cards that the pile could take, if it were offered these as often as it liked."""
    piled, taken = 0, wanted_cards(board, layout) & offered
    while taken:
        piled |= taken
        wanted = ((taken << 1) | (taken >> (CYCLE - 1))) & ALL_CARDS
        if layout["any_king"] and taken & ACES:
            wanted |= KINGS
        taken = wanted & offered & ~piled
    return piled
