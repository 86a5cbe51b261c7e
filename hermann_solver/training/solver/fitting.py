"""Fitting the network to what its own searches show."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import islice

import click
import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Records
from dealkit.learning.model import dequantised, new_work, quantised
from dealkit.nn.network import layer_names, shape_of
from hermann_solver.evaluation.solver_features import FEATURES, MOST_FEATURES
from hermann_solver.evaluation.solver_value import UNIT_BITS
from hermann_solver.solving.guide import SolverGuide
from hermann_solver.training.solver.descent import descend
from hermann_solver.training.solver.samples import SAMPLE
from hermann_solver.training.solver.searches import samples_of_deal

DEALS_IN_A_ROUND, SAMPLES_IN_A_ROUND = 60, 25_000
SAMPLES_REMEMBERED = 1_500_000
RATE = 0.0015
AVERAGING = 0.1  # searches use a running average of the model, which jitters less
LAST_RATE_SHARE = 0.1


def fit_network(
    guide: SolverGuide, deals: Iterator[int], pool: Executor, rounds: int
) -> SolverGuide:
    """Each round takes new deals while it learns from the earlier ones."""
    rng = np.random.default_rng(next(deals))
    model, average = dequantised(guide.network, UNIT_BITS), dequantised(guide.network, UNIT_BITS)
    work = new_work(shape_of(model))
    memory, seen, wins = np.zeros(SAMPLES_REMEMBERED, SAMPLE), 0, []
    for round_ in range(rounds):
        if seen:
            known = memory[:seen]
            if round_ % 100 == 1:
                rates = _feature_rates(known[rng.integers(len(known), size=10_000)])
            order = rng.integers(len(known), size=SAMPLES_IN_A_ROUND)
            rate_now = RATE * (1 - (1 - LAST_RATE_SHARE) * round_ / rounds)
            learning = pool.submit(descend, model, work, known, order, rates, rate_now)
        results = list(pool.map(partial(samples_of_deal, guide), islice(deals, DEALS_IN_A_ROUND)))
        error = learning.result() if seen else 0

        for samples, won in results:
            memory[np.arange(seen, seen + len(samples)) % len(memory)] = samples
            seen += len(samples)
            wins.append(won)
        for name in layer_names(model):
            average[name] += AVERAGING * (model[name] - average[name])
        guide = replace(guide, network=quantised(average, UNIT_BITS))
        if (round_ + 1) % 100 == 0:
            click.echo(f"round {round_ + 1}: error {error:.4f}, {np.mean(wins):.1%} won")
            wins.clear()
    return guide


def _feature_rates(samples: Records) -> NDArray[np.float32]:
    """A rare feature takes larger steps, since it gets fewer."""
    present = samples["features"][np.arange(MOST_FEATURES) < samples["count"][:, None]]
    frequency = np.bincount(present, minlength=FEATURES) / len(samples)
    return (((frequency + 0.003) / 0.1) ** -0.4).astype(np.float32)
