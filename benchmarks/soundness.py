"""No position on a winning line may be rejected: not by a pattern, the table or any reduction.

The deals take the variants in turn. The prover first searches each deal, so that it has learned
something. Then every position of a replayed solution is put to it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import click
import numpy as np

from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import kernel
from dealkit.system.threads import Stop, map_chunks, usable_cores
from hermann_solver.compiled.board import Board, Layout, pack
from hermann_solver.compiled.moves import play
from hermann_solver.plain import engine
from hermann_solver.plain.position import EVERY_RULES
from hermann_solver.players.referee import packed_line
from hermann_solver.proof.patterns import nodes_in_use
from hermann_solver.proof.prover import Prover, begin, prove
from hermann_solver.search import EXHAUSTED
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, NumberedDeal, solve
from hermann_solver.solving.workspace import own_workspace

METHOD = Method(Solver(), budget=200_000)
POSITIONS_TO_LEARN = 10_000
POSITIONS_TO_REFUTE = 100  # from each position of the line


class LineCounts(NamedTuple):
    lines: int
    positions: int
    pattern_nodes: int
    rejected: int


def check_lines(deals: Sequence[int], stop: Stop) -> LineCounts:
    counts = np.zeros(len(LineCounts._fields), int)
    for number in deals:
        deal = NumberedDeal(number, EVERY_RULES[number % len(EVERY_RULES)])
        if solution := solve(deal, METHOD, stop).solution:
            # It still knows all that the search for the solution has refuted.
            prover = own_workspace().narrow.prover
            start = engine.lay_out(*deal)
            if not engine.replay(start, solution).is_won:
                raise click.ClickException("the plain engine does not accept a solution")
            line = packed_line(start, solution)
            rejected = count_rejected(prover, *pack(start), line)
            counts += 1, len(line), nodes_in_use(prover.patterns), rejected
    return LineCounts(*counts.tolist())


@kernel
def count_rejected(prover: Prover, board: Board, layout: Layout, line: Integers) -> int:
    begin(prover, board)
    prove(prover, layout, prover.state["positions"] + POSITIONS_TO_LEARN)
    rejected = 0
    for move in line:
        begin(prover, board)
        limit = prover.state["positions"] + POSITIONS_TO_REFUTE
        rejected += prove(prover, layout, limit) == EXHAUSTED
        play(board, layout, move)
    return rejected


@click.command(help=__doc__)
@click.option("--first", default=FIRST_REPORTED_DEAL, show_default=True)
@click.option("--deals", default=21_000, show_default=True)
def main(first: int, deals: int) -> None:
    chunks = map_chunks(check_lines, range(first, first + deals), 100, usable_cores())
    total = LineCounts(*np.sum([counts for _, counts in chunks], axis=0).tolist())
    click.echo(
        f"{total.rejected:,} of {total.positions:,} positions on {total.lines:,} winning lines were"
        f" rejected, with {total.pattern_nodes:,} nodes of patterns learned."
    )
    if total.rejected:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
