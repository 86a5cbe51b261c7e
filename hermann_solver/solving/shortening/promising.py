"""The steps that the beam tries. It may skip what it likes, since it proves no loss."""

from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Integers, kernel
from hermann_solver.compiled.board import ROWS, Board, Layout
from hermann_solver.compiled.column import head_of, length_of, tail_of, top_run, without_top_run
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
def promising_steps(board: Board, layout: Layout, steps: Integers) -> int:
    """Write the steps worth trying into `steps`, and return how many there are."""
    columns = board["columns"]
    empty = heads = 0
    for index in range(COLUMNS):
        if columns[index]:
            heads |= 1 << head_of(top_run(columns[index]))
        else:
            empty |= 1 << index
    wanted = wanted_cards(board, layout)
    # Where a run lies matters only to a deal, and hardly with room to spare.
    place_matters = board["stage"] < ROWS and not empty & (empty - 1)

    kept = 0
    for move in steps[: legal_moves(board, layout, steps)]:
        step, target = int(move), target_of(move)
        if move != DEAL and target != PILE:
            column, to_empty = columns[source_of(move)], not columns[target]
            if to_empty and target != lowest_bit(empty):
                continue
            if count_of(move) < length_of(top_run(column)):
                uncovered = tail_of(top_run(column)) - count_of(move)
                # Splitting a run must make room for another.
                is_useful = (heads >> (uncovered + 1)) & 1 or not to_empty
                if (wanted >> uncovered) & 1:
                    step |= THEN_PILE
                elif not is_useful:
                    continue
            elif to_empty and not without_top_run(column) and not place_matters:
                continue
        steps[kept] = step
        kept += 1
    return kept
