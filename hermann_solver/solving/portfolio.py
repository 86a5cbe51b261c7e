"""Narrow searches that look for a win, taking turns with the prover.

A deal that is hard for one guide is mostly easy for another. So each narrow search is given up
after a while, and the next gets a little longer and a guide whose numbers are shaken. The prover is
never restarted. What it refutes, the narrow searches need not try, and the other way round.
"""

from collections.abc import Mapping
from random import Random

from dealkit.jit.arrays import Integers
from hermann_solver.evaluation.handmade import Weights, pack_weights
from hermann_solver.pool.real_moves import write_path
from hermann_solver.proof.prover import begin, prove, second_prover
from hermann_solver.search import GAVE_UP, NO_LIMIT, OUT_OF_BUDGET, PAUSED, Search, Status
from hermann_solver.solving.guide import for_hard_deals, whole_numbers
from hermann_solver.solving.narrow import search_narrowly, write_narrow_line
from hermann_solver.solving.workspace import LONGEST_ATTEMPT, Workspace

FIRST_ATTEMPT = 20_000  # positions
GROWTH = 1.1  # from one attempt to the next
PROVERS_SHARE = 1.0  # its positions for each of a narrow search, at first
SHARE_GROWTH = 1.15  # the longer no win is found, the likelier is a loss
LARGEST_SHARE = 6.0  # a win may yet lie far down the prover's way
SHAKE = 0.5  # the most by which a number changes, as a share of itself


class Proof(Search):
    """The prover, from the workspace's position."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._prover = second_prover(workspace.narrow.prover, workspace.narrow.path)
        begin(self._prover, workspace.board)

    @property
    def positions(self) -> int:
        return int(self._prover.state["positions"])

    def advance(self, pause_at: int, budget: int) -> Status:
        status = prove(self._prover, self._workspace.layout, min(pause_at, budget))
        return OUT_OF_BUDGET if status == PAUSED and self.positions == budget else status

    def line(self) -> Integers:
        path = self._prover.path
        depth = self._prover.state["depth"]
        line = self._workspace.line
        return line[: write_path(path, depth, self._workspace.layout, line, 0)]


class Portfolio(Search):
    """It goes on after the first attempt, which the workspace's narrow search must have made.

    Unless it `proves`, it is the narrow searches alone.
    """

    def __init__(
        self, workspace: Workspace, guide: Mapping[str, int], seed: int, proves: bool
    ) -> None:
        self._workspace = workspace
        self._guide = for_hard_deals(guide)
        self._rng = Random(seed)
        self._proof = Proof(workspace)
        self._proves = proves
        self._is_proving = False
        self._narrow_positions = int(workspace.narrow.state["positions"])
        self._length = FIRST_ATTEMPT
        self._share = PROVERS_SHARE
        self._proof_until = 0
        self._positions = self._narrow_positions
        self._give_the_prover_a_turn()

    @property
    def positions(self) -> int:
        return self._positions

    def line(self) -> Integers:
        if self._is_proving:
            return self._proof.line()
        workspace = self._workspace
        length = write_narrow_line(
            workspace.narrow, workspace.board, workspace.layout, workspace.line
        )
        return workspace.line[:length]

    def advance(self, pause_at: int, budget: int) -> Status:
        status = PAUSED
        while status == PAUSED and self._positions < min(pause_at, budget):
            self._is_proving = self._proof.positions < self._proof_until
            if self._is_proving:
                limit = min(pause_at, budget) - self._narrow_positions
                status = self._proof.advance(min(self._proof_until, limit), NO_LIMIT)
            else:
                status = self._attempt(budget - self._positions)
            self._positions = self._narrow_positions + self._proof.positions
        # A narrow search may pass the budget a little, and what it finds there does not count.
        if self._positions > budget or (self._positions == budget and status == PAUSED):
            self._positions = budget
            status = OUT_OF_BUDGET
        return status

    def _attempt(self, limit: int) -> Status:
        board = self._workspace.board
        layout = self._workspace.layout
        narrow = self._workspace.narrow
        guide = shaken_guide(self._guide, self._rng)
        seed = self._rng.getrandbits(62)
        status = search_narrowly(narrow, board, layout, guide, seed, self._length, limit)
        self._narrow_positions += int(narrow.state["positions"])
        self._length = min(round(GROWTH * self._length), LONGEST_ATTEMPT)
        self._give_the_prover_a_turn()
        return PAUSED if status == GAVE_UP and self._proves else status

    def _give_the_prover_a_turn(self) -> None:
        if self._proves:
            self._proof_until += round(self._share * self._length)
            self._share = min(self._share * SHARE_GROWTH, LARGEST_SHARE)


def pack_guide(guide: Mapping[str, float]) -> Weights:
    """Of one attempt. Its keys must keep their order, or the search would be compiled again."""
    return pack_weights(whole_numbers(guide))


def shaken_guide(guide: Mapping[str, int], rng: Random) -> Weights:
    numbers = guide.items()
    return pack_guide({name: n * (1 + SHAKE * (2 * rng.random() - 1)) for name, n in numbers})
