"""The planner searches the known moves for *plans*: lines that end as a card is turned, or win.

A plan's value is that of its *outlook*: the best position that is sure to follow it, whichever card
is turned. To find that, the search goes on past a turned card as if it were of no use, but never
past a deal. The hand-made cost orders the search. Outlooks are weighed by that cost together with
the network, which has learned the chance of winning.
"""

from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel, new_record
from hermann_solver.compiled.board import CARDS, Board, Layout
from hermann_solver.compiled.keys import key_in_view
from hermann_solver.compiled.moves import DEAL, MOST_MOVES, legal_moves
from hermann_solver.compiled.steps import Step
from hermann_solver.evaluation.evaluator import Evaluator, evaluate, new_evaluator, quick_cost
from hermann_solver.evaluation.handmade import pack_weights
from hermann_solver.evaluation.network import UNIT_BITS
from hermann_solver.players.guide import PlannerParameters, PlayerGuide
from hermann_solver.players.view import turns_a_card
from hermann_solver.search.frontier import NO_ENTRY, new_queues, push
from hermann_solver.search.promising import promising_steps
from hermann_solver.search.tree import (
    Tree,
    is_new,
    make_child,
    new_tree,
    open_cheapest,
    record_entry,
    replant,
)

WAITING = 0  # the only queue
COSTS, LOWEST_COST = 1 << 15, -(1 << 13)
WINNING, TAKEN = -(1 << 30), 1 << 30  # the costs of a plan that wins, and of one handed out
NO_PLAN = -1

# How a search ended.
FOUND, NONE_FOUND, NONE_EXISTS = range(3)

# `entry` ends the plan, and `outlook` is the best position that it is sure to lead to.
PLAN = np.dtype([(name, np.int32) for name in ("entry", "outlook", "cost", "log_odds")])
# For each entry of the tree: the plan that its line begins with, and the length of that line.
NOTE = np.dtype([("plan", np.int32), ("steps", np.int32)])


class Planner(NamedTuple):
    tree: Tree
    notes: Records
    plans: Records
    found: Record
    evaluator: Evaluator
    parameters: PlannerParameters


def new_planner(guide: PlayerGuide, most_positions: int) -> Planner:
    room = most_positions + 2 * MOST_MOVES
    return Planner(
        new_tree(room, new_queues(1, COSTS)),
        np.empty(room, NOTE),
        np.empty(room, PLAN),
        new_record(np.dtype([("plans", np.int64)])),
        new_evaluator(guide.network, pack_weights(guide.weights)),
        guide.parameters,
    )


@kernel
def find_plans(planner: Planner, board: Board, seen: Layout, positions: int, most: int) -> int:
    """How a search of `positions` ends. While it finds no plan, it is repeated up to `most`."""
    while True:
        outcome = search_plans(planner, board, seen, min(positions, most), False)
        if outcome != NONE_FOUND or positions >= most:
            return outcome
        positions *= 4


@kernel
def search_plans(
    planner: Planner, board: Board, seen: Layout, positions: int, tries_every_move: bool
) -> int:
    """Search for plans, and return how that ended.

    `NONE_EXISTS` is a proof only with `tries_every_move`.
    """
    tree = planner.tree
    replant(tree, board, key_in_view(board), positions)
    planner.found["plans"] = 0
    planner.notes[NO_ENTRY]["plan"], planner.notes[NO_ENTRY]["steps"] = NO_PLAN, 0
    steps = tree.state["steps"]
    while True:
        node = tree.state["expanded"]
        tree.state["expanded"] += 1
        if tries_every_move:
            count = legal_moves(tree.nodes[node]["board"], seen, steps)
        else:
            count = promising_steps(tree.nodes[node]["board"], seen, steps)
        for step in steps[:count]:
            child = make_child(tree, seen, node, step)
            if is_new(tree, key_in_view(child)):
                _consider(planner, seen, node, step, child)
                if child["piled"] == CARDS:
                    return FOUND
        if tree.state["positions"] >= positions or not open_cheapest(tree, seen, WAITING):
            break
    if planner.found["plans"]:
        return FOUND
    return NONE_FOUND if tree.queues.sizes[WAITING] else NONE_EXISTS


@inline
def _consider(planner: Planner, seen: Layout, node: int, step: Step, child: Board) -> None:
    """Record a new position, as the end of a plan or as a better outlook, and queue it."""
    tree, parameters = planner.tree, planner.parameters
    entry = record_entry(tree, node, step)
    planner.notes[entry] = planner.notes[tree.nodes[node]["entry"]]
    note = planner.notes[entry]
    note["steps"] += 1
    is_won = child["piled"] == CARDS
    if note["plan"] == NO_PLAN and (is_won or turns_a_card(child, step)):
        note["plan"] = planner.found["plans"]
        planner.found["plans"] += 1
        plan = planner.plans[note["plan"]]
        plan["entry"], plan["cost"] = entry, WINNING if is_won else TAKEN

    if note["plan"] == NO_PLAN:
        cost = quick_cost(child, seen, planner.evaluator)
    else:
        cost, log_odds = evaluate(child, seen, planner.evaluator)
        weighed = (
            cost - ((parameters.trust * log_odds) >> UNIT_BITS) - parameters.deal * child["stage"]
        )
        weighed += parameters.plan_step * note["steps"]
        plan = planner.plans[note["plan"]]
        if weighed < plan["cost"]:
            plan["outlook"], plan["cost"], plan["log_odds"] = entry, weighed, log_odds
    if step != DEAL:
        cost += parameters.search_step * note["steps"] - LOWEST_COST
        push(tree.queues, tree.entries, WAITING, entry, cost)


@kernel
def next_plan(planner: Planner) -> tuple[int, int]:
    """Take the best plan that is left: its number and its cost, which is `TAKEN` if none is."""
    plans, best = planner.plans, 0
    for number in range(planner.found["plans"]):
        if plans[number]["cost"] < plans[best]["cost"]:
            best = number
    cost, plans[best]["cost"] = plans[best]["cost"], TAKEN
    return best, cost


@inline
def board_before(tree: Tree, entry: int) -> Board:
    board: Board = tree.nodes[tree.entries[entry]["parent"]]["board"]
    return board


@kernel
def furthest_entry(tree: Tree) -> int:
    """The entry that piles the most cards, which is what a player with no plan goes for."""
    best = 0
    for node in range(tree.state["expanded"]):
        if tree.nodes[node]["board"]["piled"] > tree.nodes[best]["board"]["piled"]:
            best = node
    return int(tree.nodes[best]["entry"])
