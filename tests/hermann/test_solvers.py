import pytest

from hermann_solver.packed.board import pack
from hermann_solver.packed.lines import RefereeError, replayed_win
from hermann_solver.plain import engine
from hermann_solver.plain.position import Rules
from hermann_solver.search.base import PAUSED
from hermann_solver.search.dfs import DepthFirst
from hermann_solver.solvers import SOLVERS, solve
from tests.hermann.positions import EVERY_RULES, ending, rules_id
from tests.support import cases

pytestmark = pytest.mark.kernels


def test_no_verdict_contradicts_the_yardstick():
    settled = 0
    for case in cases("hermann_yardstick"):
        result = solve(engine.lay_out(int(case["deal"]), Rules()), "best-first", 20_000).result
        assert {result, case["result"]} != {"won", "lost"}
        settled += result != "unknown"
    assert settled > 200


@pytest.mark.parametrize("solver", SOLVERS)
def test_exhausting_a_deal_finds_as_many_positions_as_the_yardstick(solver):
    for case in cases("hermann_yardstick"):
        if case["result"] == "lost" and int(case["positions"]) < 10**6:
            verdict = solve(engine.lay_out(int(case["deal"]), Rules()), solver, 10**6)
            assert verdict[:2] == ("lost", int(case["positions"]))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_wins_under_every_variant(solver, rules):
    position = ending(2, rules, 25)
    verdict = solve(position, solver, 10**6)
    assert engine.replay(position, verdict.solution).is_won


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("position", [engine.lay_out(21, Rules()), ending(2, Rules(), 30)])
def test_a_budget_only_cuts_the_search_short(solver, position):
    full = solve(position, solver, 10**6)
    assert full.result != "unknown"
    assert solve(position, solver, full.positions)[:3] == full[:3]
    assert solve(position, solver, full.positions - 1)[:2] == ("unknown", full.positions - 1)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_finished_game_is_won_in_no_moves(solver):
    assert solve(ending(1, Rules(), 1), solver, 1)[:3] == ("won", 1, [])


def test_the_referee_rejects_a_false_solution():
    start = engine.lay_out(1, Rules())
    with pytest.raises(RefereeError, match="piles only 1"):
        replayed_win(start, [])
    with pytest.raises(RefereeError, match="illegal"):
        replayed_win(start, [0x120])


def test_the_depth_first_table_takes_at_most_32_bytes_a_position():
    search = DepthFirst(*pack(engine.lay_out(840, Rules())))
    for positions in range(20_000, 600_000, 1000):
        assert search.advance(positions, 10**7) == PAUSED
        assert search.table.nbytes <= 32 * search.positions
