"""States of the pool, in which a column's lowest run always counts as loose.

It can move away and back, so this loses nothing. A position then has one state, however it arose.
"""

from dealkit.jit.kernel import kernel
from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.column import UNSEEN
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.states import (
    LOOSE,
    Pool,
    PoolStep,
    base_of,
    fill_pool,
    loosening,
    step_source,
    take_pool_step,
)


@kernel
def enter_pool(pool: Pool, board: Board, layout: Layout) -> None:
    fill_pool(pool, board, layout)
    for index in range(COLUMNS):
        _loosen_lowest(pool, layout, index)


@kernel
def advance(pool: Pool, layout: Layout, step: PoolStep) -> None:
    take_pool_step(pool, layout, step)
    if step_source(step) != LOOSE:
        _loosen_lowest(pool, layout, step_source(step))


@kernel
def _loosen_lowest(pool: Pool, layout: Layout, index: int) -> None:
    if pool["heights"][index] == 1 and base_of(pool, index) != UNSEEN:
        take_pool_step(pool, layout, loosening(index, base_of(pool, index)))
