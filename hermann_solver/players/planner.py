"""The planner searches the known moves for *plans*: lines that end as a card is turned, or win.

The hand-made cost leads the search. A plan is then weighed by the network as well, which has
learned the chance of winning from a position whose turned cards are still unknown.
"""

from typing import NamedTuple

from dealkit.kernel import Integers, inline, kernel
from hermann_solver.learned.evaluator import Evaluator, evaluate, new_evaluator, quick_cost
from hermann_solver.learned.network import UNIT_BITS
from hermann_solver.learned.steps import promising_steps
from hermann_solver.packed.board import CARDS, Board, Layout
from hermann_solver.packed.keys import key_of
from hermann_solver.packed.moves import MOST_MOVES, legal_moves
from hermann_solver.packed.steps import write_moves
from hermann_solver.players.habits import Habits, PlayerGuide
from hermann_solver.players.view import turns_a_card
from hermann_solver.search.frontier import NO_ENTRY, new_queues, pop, push
from hermann_solver.search.handmade import pack_weights
from hermann_solver.search.table import insert
from hermann_solver.search.tree import Tree, make_child, new_tree, open_cheapest, record_entry

WAITING, PLANS = 0, 1  # the queues
COSTS = 1 << 15
LOWEST_COST = -(1 << 13)
WINNING = 0  # the cost of a plan that wins

# How a search ended.
FOUND, NONE_FOUND, NONE_EXISTS = range(3)


class Planner(NamedTuple):
    tree: Tree
    evaluator: Evaluator
    habits: Habits


def new_planner(guide: PlayerGuide, most_positions: int) -> Planner:
    tree = new_tree(most_positions + 2 * MOST_MOVES, new_queues(2, COSTS))
    return Planner(tree, new_evaluator(guide.network, pack_weights(guide.weights)), guide.plan)


@kernel
def find_plans(planner: Planner, board: Board, seen: Layout, effort: int, most: int) -> int:
    """Fill the queue of plans from `effort` positions, or from up to `most` if those hold none."""
    while True:
        outcome = search_plans(planner, board, seen, min(effort, most), False)
        if outcome != NONE_FOUND or effort >= most:
            return outcome
        effort *= 4


@kernel
def search_plans(
    planner: Planner, board: Board, seen: Layout, positions: int, tries_every_move: bool
) -> int:
    whole = planner.tree
    table = whole.table[: (positions + MOST_MOVES) * 4 // 3 + 1]
    tree = Tree(whole.state, table, whole.queues, whole.entries, whole.nodes)
    _replant(tree, board)
    steps = tree.state["steps"]
    while True:
        node = tree.state["expanded"]
        tree.state["expanded"] += 1
        if tries_every_move:
            count = legal_moves(tree.nodes[node]["board"], seen, steps)
        else:
            count = promising_steps(tree.nodes[node]["board"], seen, steps)
        depth = _depth(tree, node)
        for step in steps[:count]:
            child = make_child(tree, seen, node, step)
            if not insert(table, key_of(child)):
                continue
            entry = record_entry(tree, node, step)
            if child["piled"] == CARDS:
                push(tree.queues, tree.entries, PLANS, entry, WINNING)
                return FOUND
            if turns_a_card(child, step):
                cost = _plan_cost(planner, child, seen, entry, depth)
                push(tree.queues, tree.entries, PLANS, entry, max(cost, WINNING + 1))
            else:
                cost = quick_cost(child, seen, planner.evaluator) - LOWEST_COST
                push(tree.queues, tree.entries, WAITING, entry, cost)
        if tree.state["positions"] >= positions or not open_cheapest(tree, seen, WAITING):
            break
    if tree.queues.sizes[PLANS]:
        return FOUND
    return NONE_FOUND if tree.queues.sizes[WAITING] else NONE_EXISTS


@inline
def _replant(tree: Tree, board: Board) -> None:
    for queue in (WAITING, PLANS):
        while tree.queues.sizes[queue]:
            pop(tree.queues, tree.entries, queue)
    for at in range(len(tree.table)):
        tree.table[at]["first"] = tree.table[at]["second"] = 0
    tree.nodes[0]["board"], tree.nodes[0]["entry"] = board, NO_ENTRY
    tree.state["positions"], tree.state["expanded"] = insert(tree.table, key_of(board)), 0


@inline
def _depth(tree: Tree, node: int) -> int:
    depth = 0
    while node:
        node, depth = tree.entries[tree.nodes[node]["entry"]]["parent"], depth + 1
    return depth


@inline
def _plan_cost(planner: Planner, after: Board, seen: Layout, entry: int, depth: int) -> int:
    cost, log_odds = evaluate(after, seen, planner.evaluator)
    planner.tree.entries[entry]["promise"] = log_odds
    cost += planner.habits.move * depth // 4 - planner.habits.deal * after["stage"]
    return int(cost - (planner.habits.trust * log_odds >> UNIT_BITS) - LOWEST_COST)


@inline
def next_plan(planner: Planner) -> tuple[int, int]:
    """Take the best plan that is left: its entry and its cost."""
    entry = pop(planner.tree.queues, planner.tree.entries, PLANS)
    return entry, planner.tree.queues.cheapest[PLANS]


@kernel
def write_line(tree: Tree, entry: int, line: Integers) -> int:
    """Write the moves that lead to an entry, and return how many there are."""
    start = len(line)
    while entry != NO_ENTRY:
        start = write_moves(tree.entries[entry]["step"], line, start)
        entry = tree.nodes[tree.entries[entry]["parent"]]["entry"]
    for place in range(start, len(line)):
        line[place - start] = line[place]
    return len(line) - start


@kernel
def furthest_entry(tree: Tree) -> int:
    """With no plan left, the entry that piles the most cards."""
    best = 0
    for node in range(tree.state["expanded"]):
        if tree.nodes[node]["board"]["piled"] > tree.nodes[best]["board"]["piled"]:
            best = node
    return int(tree.nodes[best]["entry"])
