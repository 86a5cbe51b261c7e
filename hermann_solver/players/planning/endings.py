"""Once every card is known, the prover plays."""

from dealkit.jit.kernel import kernel
from hermann_solver.compiled.board import Layout
from hermann_solver.pool.arrangements import Arrangement, first_arrangement
from hermann_solver.pool.states import Pool
from hermann_solver.proof.prover import Prover, begin, forget, prove
from hermann_solver.search import WON

QUICK_BUDGET = 20_000


@kernel
def wins_quickly(prover: Prover, pool: Pool, layout: Layout, arrangement: Arrangement) -> bool:
    """Whether a short search wins an ending. `arrangement` is scratch space."""
    first_arrangement(arrangement, pool, False)
    forget(prover)
    begin(prover, arrangement["board"])
    return prove(prover, layout, QUICK_BUDGET) == WON
