"""The order in which the prover tries steps. It changes no verdict, only how soon one comes."""

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import inline
from hermann_solver.pool.states import (
    LOOSE,
    Pool,
    PoolStep,
    first_card,
    is_piling,
    last_card,
    step_source,
)

_STEP_BITS = 16

# The step with the least cost is first.
PILING = -1000
PILING_A_BASE = 100
FOR_EACH_CARD_PILED = -50
FOR_EACH_PLACE = -40  # of a base: with places to spare, the step is likely to be harmless
FOR_EACH_LOOSE_COPY = -20  # and so it is if few copies are left to want a place
FILLING_A_SPACE = 60


@inline
def sort_steps(pool: Pool, steps: Integers) -> None:
    for end in range(len(steps)):
        ranked, at = (_cost(pool, steps[end]) << _STEP_BITS) | steps[end], end
        while at and steps[at - 1] > ranked:
            steps[at] = steps[at - 1]
            at -= 1
        steps[at] = ranked
    for at in range(len(steps)):
        steps[at] &= (1 << _STEP_BITS) - 1


@inline
def _cost(pool: Pool, step: PoolStep) -> int:
    """Among equals, the shortest column comes first."""
    source, card = step_source(step), first_card(step)
    cost: int = 0 if source == LOOSE else pool["heights"][source]
    if is_piling(step):
        cost += PILING + PILING_A_BASE * (source != LOOSE)
        cost += FOR_EACH_CARD_PILED * (last_card(step) - card)
    elif pool["places"][card] <= 0:
        cost += FILLING_A_SPACE
    else:
        cost += FOR_EACH_PLACE * pool["places"][card] + FOR_EACH_LOOSE_COPY * pool["loose"][card]
    return int(cost)
