"""Idle steps: once the stock is gone, the last space is not used up for nothing.

A step is *idle* if it fills the last space and allows no step that was not allowed before. It can
wait until it does. docs/proofs.md has the proof.
"""

from dealkit.jit.bits import has_bit
from dealkit.jit.kernel import inline
from hermann_solver.compiled.board import ROWS, Layout, take_run
from hermann_solver.compiled.column import (
    ACES,
    CardSet,
    Run,
    cards_of,
    head_of,
    tail_of,
    without_top_run,
)
from hermann_solver.compiled.moves import wanted_cards
from hermann_solver.pool.states import Pool, PoolStep, first_card, is_piling, step_source

NOT_IDLE = 0


@inline
def run_exposed_idly(pool: Pool, layout: Layout, step: PoolStep, movers: CardSet) -> Run:
    """The run that an idle step exposes, or NOT_IDLE. `movers` are the cards that want a place."""
    board, source, placeable = pool["board"], step_source(step), pool["placeable"]
    if board["stage"] < ROWS or pool["spaces"] != 1 or is_piling(step):
        return NOT_IDLE
    if has_bit(placeable, first_card(step)) or pool["heights"][source] == 1:
        return NOT_IDLE
    run, _ = take_run(layout, source, without_top_run(board["columns"][source]))
    for_the_pile = ACES | wanted_cards(board, layout) | (movers if layout["pile_runs"] else 0)
    helps_the_pile = (cards_of(run) | (1 << first_card(step))) & for_the_pile
    gives_a_place = has_bit(movers & ~placeable, tail_of(run) + 1)
    can_move_on = has_bit(placeable, head_of(run))
    return NOT_IDLE if helps_the_pile or gives_a_place or can_move_on else run
