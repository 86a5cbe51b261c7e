"""A step of gradient descent on the network, over a batch of samples."""

from math import exp

import numpy as np

from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.records import on_stack
from dealkit.learning.centring import add_to_sums, centre, new_sums
from dealkit.learning.model import Model, add_slopes, new_work, predict_with_shortcut
from dealkit.learning.optimiser import Optimiser
from solo_sim.compiled.public_state import TRICKS
from solo_sim.players.master.families import CONTRACT, SHAPE

TOU_WEIGHT = 2.0
_NEGLIGIBLE = 1e-3
_BY_CARD = np.dtype([("scores", np.float64, TRICKS), ("errors", np.float64, TRICKS)])


def descend(optimiser: Optimiser, samples: Records, rate: float, imitation: float) -> None:
    works, sums = np.zeros(TRICKS, new_work(SHAPE).dtype), new_sums(SHAPE)
    _add_gradient(optimiser.model, works, samples, imitation, optimiser.gradient, sums)
    centre(optimiser, sums, CONTRACT)
    optimiser.step(rate)


@kernel
def _add_gradient(
    model: Model, works: Records, samples: Records, imitation: float, gradient: Model, sums: Record
) -> None:
    cards = on_stack(_BY_CARD)
    for sample in samples:
        features, heads = sample["features"], sample["heads"]
        for card in range(sample["cards"]):
            score = predict_with_shortcut(model, works[card], features[card], heads[card])
            cards["scores"][card] = score
        if sample["is_tou"]:
            _errors_of_odds(sample, cards)
        else:
            _errors_of_choice(sample, cards, imitation)
        for card in range(sample["cards"]):
            error = cards["errors"][card]
            if abs(error) > _NEGLIGIBLE:
                add_slopes(model, works[card], features[card], heads[card], error, gradient)
                add_to_sums(sums, works[card], features[card])


@inline
def _errors_of_odds(sample: Record, cards: Record) -> None:
    """Logistic regression on whether the Tou was made."""
    for card in range(sample["cards"]):
        chance = 1 / (1 + exp(-cards["scores"][card]))
        cards["errors"][card] = TOU_WEIGHT * (chance - sample["rewards"][card])


@inline
def _errors_of_choice(sample: Record, cards: Record, imitation: float) -> None:
    """A blend of two losses on the softmax of the scores. Both are least if the best card leads.

    The policy gradient raises the expected reward, and so spends the network on close decisions.
    But it never recovers a card that it has ruled out. The cross-entropy does: it imitates each
    card by as much as that card beat the worst.
    """
    count, rewards, chances = sample["cards"], sample["rewards"], cards["scores"]
    top, worst = chances[0], rewards[0]
    for card in range(count):
        top, worst = max(top, chances[card]), min(worst, rewards[card])
    total = expected = leads = 0.0
    for card in range(count):
        chances[card] = exp(chances[card] - top)
        total += chances[card]
        expected += chances[card] * rewards[card]
        leads += rewards[card] - worst
    for card in range(count):
        chance = chances[card] / total
        by_policy_gradient = chance * (expected / total - rewards[card])
        by_cross_entropy = chance * leads - (rewards[card] - worst)
        cards["errors"][card] = (1 - imitation) * by_policy_gradient + imitation * by_cross_entropy
