"""The memory in which a thread settles one deal after another."""

from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, new_record
from dealkit.system.threads import one_for_each_thread
from hermann_solver.compiled.board import BOARD, LAYOUT, Board, Layout
from hermann_solver.compiled.replay import MOST_LETTERS, REAL_POSITION, RealPosition, Text
from hermann_solver.proof.prover import LONGEST_LINE, own_prover
from hermann_solver.solving.narrow import Narrow, new_narrow

LONGEST_ATTEMPT = 100_000  # positions of a narrow search
BYTES = 200_000_000  # of which an easy deal touches about five million


class Workspace(NamedTuple):
    board: Board
    layout: Layout
    real: RealPosition  # the same position, for the referee
    narrow: Narrow
    line: Integers
    text: Text
    trail: Records  # for cutting the loops out of the line


@one_for_each_thread
def own_workspace() -> Workspace:
    """The calling thread's. Allocating it takes longer than most deals do."""
    return Workspace(
        Board(new_record(BOARD)),
        Layout(new_record(LAYOUT)),
        RealPosition(new_record(REAL_POSITION)),
        new_narrow(LONGEST_ATTEMPT, own_prover()),
        np.empty(LONGEST_LINE, np.int16),
        np.empty(LONGEST_LINE * MOST_LETTERS, np.uint8),
        np.empty(LONGEST_LINE + 1, BOARD),
    )
