"""Harmless steps: once the stock is gone, one refuted step can refute its whole state.

A step only does harm by using up a place. If no card lacked that place anywhere in the refutation
that followed, then the step cost nothing, and the other steps need not be tried.
docs/proofs.md has the proof.
"""

from dealkit.jit.kernel import inline
from hermann_solver.compiled.board import ROWS, Layout
from hermann_solver.compiled.column import CardSet, is_king
from hermann_solver.pool.states import (
    LOOSE,
    Pool,
    PoolStep,
    first_card,
    is_piling,
    last_card,
    step_source,
)


@inline
def was_harmless(pool: Pool, layout: Layout, step: PoolStep, lacking: CardSet) -> bool:
    """`lacking` is from the refutation of the state that the step leads to."""
    board, card = pool["board"], first_card(step)
    # The step might decide what a deal covers, or which King starts the pile.
    if board["stage"] < ROWS or board["piled"] == 0:
        return False
    own_place, followers_place = 1 << card, 1 << (card + 1)
    if not is_piling(step):
        return not lacking & own_place
    if last_card(step) != card or (layout["any_king"] and is_king(card)):
        return False
    # Another copy could have been piled in place of a base, and so have left a place.
    used = followers_place if step_source(step) == LOOSE else followers_place | own_place
    return not lacking & used
