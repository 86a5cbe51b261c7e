"""Putting a position to the prover, or to the one with mistakes built in."""

from functools import cache

from hermann_solver.proof import prover
from hermann_solver.proof.refutations import MOST_SLOTS
from tests.hermann.mutants import plant

BUDGET = 10_000


@cache
def prover_of(module):
    return module.new_prover()


def verdict(board, layout, module=prover, mistake=None, budget=BUDGET):
    """The status, and the positions that it took."""
    plant(mistake)
    module.forget(searcher := prover_of(module))
    searcher.refuted.use["slots"] = MOST_SLOTS  # so that hardly any refutation is pushed out
    module.begin(searcher, board)
    return module.prove(searcher, layout, budget), int(searcher.state["positions"])
