"""The compiled referee and dealer against the plain engine."""

import random
from itertools import product

import numba
import numpy as np
import pytest

from dealkit.deals import LAST_DEAL
from dealkit.jit.kernel import new_record
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import BOARD, CARDS, LAYOUT, pack, set_rules
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.compiled.lines import unpack_move
from hermann_solver.compiled.replay import (
    MOST_LETTERS,
    NO_WIN,
    REAL_POSITION,
    copy_position,
    is_legal,
    lay_out_real_cards,
    plain_position,
    replay,
)
from hermann_solver.plain import engine
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.solving import solve as solvers
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, NumberedDeal, solve
from tests.hermann.positions import ending, rules_id
from tests.hermann.test_compiled import contents

pytestmark = pytest.mark.kernels

EVERY_MOVE = np.array(
    [packed.DEAL, *(packed.make_move(*parts) for parts in product(range(10), range(11), range(14)))]
)


@numba.njit
def allowed_moves(real, moves):
    return [move for move in moves if is_legal(real, move)]


def replayed(real, line):
    text = np.empty(MOST_LETTERS * len(line), np.uint8)
    letters = replay(real, np.array(line, np.int16), text)
    return None if letters == NO_WIN else text[:letters].tobytes().decode()


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_the_referee_allows_just_the_legal_moves(rules):
    real, rng = new_record(REAL_POSITION), random.Random(1)
    for position in engine.lay_out(5, rules), ending(5, rules, 40, 9), ending(6, rules, 20):
        copy_position(real, position)
        for _ in range(60):
            allowed = allowed_moves(real, EVERY_MOVE)
            legal = engine.legal_moves(position)
            assert len(allowed) == len(legal)
            assert {unpack_move(position, move) for move in allowed} == set(legal)
            if not allowed:
                break
            move = rng.choice(allowed)
            engine.play(position, unpack_move(position, move))
            replayed(real, [move])
            assert real["piled"] == len(position.pile)


@pytest.mark.parametrize("deal", [1, 2, 77, LAST_DEAL])
def test_a_deal_is_laid_out_as_the_plain_engine_does(deal):
    position = engine.lay_out(deal, Rules())
    board, layout = new_record(BOARD), new_record(LAYOUT)
    lay_out_deal(board, layout, deal, np.empty(CARDS, np.int16))
    assert contents(board, layout) == contents(*pack(position))
    assert (layout["stock"] == pack(position)[1]["stock"]).all()

    dealt, copied = new_record(REAL_POSITION), new_record(REAL_POSITION)
    lay_out_real_cards(dealt, deal)
    copy_position(copied, position)
    assert plain_position(dealt) == plain_position(copied) == position


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_the_plain_engine_accepts_what_the_referee_writes(rules):
    verdicts = [solve(NumberedDeal(deal, rules), Method(Solver(), 30_000)) for deal in range(1, 13)]
    assert sum(verdict.result == "won" for verdict in verdicts) >= 9
    for deal, verdict in enumerate(verdicts, 1):
        if verdict.result == "won":
            assert engine.replay(engine.lay_out(deal, rules), verdict.solution).is_won
            assert len(verdict.solution) == verdict.length


def test_the_referee_rejects_a_false_solution():
    def from_the_start(line):
        real = new_record(REAL_POSITION)
        set_rules(real, Rules())
        lay_out_real_cards(real, 1)
        return replayed(real, line)

    verdict = solve(NumberedDeal(1, Rules()), Method(Solver(), 10**6))
    line = solvers.own_workspace().line[: verdict.length].tolist()
    assert from_the_start(line) == verdict.moves
    assert from_the_start(line[:-1]) is None
    assert from_the_start([packed.DEAL, *line]) is None


def test_a_rejected_solution_is_a_fault_and_no_verdict(monkeypatch):
    solve(NumberedDeal(1, Rules()), Method(Solver("dfs"), 10))  # loads the kernels
    monkeypatch.setattr(solvers, "replay", lambda *_: NO_WIN)
    with pytest.raises(solvers.RefereeError):
        solve(ending(2, Rules(), 25), Method(Solver("dfs"), 10**5))
