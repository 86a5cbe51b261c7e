"""The narrow search. It finds wins, and proves nothing.

It visits the stages in rounds. A visit starts from the best *arrivals*, the positions that a deal
has led into the stage, and searches best first until it stops improving. What it leaves unexpanded
is set aside, so that a line which got far and then died cannot hold up fresh ones. Now and then a
visit takes up those *leftovers*.

Once the stock is gone the prover is far quicker, so the visit to the last stage hands it the best
arrivals, the *endings*, for a few positions each.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import Integers, Record, inline, kernel, new_record
from hermann_solver.compiled.board import ROWS, STAGES, Board, Layout
from hermann_solver.compiled.column import head_of, tail_of, top_run, without_top_run
from hermann_solver.compiled.keys import key_of
from hermann_solver.compiled.moves import (
    DEAL,
    MOST_MOVES,
    PILE,
    THEN_PILE,
    count_of,
    legal_moves,
    source_of,
    target_of,
    wanted_cards,
)
from hermann_solver.evaluation.columns import Evaluator, forget_columns
from hermann_solver.evaluation.handmade import Weights, pack_weights
from hermann_solver.evaluation.solver_value import evaluate, new_solver_evaluator
from hermann_solver.plain.position import COLUMNS
from hermann_solver.pool.real_moves import write_path
from hermann_solver.proof.prover import Prover, begin, prove_within
from hermann_solver.search import GAVE_UP, NO_LIMIT, PAUSED, WON, Status
from hermann_solver.solving.guide import NarrowParameters, SolverGuide
from hermann_solver.solving.tree import (
    Tree,
    is_new,
    make_child,
    new_queues,
    new_tree,
    open_cheapest,
    push,
    record_entry,
    replant,
    transfer,
    write_line,
)

# The queues. The first two kinds have one for each stage.
ARRIVALS, LEFTOVERS, CURRENT = 0, STAGES, 2 * STAGES
COSTS = 1 << 14
LOWEST_COST = -2048

PROGRESS = np.dtype(
    [
        ("positions", np.int64),  # the tree's and the prover's
        ("visit", np.int64),  # the round times STAGES, plus the stage
        ("best", np.int64, 2),  # the visit's lowest cost: within the stage, and after its deal
        ("improved_at", np.int64),  # as a count of positions
        ("steps", np.int64),  # of the newest node
        ("tried", np.int64),
        ("allowance", np.int64),  # positions for the ending that the prover is at
    ]
)


class Narrow(NamedTuple):
    """Its memory serves for one search after another."""

    progress: Record
    tree: Tree
    evaluator: Evaluator
    weights: Weights
    prover: Prover


def new_narrow(most_positions: int, guide: SolverGuide, prover: Prover) -> Narrow:
    tree = new_tree(most_positions + MOST_MOVES, new_queues(CURRENT + 1, COSTS))
    evaluator, weights = new_solver_evaluator(guide.network), pack_weights(guide.weights)
    return Narrow(new_record(PROGRESS), tree, evaluator, weights, prover)


@kernel
def start_narrow(narrow: Narrow, board: Board, most_positions: int) -> None:
    progress = narrow.progress
    replant(narrow.tree, board, key_of(board), most_positions)
    forget_columns(narrow.evaluator)
    progress["positions"], progress["visit"], progress["improved_at"] = 1, board["stage"], 0
    progress["best"][0] = progress["best"][1] = COSTS
    progress["steps"] = progress["tried"] = progress["allowance"] = 0


@kernel
def search_narrowly(
    narrow: Narrow, layout: Layout, parameters: NarrowParameters, limit: int
) -> Status:
    """Search on until a win, or until the count of positions would pass `limit`."""
    progress, tree = narrow.progress, narrow.tree
    while True:
        if progress["allowance"]:
            if prove_within(narrow.prover, layout, progress, limit) == WON:
                return WON
            if progress["allowance"]:
                return PAUSED
        elif progress["tried"] < progress["steps"]:
            if progress["positions"] >= limit:
                return PAUSED
            _try_step(narrow, tree, layout, parameters)
        elif not _open_next(narrow, tree, layout, parameters):
            return GAVE_UP


@kernel
def write_narrow_line(narrow: Narrow, layout: Layout, line: Integers) -> int:
    """Write the moves of the win into `line`, and return how many there are."""
    tree, prover = narrow.tree, narrow.prover
    count = write_line(tree, tree.nodes[tree.state["expanded"] - 1]["entry"], line)
    return write_path(prover.path, prover.state["depth"], layout, line, count)


@inline
def _open_next(narrow: Narrow, tree: Tree, layout: Layout, parameters: NarrowParameters) -> bool:
    """Make the next node, with its steps or as an ending. False if none is left."""
    progress = narrow.progress
    if tree.state["expanded"]:
        if _is_visit_over(progress, tree, parameters):
            _begin_visit(progress, tree, parameters)
        if not open_cheapest(tree, layout, CURRENT):
            return False
    board = tree.nodes[tree.state["expanded"]]["board"]
    tree.state["expanded"] += 1
    if board["stage"] == ROWS:
        begin(narrow.prover, board)
        # If the start is an ending, there is nothing else to spend positions on.
        is_start = tree.state["expanded"] == 1
        progress["positions"] -= is_start  # the prover counts it
        progress["allowance"] = NO_LIMIT if is_start else parameters.ending_positions
    else:
        progress["steps"], progress["tried"] = narrow_steps(board, layout, tree.state["steps"]), 0
    return True


@inline
def _is_visit_over(progress: Record, tree: Tree, parameters: NarrowParameters) -> bool:
    is_idle: bool = progress["positions"] - progress["improved_at"] >= parameters.patience
    return not tree.queues.sizes[CURRENT] or (is_idle and progress["visit"] % STAGES < ROWS)


@kernel
def _begin_visit(progress: Record, tree: Tree, parameters: NarrowParameters) -> None:
    """Go on to the next stage that has anything to search."""
    queues, entries = tree.queues, tree.entries
    transfer(
        queues, entries, CURRENT, LEFTOVERS + progress["visit"] % STAGES, queues.sizes[CURRENT]
    )
    progress["best"][0] = progress["best"][1] = COSTS
    progress["improved_at"] = progress["positions"]
    for _ in range(STAGES):
        progress["visit"] += 1
        round_, stage = divmod(progress["visit"], STAGES)
        is_due = (round_ + stage + 1) % parameters.rounds_to_leftovers == 0
        if queues.sizes[LEFTOVERS + stage] and (is_due or not queues.sizes[ARRIVALS + stage]):
            transfer(queues, entries, LEFTOVERS + stage, CURRENT, parameters.leftovers)
        else:
            most = parameters.endings if stage == ROWS else parameters.arrivals
            transfer(queues, entries, ARRIVALS + stage, CURRENT, most)
        if queues.sizes[CURRENT]:
            return


@inline
def _try_step(narrow: Narrow, tree: Tree, layout: Layout, parameters: NarrowParameters) -> None:
    progress, node = narrow.progress, tree.state["expanded"] - 1
    step = tree.state["steps"][progress["tried"]]
    progress["tried"] += 1
    child = make_child(tree, layout, node, step)
    if not is_new(tree, key_of(child)):
        return
    progress["positions"] += 1
    entry, has_dealt = record_entry(tree, node, step), int(step == DEAL)
    cost, value = evaluate(child, layout, narrow.evaluator, narrow.weights)
    tree.entries[entry]["value"] = value  # which training reads back
    trust = parameters.trust_at_deal if has_dealt else parameters.trust
    cost -= value * trust // 100 + LOWEST_COST
    push(
        tree.queues, tree.entries, ARRIVALS + child["stage"] if has_dealt else CURRENT, entry, cost
    )
    if cost < progress["best"][has_dealt] - parameters.margin:
        progress["best"][has_dealt], progress["improved_at"] = cost, progress["positions"]


# The steps that the narrow search tries. It may skip what it likes, since it proves no loss.
#
# They follow the steps of the pool. Where the loose cards lie matters only to a deal, so they are
# rearranged only when the deal is allowed.


@kernel
def narrow_steps(board: Board, layout: Layout, steps: Integers) -> int:
    """Write the steps into `steps`, and return how many there are."""
    columns = board["columns"]
    empty = placeable = 0
    for index in range(COLUMNS):
        if columns[index]:
            placeable |= 2 << tail_of(top_run(columns[index]))
        else:
            empty |= 1 << index
    wanted, count = wanted_cards(board, layout), legal_moves(board, layout, steps)
    # With room to spare, it hardly matters what the deal covers.
    rearranges = count > 0 and steps[count - 1] == DEAL and not without_lowest_bit(empty)

    kept = moved = uncovered = 0  # the last two are sets of columns
    for move in steps[:count]:
        step, source, target = int(move), source_of(move), target_of(move)
        if move != DEAL and target != PILE:
            run, to_empty = top_run(columns[source]), not columns[target]
            is_whole_column = not without_top_run(columns[source])
            card = tail_of(run) - count_of(move) + 1
            if to_empty and (target != lowest_bit(empty) or has_bit(placeable, card)):
                continue
            if card != head_of(run):  # part of a run
                if has_bit(wanted, card - 1) and not has_bit(uncovered, source):
                    uncovered |= 1 << source
                    step |= THEN_PILE
                elif to_empty or not rearranges:
                    continue
            elif to_empty:
                if is_whole_column and not rearranges:
                    continue
            elif is_whole_column:  # it can move back, so nothing is lost
                steps[0] = step
                return 1
            elif has_bit(moved, source):
                continue
            else:
                moved |= 1 << source
        steps[kept] = step
        kept += 1
    return kept
