"""A network that learns card play, and the tables at which it does."""

from collections import deque
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from dealkit.jit.kernel import Records
from dealkit.learning.model import Model, empty_model, quantised
from dealkit.learning.optimiser import Optimiser
from dealkit.nn.network import Network
from dealkit.system.threads import map_chunks
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import SEATS, pack_rules
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.master.families import FAMILIES, HEADS, SHAPE, UNIT_BITS
from solo_sim.players.policies import pack_policies
from solo_sim.players.styles import Player
from solo_sim.solving.search import new_search
from solo_sim.training.descent import descend
from solo_sim.training.self_play import PUPIL, SAMPLE, TABLE, Club, play_samples

DEALS_IN_A_ROUND = 8192  # played with the same weights
ROUNDS_UNTIL_REPLAY = 3
BATCH = 2048


class Table(NamedTuple):
    rules: Rules
    players: Sequence[Player]


class Pace(NamedTuple):
    rate: float
    imitation: float  # the share of the cross-entropy in the loss


def pace_at(progress: float, rate: float) -> Pace:
    """From 0 to 1. The rate falls to nothing, which averages the noise out."""
    return Pace(rate * (1 - progress), imitation=0.03 + 0.17 * (1 - progress) ** 3)


def random_model() -> Model:
    """Its heads start alike."""
    model, rng = empty_model(SHAPE), np.random.default_rng(0)
    model["first"] = rng.normal(0, 0.05, model["first"].shape)
    model["second"] = rng.normal(0, SHAPE.units**-0.5, model["second"].shape[1:])
    model["last"] = rng.normal(0, SHAPE.hidden**-0.5, SHAPE.hidden)
    return model


def new_club(tables: Sequence[Table]) -> Club:
    """The first player with a network is the pupil, as is everyone with the same network."""
    policies = pack_policies([player for table in tables for player in table.players])
    packed = np.zeros(len(tables), TABLE)
    packed["rules"] = [pack_rules(table.rules) for table in tables]
    packed["styles"] = policies.styles.reshape(-1, SEATS)
    return Club(policies, packed, payments(DEFAULT_TARIFF), new_search())


def in_each_seat(rules: Rules, player: Player, field: Player) -> list[Table]:
    return [
        Table(rules, [player if at == seat else field for at in range(SEATS)])
        for seat in range(SEATS)
    ]


class Pupil:
    """A model with all that its learning depends on, so that a pickle of it can go on exactly."""

    def __init__(self, model: Model) -> None:
        self._optimiser = Optimiser(model, FAMILIES, HEADS)
        self._recent: deque[Records] = deque(maxlen=ROUNDS_UNTIL_REPLAY)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An unpickled record hands out copies of its fields, until it is put in an array."""
        vars(self).update(state)
        optimiser = self._optimiser
        optimiser.model, optimiser.gradient = np.array([optimiser.model, optimiser.gradient])

    @property
    def network(self) -> Network:
        return quantised(self._optimiser.model, UNIT_BITS)

    def practise(self, club: Club, deals: range, pace: Pace, jobs: int) -> None:
        """Play one round with the present weights, and then learn from it."""
        networks = club.policies.networks
        assert networks is not None
        networks[PUPIL] = self.network
        chunks = map_chunks(lambda some, _: play_samples(club, some), deals, len(deals), jobs)
        with closing(chunks):
            fresh = np.concatenate([some.view(np.uint8) for _, some in chunks]).view(SAMPLE)
        # Samples cost far more to play than to learn from, so each serves twice.
        is_due = len(self._recent) == ROUNDS_UNTIL_REPLAY
        for samples in [self._recent[0], fresh] if is_due else [fresh]:
            for batch in np.array_split(samples, max(len(samples) // BATCH, 1)):
                descend(self._optimiser, batch, *pace)
        self._recent.append(fresh)
