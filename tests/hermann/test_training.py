import numpy as np
import pytest
from click.testing import CliRunner

from dealkit.jit.kernel import new_record
from hermann_solver.evaluation.evaluator import WEIGHT_SHIFT, evaluate, new_evaluator
from hermann_solver.evaluation.guide import read_guide
from hermann_solver.evaluation.handmade import cost_of
from hermann_solver.evaluation.network import UNIT_BITS, shape_of
from hermann_solver.solving.guide import FOLDER, NarrowParameters, solver_guide
from hermann_solver.solving.workspace import own_workspace
from hermann_solver.training.__main__ import TRAINEES
from hermann_solver.training.__main__ import main as train
from hermann_solver.training.player.self_play import PLAYER
from hermann_solver.training.solver.descent import dequantised, new_work, predict
from hermann_solver.training.solver.samples import SAMPLE, describe
from hermann_solver.training.solver.searches import search_deal

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("deal", range(12, 21))  # one under each set of rules
def test_the_incremental_evaluation_is_the_one_from_scratch(deal):
    guide = solver_guide()
    search, layout = search_deal(guide, deal, 3000)[0].narrow, own_workspace().layout
    nodes = search.tree.nodes[: search.tree.state["expanded"] : 3]
    model, work = dequantised(guide.network), new_work(shape_of(guide.network))
    for board in nodes["board"]:
        sample = new_record(SAMPLE)
        describe(board, layout, search.evaluator, sample)
        fresh = new_evaluator(guide.network, search.evaluator.weights)
        cost, value = evaluate(board, layout, search.evaluator)
        assert (cost, value) == evaluate(board, layout, fresh)
        assert cost == cost_of(board, layout, fresh.weights, fresh.appraisals) >> WEIGHT_SHIFT
        assert value == pytest.approx(predict(model, work, sample) * 2**UNIT_BITS, abs=8)


def test_a_little_training_learns_something(tmp_path):
    def positions(guide):
        return sum(np.log(search_deal(guide, deal, 20_000)[0].positions) for deal in range(300))

    for name in "guide.toml", "network.npz":
        (tmp_path / name).write_bytes((FOLDER / name).read_bytes())
    guides = []
    for schedule in "new=16x8", "fit=25":
        CliRunner().invoke(
            train, ["solver", schedule, "--folder", tmp_path], catch_exceptions=False
        )
        guides.append(read_guide(tmp_path, NarrowParameters))
    assert shape_of(guides[1].network) == (16, 8) != shape_of(solver_guide().network)
    untrained, trained = map(positions, guides)
    assert positions(solver_guide()) < trained < untrained


def test_the_planner_can_be_fitted_and_tuned(tmp_path, monkeypatch):
    for name in "guide.toml", "network.npz":
        (tmp_path / name).write_bytes((PLAYER.folder / name).read_bytes())
    monkeypatch.setitem(TRAINEES, "player", PLAYER._replace(deals_in_a_generation=50))
    schedule = ["player", "fit=3", "tune=1", "--folder", tmp_path]
    CliRunner().invoke(train, schedule, catch_exceptions=False)
    shipped, trained = (
        read_guide(folder, PLAYER.parameters_type) for folder in (PLAYER.folder, tmp_path)
    )
    assert trained.weights != shipped.weights
    assert 0 < np.abs(trained.network["first"] - shipped.network["first"]).max() < 20
