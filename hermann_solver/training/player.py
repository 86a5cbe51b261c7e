"""The recipe for the players' two networks: their first weights, and their loss."""

from collections.abc import Mapping

import jax
import jax.numpy as jnp
import numpy as np
from optax import sigmoid_binary_cross_entropy

from dealkit.nn.features import FeatureGroup
from dealkit.nn.model import HIDDEN, SKIP, Architecture, Layers, Model, rows_of
from dealkit.nn.replay import Examples
from dealkit.nn.trainer import Batch, Played, Recipe, Schedule
from dealkit.nn.trainer import Networks as ByPrefix
from hermann_solver.evaluation import player_features as f
from hermann_solver.evaluation.player_value import UNIT_BITS
from hermann_solver.players.networks import RESIDUAL, VALUE, Networks
from hermann_solver.players.planner.plans import END_WEIGHT, SUCCESSOR_WEIGHT
from hermann_solver.training.self_play import (
    COMPARISON,
    EXAMPLE,
    FEATURES_KEPT,
    NO_TARGET,
    play_games,
)

# λ starts high, so that results soon reach the first moves. A low one gives steadier targets.
FIRST_TRACE = 0.8
LAST_TRACE = 0.45
GAMES_TO_LAST_TRACE = 100_000
END_SHARE = END_WEIGHT / (END_WEIGHT + SUCCESSOR_WEIGHT)
COMPARISON_WEIGHT = 5  # since its targets hold far less luck than a game's
RESIDUAL_UNITS = 32

_DENSE = [FeatureGroup(0, f.DENSE_FEATURES)]


class PlayerRecipe(Recipe):
    schedule = Schedule(
        games_in_a_round=250, games_in_a_task=25, steps_in_a_round=31, rate=1.4e-3, averaging=0.1
    )

    def __init__(self) -> None:
        self.architectures = {
            VALUE: Architecture(f.FEATURE_GROUPS, f.STACKS, UNIT_BITS, f.RULES),
            RESIDUAL: Architecture(_DENSE, f.RESIDUAL_STACKS, UNIT_BITS, None, pace=0.3),
        }
        # So an example is used about twice, and a comparison eight times.
        self.examples = {
            "played": Examples(EXAMPLE, in_a_batch=320, in_memory=500_000),
            "compared": Examples(COMPARISON, in_a_batch=128, in_memory=200_000),
        }

    def first_layers(self, rng: np.random.Generator, units: int) -> dict[str, Layers]:
        # Its last layer stays zero, so it corrects nothing yet.
        residual = self.architectures[RESIDUAL].zero_layers(RESIDUAL_UNITS)
        residual["first"][:, SKIP + 1 :] = rng.normal(
            0, 0.07, (f.DENSE_FEATURES, RESIDUAL_UNITS - 1)
        )
        residual["second"][:] = rng.normal(0, RESIDUAL_UNITS**-0.5, (RESIDUAL_UNITS, HIDDEN))
        residual["second_bias"][:] = 0.1
        value = self.architectures[VALUE].random_layers(rng, units)
        _guess_log_odds(value)
        return {VALUE: value, RESIDUAL: residual}

    def play(self, networks: ByPrefix, games_before: int, progress: float, deals: range) -> Played:
        trace = np.interp(games_before, [0, GAMES_TO_LAST_TRACE], [FIRST_TRACE, LAST_TRACE])
        games = play_games(Networks(networks[VALUE], networks[RESIDUAL]), float(trace), deals)
        return Played({"played": games.examples, "compared": games.comparisons}, games.results)

    def loss(self, models: Mapping[str, Model], batch: Batch, progress: jax.Array) -> jax.Array:
        played = batch["played"]
        compared = batch["compared"]
        plans = {
            name: jnp.concatenate([field, compared[name].reshape(-1, *field.shape[1:])])
            for name, field in played.items()
        }
        value = models[VALUE]
        residual = models[RESIDUAL]
        count = len(played["target"])
        states = value.output(
            value.accumulator(plans["features"].reshape(-1, FEATURES_KEPT)), plans["stacks"].ravel()
        )
        successor, end = states.reshape(-1, 2).T
        rating = successor + END_SHARE * (end - successor)
        correction = residual.output(
            residual.dense_accumulator(plans["inputs"]), plans["residual_stack"]
        )
        # A played plan's two states and its correction each learn the target by themselves.
        guesses = jnp.stack([successor, end, jax.lax.stop_gradient(rating) + correction])
        total: jax.Array = sigmoid_binary_cross_entropy(guesses[:, :count], played["target"]).sum()
        # In a comparison only the differences count, so the targets are shifted to the guesses.
        targets = compared["target"]
        is_plan = compared["target"] != NO_TARGET
        log_odds = (rating + correction)[count:].reshape(targets.shape)
        shift = (jax.nn.sigmoid(log_odds) - targets).mean(1, keepdims=True, where=is_plan)
        losses = sigmoid_binary_cross_entropy(log_odds, targets + jax.lax.stop_gradient(shift))
        return total + COMPARISON_WEIGHT * jnp.sum(losses, where=is_plan)


def _guess_log_odds(layers: Layers) -> None:
    """A rough guess in the skip connection. From mere noise, the planner would hardly ever win."""
    skip = layers["first"][:, SKIP]
    _, unseen, known, turning = np.indices(f.COLUMN.shape)
    rows_of(skip, f.COLUMN)[:] = -0.09 * unseen - 0.05 * known - 0.02 * turning
    stage, piled, _, _ = np.indices(f.PILED.shape)
    rows_of(skip, f.PILED)[:] = 2.7 + 0.1 * piled - 0.7 * stage
    _, spaces, _, _ = np.indices(f.SPACES.shape)
    rows_of(skip, f.SPACES)[:] = np.array([0, 0.12, 0.3, 0.4, 0.45])[spaces]
    distance, cover, _, _ = np.indices(f.CARD_COVER.shape)
    rows_of(skip, f.CARD_COVER)[:] = -0.015 * cover * 0.5**distance
    rows_of(layers["last_bias"], f.STACKS)[f.DEALING] = 0.7
