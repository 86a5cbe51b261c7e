"""Fitting the network to what its own searches or games show."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Records
from hermann_solver.evaluation.features.families import FEATURES, MOST_FEATURES
from hermann_solver.evaluation.guide import Guide
from hermann_solver.evaluation.network import shape_of
from hermann_solver.training.solver.descent import SCALES, dequantised, descend, new_work, quantised
from hermann_solver.training.solver.samples import SAMPLE, Trainee

SAMPLES_REMEMBERED = 1_500_000
AVERAGING = 0.1  # searches use a running average of the model, which jitters less
LAST_RATE_SHARE = 0.1


def fit_network(
    trainee: Trainee, guide: Guide[Any], deals: Iterator[int], pool: Executor, rounds: int
) -> Guide[Any]:
    """Each round takes new deals while it learns from the earlier ones."""
    rng = np.random.default_rng(next(deals))
    model, average = dequantised(guide.network), dequantised(guide.network)
    work = new_work(shape_of(model))
    memory, seen, wins = np.zeros(SAMPLES_REMEMBERED, SAMPLE), 0, []
    for round_ in range(rounds):
        if seen:
            known = memory[:seen]
            if round_ % 100 == 1:
                rates = _feature_rates(known[rng.integers(len(known), size=10_000)])
            order = rng.integers(len(known), size=trainee.samples_in_a_round)
            rate_now = trainee.rate * (1 - (1 - LAST_RATE_SHARE) * round_ / rounds)
            learning = pool.submit(
                descend, model, work, known, order, rates, rate_now, trainee.targets_are_chances
            )
        results = list(
            pool.map(
                partial(trainee.samples_of_deal, guide), islice(deals, trainee.deals_in_a_round)
            )
        )
        error = learning.result() if seen else 0

        for samples, won in results:
            memory[np.arange(seen, seen + len(samples)) % len(memory)] = samples
            seen += len(samples)
            wins.append(won)
        for name in SCALES:
            average[name] += AVERAGING * (model[name] - average[name])
        guide = replace(guide, network=quantised(average))
        if (round_ + 1) % 100 == 0:
            click.echo(f"round {round_ + 1}: error {error:.4f}, {np.mean(wins):.1%} won")
            wins.clear()
    return guide


def _feature_rates(samples: Records) -> NDArray[np.float32]:
    """A rare feature takes larger steps, since it gets fewer."""
    present = samples["features"][np.arange(MOST_FEATURES) < samples["count"][:, None]]
    frequency = np.bincount(present, minlength=FEATURES) / len(samples)
    return (((frequency + 0.003) / 0.1) ** -0.4).astype(np.float32)
