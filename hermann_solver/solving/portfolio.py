"""Narrow searches that look for a win, taking turns with the prover.

A deal that is hard for one guide is mostly easy for another. So each narrow search is given up
after a while, and the next gets a little longer and a guide whose numbers are shaken. The prover is
never restarted. What it refutes, the narrow searches need not try, and the other way round.
"""

from abc import abstractmethod
from collections.abc import Iterator
from random import Random

from dealkit.jit.kernel import Integers
from hermann_solver.evaluation.handmade import pack_weights
from hermann_solver.evaluation.solver_value import new_solver_evaluator
from hermann_solver.pool.real_moves import write_path
from hermann_solver.proof.prover import begin, prove, second_prover
from hermann_solver.search import GAVE_UP, NO_LIMIT, OUT_OF_BUDGET, PAUSED, Search, Status
from hermann_solver.solving.guide import NarrowParameters, SolverGuide
from hermann_solver.solving.narrow import search_narrowly, start_narrow, write_narrow_line
from hermann_solver.solving.workspace import LONGEST_ATTEMPT, Workspace

FIRST_ATTEMPT = 20_000  # positions
GROWTH = 1.125  # from one attempt to the next
PROVERS_SHARE = 3  # its positions for each of a narrow search, which take longer
SHAKE = 0.5  # the most by which a number changes, as a share of itself


class _Exact(Search):
    """A search whose kernel stops exactly at a limit, and can go on from there."""

    @abstractmethod
    def _search(self, limit: int) -> Status: ...

    def advance(self, pause_at: int, budget: int) -> Status:
        status = self._search(min(pause_at, budget))
        return OUT_OF_BUDGET if status == PAUSED and self.positions == budget else status


class Proof(_Exact):
    """The prover, from the workspace's position."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._prover = workspace, second_prover(workspace.narrow.prover)
        begin(self._prover, workspace.board)

    @property
    def positions(self) -> int:
        return int(self._prover.state["positions"])

    def _search(self, limit: int) -> Status:
        return prove(self._prover, self._workspace.layout, limit)

    def line(self) -> Integers:
        path, depth, line = self._prover.path, self._prover.state["depth"], self._workspace.line
        return line[: write_path(path, depth, self._workspace.layout, line, 0)]


class Attempt(_Exact):
    """One narrow search. It takes over the workspace's tree from the one before."""

    def __init__(self, workspace: Workspace, guide: SolverGuide) -> None:
        evaluator, weights = new_solver_evaluator(guide.network), pack_weights(guide.weights)
        self.narrow = workspace.narrow._replace(evaluator=evaluator, weights=weights)
        self._workspace, self._parameters = workspace, guide.parameters

    def start(self, most_positions: int) -> None:
        start_narrow(self.narrow, self._workspace.board, most_positions)

    @property
    def positions(self) -> int:
        return int(self.narrow.progress["positions"])

    def _search(self, limit: int) -> Status:
        return search_narrowly(self.narrow, self._workspace.layout, self._parameters, limit)

    def line(self) -> Integers:
        line = self._workspace.line
        return line[: write_narrow_line(self.narrow, self._workspace.layout, line)]


class Portfolio(_Exact):
    """It goes on from the first attempt, which the workspace must have started.

    Unless it `proves`, it is the narrow searches alone.
    """

    def __init__(self, workspace: Workspace, guide: SolverGuide, seed: int, proves: bool) -> None:
        self._search_in_turn: _Exact = Attempt(workspace, guide)
        self._turn_ends_at, self._others = FIRST_ATTEMPT, 0
        self._has_given_up = False
        self._turns = self._later_turns(workspace, guide, Random(seed), proves)

    @property
    def positions(self) -> int:
        return self._others + self._search_in_turn.positions

    def line(self) -> Integers:
        return self._search_in_turn.line()

    def _search(self, limit: int) -> Status:
        while True:
            search = self._search_in_turn
            status = search._search(min(self._turn_ends_at, limit - self._others))
            if status not in (PAUSED, GAVE_UP):
                return status
            if self.positions >= limit:
                return PAUSED
            self._has_given_up |= status == GAVE_UP
            positions, turn = self.positions, next(self._turns, None)
            if turn is None:
                return GAVE_UP
            self._search_in_turn, self._turn_ends_at, had = turn
            self._others = positions - had

    def _later_turns(
        self, workspace: Workspace, guide: SolverGuide, rng: Random, proves: bool
    ) -> Iterator[tuple[_Exact, int, int]]:
        """Each search, with its count of positions at the end of its turn, and before it."""
        proof, length = Proof(workspace), FIRST_ATTEMPT
        while not self._has_given_up:  # else every guide would run out of the same steps
            if proves:
                yield proof, proof.positions + PROVERS_SHARE * length, proof.positions
            attempt = Attempt(workspace, shaken(guide, rng))
            attempt.start(length)
            yield attempt, length, 0
            length = min(round(GROWTH * length), LONGEST_ATTEMPT)
        if proves:
            yield proof, NO_LIMIT, proof.positions


def shaken(guide: SolverGuide, rng: Random) -> SolverGuide:
    def shake(number: int) -> int:
        return round(number * (1 + SHAKE * (2 * rng.random() - 1)))

    parameters = NarrowParameters(*(max(shake(number), 1) for number in guide.parameters))
    weights = {name: shake(weight) for name, weight in guide.weights.items()}
    return SolverGuide(guide.network, weights, parameters)
