"""The default solver: narrow searches to find a win, taking turns with a prover of losses.

A deal that is hard for one guide is mostly easy for another. So each narrow search is given up
after a while, and the next gets a little longer and a guide whose numbers are shaken. The prover is
never restarted. It gets as many positions as they do, and those cost a third as much time.
"""

import sys
from collections.abc import Generator, Sequence
from random import Random

from hermann_solver.compiled.board import Board, Layout
from hermann_solver.compiled.moves import Move
from hermann_solver.proof.dfs import DepthFirst
from hermann_solver.search.base import GAVE_UP, OUT_OF_BUDGET, PAUSED, Search, Status
from hermann_solver.solving.guide import NarrowParameters, SolverGuide
from hermann_solver.solving.narrow import Narrow

FIRST_ATTEMPT = 100_000
LONGEST_ATTEMPT = 1_000_000
SHAKE = 0.5  # the most by which a number changes, as a share of itself


class Portfolio:
    def __init__(self, board: Board, layout: Layout, guide: SolverGuide, seed: int) -> None:
        self.positions = 0
        self._turns = _turns(board, layout, guide, seed)
        self._search, self._turn_ends_at = next(self._turns)

    def line(self) -> Sequence[Move]:
        return self._search.line()

    def advance(self, pause_at: int, budget: int) -> Status:
        while self.positions < pause_at:
            search = self._search
            others = self.positions - search.positions
            if search.positions == 0 and others == budget:
                return OUT_OF_BUDGET
            status = search.advance(min(self._turn_ends_at, pause_at - others), budget - others)
            self.positions = others + search.positions
            if status not in (PAUSED, GAVE_UP):
                return status
            if status == GAVE_UP or search.positions >= self._turn_ends_at:
                self._search, self._turn_ends_at = self._turns.send(status == GAVE_UP)
        return PAUSED


def _turns(
    board: Board, layout: Layout, guide: SolverGuide, seed: int
) -> Generator[tuple[Search, int], bool, None]:
    """Each search, and its count of positions when its turn ends. Send whether it gave up."""
    gave_up = yield Narrow(board, layout, guide), FIRST_ATTEMPT
    rng, prover, length = Random(seed), DepthFirst(board, layout), FIRST_ATTEMPT
    while not gave_up:
        gave_up = yield Narrow(board, layout, shaken(guide, rng)), length
        yield prover, prover.positions + length
        length = min(length + length // 4, LONGEST_ATTEMPT)
    # Every guide would run out of the same steps.
    yield prover, sys.maxsize


def shaken(guide: SolverGuide, rng: Random) -> SolverGuide:
    def shake(number: int) -> int:
        return round(number * (1 + SHAKE * (2 * rng.random() - 1)))

    parameters = NarrowParameters(*(max(shake(number), 1) for number in guide.parameters))
    return SolverGuide(
        guide.network, {name: shake(w) for name, w in guide.weights.items()}, parameters
    )
