"""The one trainer, with each game's recipe."""

import subprocess
import sys
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import pytest
from click.testing import CliRunner

from dealkit.errors import InputError
from dealkit.nn.network import decode_network, shape_of
from dealkit.nn.trainer import Trainer
from hermann_solver.evaluation.solver_value import UNIT_BITS, evaluate, new_solver_evaluator
from hermann_solver.solving.guide import solver_guide
from hermann_solver.solving.workspace import own_workspace
from hermann_solver.training import searches, tuning
from hermann_solver.training.__main__ import main as hermann_training
from hermann_solver.training.player import PlayerRecipe
from hermann_solver.training.solver import SolverRecipe
from solo_sim.book.file import MASTERS_NETWORK
from solo_sim.training.master import MasterRecipe
from tests.networks import as_model
from tests.support import ROOT, read_rows, run_json


def train(*arguments, status=0):
    result = CliRunner().invoke(hermann_training, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.parametrize(
    ("recipe", "games", "units"),
    [(SolverRecipe, 30, 8), (PlayerRecipe, 40, 32), (MasterRecipe, 3000, 64)],
)
def test_the_loss_falls(recipe, games, units):
    trainer = Trainer(recipe(), units)
    played = trainer.recipe.play(trainer.networks, 0, range(10**12 + 1, 10**12 + 1 + games))
    for name, examples in played.examples.items():
        trainer.memories[name].add(examples)
    first, _, last = (trainer.fit(steps, 0.0) for steps in (5, 50, 5))
    assert last < first - 0.03 * abs(first)


@pytest.mark.parametrize("deal", range(13, 21))  # one under each set of rules
def test_the_cached_integer_network_is_the_one_in_floating_point(deal):
    guide, architecture = solver_guide(), SolverRecipe().architectures[""]
    narrow, layout = searches.search_deal(guide, deal, 3000)[0].narrow, own_workspace().layout
    nodes = np.resize(narrow.tree.nodes[: narrow.tree.state["expanded"]], 40)
    found = [evaluate(board, layout, narrow.evaluator, narrow.weights) for board in nodes["board"]]
    fresh = (new_solver_evaluator(guide.network) for _ in nodes)
    assert found == [evaluate(b, layout, next(fresh), narrow.weights) for b in nodes["board"]]
    model, examples = as_model(architecture, guide.network), np.zeros(40, searches.EXAMPLE)
    searches._describe_nodes(nodes, layout, narrow.evaluator, examples)
    values = model.output(
        model.accumulator(jnp.array(examples["features"])), jnp.array(examples["stage"])
    )
    assert [value for _, value in found] == pytest.approx(np.array(values) * 2**UNIT_BITS, abs=8)


def test_quantising_checks_its_range():
    architecture = SolverRecipe().architectures[""]
    for weight in 1000, np.nan:
        (layers := architecture.zero_layers(8))["last"][0] = weight
        with pytest.raises(InputError, match="outside"):
            architecture.quantised(layers)


def test_a_training_goes_on_from_its_work_and_harms_no_other_file():
    Path("mine.csv").write_text("unrelated")
    Path("other.toml").write_text("unrelated")
    assert "Missing option '--out'" in train("solver", status=2)
    assert "not overwritten" in train("solver", "--out", "other.npz", status=2)
    for games in 3, 5:
        train("solver", "--out", "mine.npz", "--games", games, "--width", 8)
    assert [row["games"] for row in read_rows("mine.curve.csv")] == ["3", "5"]
    assert shape_of(decode_network(Path("mine.npz").read_bytes())).units == 8
    assert "another training or width" in train("solver", "--out", "mine.npz", status=2)
    assert Path("mine.csv").read_text() == Path("other.toml").read_text() == "unrelated"


def test_the_solvers_numbers_can_be_tuned(monkeypatch):
    monkeypatch.setattr(tuning, "DEALS_IN_A_GENERATION", 10)
    guide = tuning.tuned(solver_guide(), range(10**12 + 1, 10**12 + 21), 1, 1)
    assert guide.weights != solver_guide().weights
    assert sum(map(guide.weights.get, tuning.MAIN_WEIGHTS)) == pytest.approx(
        tuning.THEIR_SUM, abs=2
    )


def test_a_narrower_master_plays_at_one_table_with_the_shipped_one():
    layers = dict(np.load(MASTERS_NETWORK))
    np.savez("same.npz", **layers)
    np.savez(
        "narrow.npz",
        **layers | {"first": layers["first"][:, :8], "second": layers["second"][:, :8]},
    )
    names = "master:same.npz", "master:narrow.npz"
    same, narrow = run_json("solo", "compare", *names, "--field", "master", "--deals", 500)[
        "entries"
    ]
    assert narrow["pay"]["high"] < same["pay"]["value"] == 0


def test_playing_never_imports_jax():
    code = "import sys, hermann_solver.api, solo_sim.api, cli; assert 'jax' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)
