"""The steps that the narrow search tries. It may skip what it likes, since it proves no loss.

They follow the steps of the pool. Where the loose cards lie matters only to a deal, so they are
rearranged only when the deal is allowed.
"""

from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Integers, kernel
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import head_of, tail_of, top_run, without_top_run
from hermann_solver.compiled.moves import (
    DEAL,
    PILE,
    count_of,
    legal_moves,
    source_of,
    target_of,
    wanted_cards,
)
from hermann_solver.compiled.steps import THEN_PILE
from hermann_solver.plain.position import COLUMNS


@kernel
def narrow_steps(board: Board, layout: Layout, steps: Integers) -> int:
    """Write the steps into `steps`, and return how many there are."""
    columns = board["columns"]
    empty = placeable = 0
    for index in range(COLUMNS):
        if columns[index]:
            placeable |= 2 << tail_of(top_run(columns[index]))
        else:
            empty |= 1 << index
    wanted, count = wanted_cards(board, layout), legal_moves(board, layout, steps)
    # With room to spare, it hardly matters what the deal covers.
    rearranges = count > 0 and steps[count - 1] == DEAL and not without_lowest_bit(empty)

    kept = moved = uncovered = 0  # the last two are sets of columns
    for move in steps[:count]:
        step, source, target = int(move), source_of(move), target_of(move)
        if move != DEAL and target != PILE:
            run, to_empty = top_run(columns[source]), not columns[target]
            is_whole_column = not without_top_run(columns[source])
            card = tail_of(run) - count_of(move) + 1
            if to_empty and (target != lowest_bit(empty) or has_bit(placeable, card)):
                continue
            if card != head_of(run):  # part of a run
                if has_bit(wanted, card - 1) and not has_bit(uncovered, source):
                    uncovered |= 1 << source
                    step |= THEN_PILE
                elif to_empty or not rearranges:
                    continue
            elif to_empty:
                if is_whole_column and not rearranges:
                    continue
            elif is_whole_column:  # it can move back, so nothing is lost
                steps[0] = step
                return 1
            elif has_bit(moved, source):
                continue
            else:
                moved |= 1 << source
        steps[kept] = step
        kept += 1
    return kept
