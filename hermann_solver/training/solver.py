"""The recipe for the solver's guide: its network, and in between the numbers of its search."""

from collections.abc import Mapping
from dataclasses import replace

import jax
import numpy as np
from optax import huber_loss

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.nn.features import FeatureGroup
from dealkit.nn.model import Architecture, Layers, Model
from dealkit.nn.trainer import (
    POINTS_ON_A_CURVE,
    Batch,
    Examples,
    Networks,
    Played,
    Recipe,
    Schedule,
)
from hermann_solver.compiled.board import STAGES
from hermann_solver.evaluation.solver_features import FEATURE_GROUPS
from hermann_solver.evaluation.solver_value import UNIT_BITS
from hermann_solver.solving.guide import format_numbers, parse_guide, solver_guide
from hermann_solver.training.searches import EXAMPLE, examples_of_deal
from hermann_solver.training.tuning import tuned

FIRST_DEAL_FOR_NUMBERS = 3 * FIRST_TUNING_DEAL
POINTS_BETWEEN_TUNINGS, GAMES_FOR_A_TUNING_DEAL = 10, 40


class SolverRecipe(Recipe):
    """The numbers start from the shipped ones."""

    schedule = Schedule(120, 15, steps_in_a_round=24, rate=2e-3, averaging=0.3)

    def __init__(self) -> None:
        stacks = FeatureGroup(0, STAGES)
        self.architectures = {
            "": Architecture(FEATURE_GROUPS, stacks, UNIT_BITS, FEATURE_GROUPS[-1], False)
        }
        self.examples = {"positions": Examples(EXAMPLE, 512, 1_500_000)}
        self._guide = solver_guide()

    def first_layers(self, rng: np.random.Generator, units: int) -> dict[str, Layers]:
        return {"": self.architectures[""].random_layers(rng, units)}

    def play(self, networks: Networks, games_before: int, deals: range) -> Played:
        guide = replace(self._guide, network=networks[""])
        examples, wins = zip(*(examples_of_deal(guide, deal) for deal in deals), strict=True)
        return Played({"positions": np.frombuffer(b"".join(examples), EXAMPLE)}, wins)

    def loss(self, models: Mapping[str, Model], batch: Batch, progress: jax.Array) -> jax.Array:
        model, positions = models[""], batch["positions"]
        values = model.output(model.accumulator(positions["features"]), positions["stage"])
        total: jax.Array = huber_loss(values, positions["target"]).sum()
        return total

    def improve_companions(self, networks: Networks, point: int, games: int, jobs: int) -> None:
        if point % POINTS_BETWEEN_TUNINGS == 0:
            first = FIRST_DEAL_FOR_NUMBERS + point * games
            deals = range(first, first + games // GAMES_FOR_A_TUNING_DEAL)
            pace = 1 - 0.7 * point / POINTS_ON_A_CURVE
            self._guide = tuned(replace(self._guide, network=networks[""]), deals, pace, jobs)

    @property
    def companions(self) -> dict[str, bytes]:
        return {".toml": format_numbers(self._guide).encode()}

    def restore_companions(self, companions: Mapping[str, bytes]) -> None:
        self._guide = parse_guide(self._guide.network, companions[".toml"].decode())
