"""The prover against the search that has no reduction, on positions small enough to exhaust."""

import random
from collections import Counter
from functools import cache
from itertools import permutations

import numba
import numpy as np
import pytest

from benchmarks.soundness import check_lines, count_rejected
from dealkit.jit.kernel import new_record
from dealkit.system.threads import Stop
from hermann_solver.compiled.board import BOARD, CARDS, ROWS, pack
from hermann_solver.compiled.column import BURIED_BITS, CYCLE, RUN_MASK, TAIL_BITS
from hermann_solver.compiled.keys import key_of
from hermann_solver.compiled.moves import DEAL, MOST_MOVES, legal_moves, play
from hermann_solver.plain import engine
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.plain.position_file import parse_position
from hermann_solver.pool import states
from hermann_solver.pool.odometer import ODOMETER, next_pass
from hermann_solver.proof import prover
from hermann_solver.proof.open_deals import deal_openly
from hermann_solver.proof.open_runs import NO_RUN, OPEN_HEAD, OPEN_RUNS
from hermann_solver.proof.pruning import falls_asleep, still_asleep
from hermann_solver.search import EXHAUSTED, PAUSED, WON
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, solve
from tests.hermann import small_positions as small_search
from tests.hermann.mutants import (
    MISTAKES,
    MISTAKES_OF_TWO_CHANGES,
    SWITCHES,
    import_mutants,
)
from tests.hermann.positions import ending
from tests.hermann.proving import BUDGET, prover_of, verdict
from tests.hermann.small_positions import LOST, every_move, search, settled_positions
from tests.support import cases

pytestmark = pytest.mark.kernels

BORDERLINE, MADE = cases("hermann_borderline"), cases("hermann_mistakes")


def test_the_prover_agrees_with_the_unpruned_search():
    pairs = Counter((found[2] == LOST, verdict(*found[:2])[0]) for found in settled_positions())
    # Depth first, it can miss a short win while it refutes a large position that came before.
    assert set(pairs) <= {(True, EXHAUSTED), (False, WON), (False, PAUSED)}
    assert pairs[False, PAUSED] < pairs[False, WON] / 50


@cache
def larger_wins():
    """Won positions that are too large for the unpruned search. A replay shows that they are."""
    rng, wins = random.Random(1), []
    for seed in range(2400):
        stock = rng.choice([0, 0, 9, 19])
        position = ending(seed, EVERY_RULES[seed % 8], rng.randint(40, 62) + 2 * stock, stock)
        if solve(position, Method(Solver("dfs"), BUDGET)).result == "won":
            wins.append(pack(position))
    return wins


def cards_of(column):
    return [(column.down, at) for at in range(len(column.down))] + [
        (column.up, at) for at in range(len(column.up))
    ]


def neighbours(position, rng):
    """A card near the top has changed places with another, or an Ace has left for the reserve."""
    for index, column in enumerate(position.columns):
        for depth, card in enumerate(reversed(column.down + column.up), 1):
            if card.rank != "A" and depth > 3:
                continue
            other = position.copy()
            cards, at = cards_of(other.columns[index])[-depth]
            if card.rank == "A":
                other.aces.append(cards.pop(at))
            else:
                others, there = rng.choice([p for c in other.columns for p in cards_of(c)[:1]])
                cards[at], others[there] = others[there], cards[at]
            engine.settle(other)
            yield pack(other)


def bury_the_aces(position):
    longest = max(position.columns, key=lambda column: len(column.down))
    for cards in position.aces, *(c.down for c in position.columns if c is not longest):
        longest.down[:0] = [card for card in cards if card.rank == "A"]
        cards[:] = [card for card in cards if card.rank != "A"]


@cache
def near_misses():
    """Lost endings, each with won ones that differ from it by little."""
    rng, pairs = random.Random(2), []
    for seed in range(900):
        position = ending(seed, EVERY_RULES[seed % 8], rng.randint(36, 52))
        if seed % 3 == 0:
            position = ending(seed, EVERY_RULES[seed % 8], 40)
            position.columns[0].up.append(position.pile.pop())  # a Two, so an Ace will be needed
            bury_the_aces(position)
        if verdict(*pack(position))[0] == EXHAUSTED:
            wins = [near for near in neighbours(position, rng) if verdict(*near)[0] == WON]
            pairs.append((pack(position), wins))
    return pairs


@numba.njit
def walks_to_a_deal(start, layout, seed):
    """Positions from which random moves have dealt."""
    np.random.seed(seed)
    boards, moves, count = np.empty(30, BOARD), np.empty(MOST_MOVES, np.int16), 0
    for _ in range(len(boards)):
        boards[count] = start
        for _ in range(200):
            move = moves[np.random.randint(legal_moves(boards[count], layout, moves))]
            if move == DEAL:
                count += 1
                break
            play(boards[count], layout, move)
    return boards[:count]


def covers_dealt(pool, layout):
    odometer, open_runs, arrival = map(new_record, (ODOMETER, OPEN_RUNS, BOARD))
    while True:
        if deal_openly(arrival, open_runs, pool, layout, odometer):
            yield open_runs["covers"][pool["board"]["stage"]]
        if not next_pass(odometer, 0):
            return


def is_member(board, layout, cover):
    """Whether the position's top runs are a way to give out the cover's heads and tails."""
    heads, tails = Counter(), Counter()
    for index, column in enumerate(board["columns"].tolist()):
        length, tail = divmod(column >> BURIED_BITS & RUN_MASK, 1 << TAIL_BITS)
        head = tail - length + 1 if column else NO_RUN
        if cover["head"][index] == OPEN_HEAD and column:
            heads[head] += 1
        elif cover["head"][index] != head:
            return False
        if cover["open"] >> index & 1:
            tails[tail] += 1
            if layout["stock"][board["stage"], index] == tail + 1:
                return False
        elif column and cover["tail"][index] != tail:
            return False
    return all(
        counts[card] == (cover[name] >> card & 1).sum()
        for name, counts in (("heads", heads), ("tails", tails))
        for card in range(CYCLE)
    )


def test_every_position_that_may_deal_is_a_member_of_one_deal_and_stays_lost():
    rng, pool, seen = random.Random(3), new_record(states.POOL), Counter()
    for seed in range(400):
        position = ending(seed, EVERY_RULES[seed % 8], rng.randint(60, 90), 9)
        cleared, other = rng.sample(position.columns, 2)
        other.down[:0], cleared.down, cleared.up = cleared.down + cleared.up, [], []
        engine.settle(position)
        start, layout = pack(position)
        if verdict(start, layout)[0] != EXHAUSTED:
            continue
        for board in walks_to_a_deal(start, layout, seed):
            # A column's lowest run comes loose first, if it can.
            states.fill_pool(pool, board, layout)
            while undoable := [s for s in steps_of(pool, layout) if states.can_be_undone(pool, s)]:
                states.take_pool_step(pool, layout, undoable[0])
            assert states.may_deal(pool, layout)
            assert sum(is_member(board, layout, one) for one in covers_dealt(pool, layout)) == 1
            play(board, layout, DEAL)
            seen[verdict(board, layout)[0]] += 1
    assert seen[EXHAUSTED] > 500
    assert not seen[WON]


@cache
def packed(written):
    return pack(parse_position(written.replace(";", "\n")))


def made_for_a_mistake():
    """Wins that a rare mistake rejects, each after a loss from which a pattern is learned."""
    return [(packed(row["lost"]), [packed(row["won"])]) for row in MADE if row["lost"]]


def faults(prover_module, mistake=None):
    searcher = prover_of(prover_module)

    for lost, wins in made_for_a_mistake() + near_misses():
        verdict(*lost, prover_module, mistake)
        for board, layout in wins:
            if prover_module.is_refuted_by_pattern(searcher, board, layout):
                yield "a pattern refutes a win"
    small = (found[:2] for found in settled_positions() if found[2] != LOST)
    borderline = (packed(row["position"]) for row in BORDERLINE if row["result"] == "won")
    for start in (*(packed(row["won"]) for row in MADE), *larger_wins(), *small, *borderline):
        if verdict(*start, prover_module, mistake)[0] == EXHAUSTED:
            yield "a win is called lost"


def test_no_win_is_rejected():
    assert len(larger_wins()) > 500
    assert sum(len(wins) for _, wins in near_misses()) > 500
    assert not any(faults(prover))


@pytest.mark.slow
def test_without_a_mistake_the_mutants_are_the_prover():
    for start in larger_wins()[:100]:
        assert verdict(*start, import_mutants()) == verdict(*start)


@pytest.mark.slow
@pytest.mark.parametrize("mistake", [*MISTAKES, *MISTAKES_OF_TWO_CHANGES])
def test_the_check_catches_a_mistake(mistake):
    assert any(faults(import_mutants(), mistake))


@pytest.mark.slow
@pytest.mark.parametrize(
    "row", [row for row in MADE if not row["lost"]], ids=lambda row: row["mistake"]
)
def test_a_win_that_was_made_for_a_mistake_is_lost_by_it(row):
    assert verdict(*packed(row["won"]))[0] == WON
    assert verdict(*packed(row["won"]), import_mutants(), row["mistake"])[0] == EXHAUSTED


def steps_of(pool, layout):
    steps = np.empty(states.MOST_STEPS + 1, np.int32)
    return steps[: states.list_steps(pool, layout, steps)[0]].tolist()


def after(pool, layout, *steps):
    [pool] = np.frombuffer(bytearray(pool.tobytes()), states.POOL)  # a copy, with its padding
    for step in steps:
        assert step in steps_of(pool, layout)
        states.take_pool_step(pool, layout, step)
    return pool


def test_a_sleeping_step_changes_places_with_any_step_that_does_not_wake_it():
    """The proof of sleeping steps rests on this."""
    rng, pairs = random.Random(4), 0
    for seed in range(200):
        board, layout = pack(ending(seed, EVERY_RULES[seed % 8], rng.randint(20, 70)))
        states.fill_pool(pool := new_record(states.POOL), board, layout)
        while steps := steps_of(pool, layout):
            for sleeper, other in permutations(steps, 2):
                column = 1 << states.step_source(sleeper)
                if falls_asleep(pool, sleeper) and still_asleep(pool, other, column):
                    assert falls_asleep(after(pool, layout, other), sleeper)
                    early = after(pool, layout, sleeper, other)
                    late = after(pool, layout, other, sleeper)
                    assert early.tobytes() == late.tobytes()
                    pairs += 1
            pool = after(pool, layout, rng.choice(steps))
    assert pairs > 5_000


@pytest.mark.slow
@pytest.mark.parametrize("switch", SWITCHES)
def test_each_reduction_saves_work_and_changes_no_verdict(switch):
    for deal in 53, 1000115, 1000028, 40:
        start = pack(engine.lay_out(deal, Rules()))
        status, positions = verdict(*start, budget=10**6)
        without, more = verdict(*start, import_mutants(), switch, 10**6)
        assert status == without == EXHAUSTED
        if more > positions:
            return
    pytest.fail("it saves nothing")


def test_no_position_on_a_winning_line_is_rejected():
    findings = check_lines(range(1, 321), Stop())
    assert findings.lines > 300
    assert findings.pattern_nodes > 100 * findings.lines
    assert findings.rejected == 0


def test_a_path_has_room_for_cards_that_come_loose_again_after_each_deal():
    """The run with bounds checks fails here if it has not."""
    assert verdict(*pack(engine.lay_out(85_881, EVERY_RULES[1])))[0] == WON
    assert prover_of(prover).state["depth"] > 2 * CARDS + ROWS + 2


def test_no_time_goes_into_a_state_whose_every_member_has_a_barred_tail():
    """In this deal, such a state has billions of successors."""
    assert verdict(*pack(engine.lay_out(2_015_088, Rules())))[0] == EXHAUSTED


def test_that_check_rejects_a_lost_position():
    prover.forget(searcher := prover_of(prover))
    start, line = pack(engine.lay_out(21, Rules())), np.array([DEAL], np.int16)
    assert count_rejected(searcher, *start, line) == 1


@pytest.mark.parametrize("kind", [small_search.WON, LOST])
@pytest.mark.parametrize("has_stock", [False, True])
def test_there_are_enough_positions_of_each_kind(kind, has_stock):
    kinds = [(found, board["stage"] < ROWS) for board, _, found in settled_positions()]
    assert kinds.count((kind, has_stock)) > 400


@numba.njit
def ignoring_column_order(board, _layout, _trial):
    return key_of(board)


def test_unpruned_the_engine_finds_as_many_positions_as_the_yardstick():
    for case in cases("hermann_yardstick"):
        if case["result"] == "lost" and int(case["positions"]) < 10**6:
            start = pack(engine.lay_out(int(case["deal"]), Rules()))
            verdict, reached = search(*start, every_move, ignoring_column_order, 10**6, None)
            assert (verdict, len(reached)) == (LOST, int(case["positions"]))


# Before the last deal, best-first tries every move. Release 0.3.0 left as many unknown.
@pytest.mark.parametrize(
    ("solver", "budget", "unknown"),
    [("dfs", 10**7, 0), ("portfolio", 10**7, 0), ("best-first", 10**5, 19)],
)
def test_borderline_positions(solver, budget, unknown):
    positions = (parse_position(row["position"].replace(";", "\n")) for row in BORDERLINE)
    results = [solve(position, Method(Solver(solver), budget)).result for position in positions]
    wrong = [
        found for found, row in zip(results, BORDERLINE, strict=True) if found != row["result"]
    ]
    assert wrong == ["unknown"] * unknown
