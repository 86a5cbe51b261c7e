"""The one trainer, with each game's recipe."""

import math
import tomllib
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import pytest
from click.testing import CliRunner

from dealkit.errors import InputError
from dealkit.jit.kernel import new_record
from dealkit.nn import trainer as training
from dealkit.nn.features import FeatureGroup
from dealkit.nn.model import Architecture
from dealkit.nn.network import decode_network, shape_of
from dealkit.nn.replay import Examples, ReplayMemory
from dealkit.nn.trainer import Played, Recipe, Schedule, Trainer
from hermann_solver.evaluation.player_value import UNIT_BITS
from hermann_solver.plain.position import Rules
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.plans import shortlist
from hermann_solver.solving.guide import DEFAULT_GUIDE
from hermann_solver.training import tuning
from hermann_solver.training.__main__ import main as hermann_training
from hermann_solver.training.player import PlayerRecipe
from hermann_solver.training.self_play import EXAMPLE, _describe_plan
from solo_sim.book.file import MASTERS_NETWORK
from solo_sim.training.master import MasterRecipe, PolishingRecipe
from tests.hermann.searches import searches
from tests.networks import as_model
from tests.support import read_rows, run_json

pytestmark = pytest.mark.slow


def train(*arguments, status=0):
    result = CliRunner().invoke(hermann_training, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.parametrize(
    ("recipe", "games", "units"),
    [(PlayerRecipe, 40, 32), (MasterRecipe, 3000, 64)],
)
def test_the_loss_falls(recipe, games, units):
    trainer = Trainer(recipe(), units)
    played = trainer.recipe.play(trainer.networks, 0, 0.0, range(10**12 + 1, 10**12 + 1 + games))
    for name, examples in played.examples.items():
        trainer.memories[name].add(examples)
    first, _, last = (trainer.fit(steps, 0.0) for steps in (5, 50, 5))
    assert last < first - 0.03 * abs(first)


class Lesson(Recipe):
    """Each game is one example, which asks for the same output."""

    schedule = Schedule(8, 8, steps_in_a_round=None, rate=0.05, averaging=1, decay=0)

    def __init__(self, output, stops_at=None):
        self.architectures = {"": Architecture([FeatureGroup(0, 2)], FeatureGroup(0), 9, None)}
        self.examples = {"games": Examples(np.dtype([("feature", np.int32, (1,))]), 4, 20)}
        self.output, self.stops_at, self.met, self.notes = output, stops_at, [], b""

    def first_layers(self, rng, units):
        return {"": self.architectures[""].random_layers(rng, units)}

    def play(self, networks, games_before, progress, deals):
        if games_before == self.stops_at:
            raise KeyboardInterrupt
        self.met.append(networks[""]["first"][0, 0] / 512)
        return Played({"games": np.zeros(len(deals), self.examples["games"].dtype)}, [1])

    def loss(self, models, batch, progress):
        units = models[""].accumulator(batch["games"]["feature"])
        return ((units[:, 0] - self.output) ** 2).sum()

    def improve_companions(self, networks, point, games, jobs):
        self.notes += str(self.output).encode() * (point == 1)

    @property
    def companions(self):
        return {".notes": self.notes}

    def restore_companions(self, companions):
        self.notes = companions[".notes"]


def test_a_stage_starts_from_the_one_before_whether_or_not_the_training_stops_between():
    first, second = Lesson(1), Lesson(2)
    training.train([first, second], 3200, 8, Path("whole.npz"), None, 1)
    assert len(first.met) == len(second.met) == 200
    ends = first.met[0], first.met[-1], second.met[0], second.met[-1]
    assert ends == pytest.approx((0, 1, 1, 2), abs=0.02)

    with pytest.raises(KeyboardInterrupt):
        training.train([Lesson(1), Lesson(2, 1600)], 3200, 8, Path("parts.npz"), None, 1)
    training.train([done := Lesson(1), Lesson(2)], 3200, 8, Path("parts.npz"), None, 1)
    assert not done.met
    assert Path("parts.notes").read_text() == Path("whole.notes").read_text() == "12"
    assert read_rows("parts.curve.csv") == read_rows("whole.curve.csv")
    whole, parts = (decode_network(Path(f"{name}.npz").read_bytes()) for name in ("whole", "parts"))
    assert whole == parts


def test_batches_in_order_use_each_example_once():
    kind = Examples(np.dtype([("number", np.int64)]), in_a_batch=4, in_memory=10)
    memory, used = ReplayMemory(kind), []
    for first in range(0, 35, 7):
        memory.add(np.arange(first, first + 7).view(kind.dtype))
        for _ in range(memory.unused_batches):
            used += memory.next_batch()["number"].tolist()
    assert used == list(range(32))


@pytest.mark.parametrize("stage", [MasterRecipe, PolishingRecipe])
def test_master_studies_each_trick_at_each_table(stage):
    recipe = stage()
    networks = Trainer(recipe, 8).networks
    for progress in 0, 1:
        tables = recipe._seated(networks, recipe.company(progress))
        assert math.gcd(len(tables.seats), len(tables.first_tricks)) == 1


def test_quantising_checks_its_range():
    architecture = MasterRecipe().architectures[""]
    for weight in 1000, np.nan:
        (layers := architecture.zero_layers(8))["last"][0] = weight
        with pytest.raises(InputError, match="outside"):
            architecture.quantised(layers)


def test_a_training_goes_on_from_its_work_and_harms_no_other_file():
    Path("mine.csv").write_text("unrelated")
    Path("other.curve.csv").write_text("unrelated")
    assert "Missing option '--out'" in train("player", status=2)
    assert "not overwritten" in train("player", "--out", "other.npz", status=2)
    for games in 3, 5:
        train("player", "--out", "mine.npz", "--games", games, "--width", 8)
    assert [row["games"] for row in read_rows("mine.curve.csv")] == ["3", "5"]
    assert shape_of(decode_network(Path("mine.npz").read_bytes(), "judge.")).units == 8
    assert "another training or width" in train("player", "--out", "mine.npz", status=2)
    assert Path("mine.csv").read_text() == Path("other.curve.csv").read_text() == "unrelated"


def test_tuning_mends_a_spoilt_guide(monkeypatch):
    monkeypatch.setattr(tuning, "DEALS_IN_A_GENERATION", 100)
    spoilt, deals = tuning.GUIDE | {"ending_positions": 30}, range(10**12 + 1, 10**12 + 5001)
    *_, (_, tuned) = tuning.generations(spoilt, deals, 1)
    before, after = (
        sum(tuning.effort(g, deal) for deal in range(1, 1000)) for g in (spoilt, tuned)
    )
    assert after < before - 1000
    assert [*tomllib.loads(train("solver", "--games", 5))] == [*DEFAULT_GUIDE]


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


@pytest.mark.kernels
def test_a_plans_value_is_the_one_that_training_works_with():
    architectures = PlayerRecipe().architectures.values()
    value, residual = map(as_model, architectures, networks_of())
    examples, values = [], []
    for _, _, planner in searches(Rules(), [1, 2]):
        for plan in shortlist(planner.search):
            examples.append(new_record(EXAMPLE))
            _describe_plan(planner.search, plan, planner.seen, examples[-1])
            values.append(plan["value"])
    plans = {name: jnp.array(np.array(examples)[name]) for name in EXAMPLE.names}
    states = value.accumulator(plans["features"].reshape(2 * len(values), -1))
    successor, end = value.output(states, plans["stacks"].ravel()).reshape(-1, 2).T
    corrections = residual.output(
        residual.dense_accumulator(plans["inputs"]), plans["residual_stack"]
    )
    expected = np.array((2 * successor + end) / 3 + corrections) * 2**UNIT_BITS
    assert values == pytest.approx(expected, abs=16)
    assert np.std(corrections) > 0.05
