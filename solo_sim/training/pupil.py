"""A network that learns card play, and the tables at which it does."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from dealkit.learning.model import Model, empty_model, quantised
from dealkit.learning.optimiser import Optimiser
from dealkit.system.threads import map_chunks
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import SEATS
from solo_sim.compiled.rules import pack_rules
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.master.families import FAMILIES, HEADS, SHAPE, UNIT_BITS
from solo_sim.players.policies import pack_policies
from solo_sim.players.styles import Player
from solo_sim.training.gradient import add_gradient
from solo_sim.training.self_play import PUPIL, SAMPLE, TABLE, Club, play_samples

DEALS_IN_A_ROUND = 8192  # played with the same weights
BATCH = 2048


class Table(NamedTuple):
    rules: Rules
    players: Sequence[Player]


class Pace(NamedTuple):
    rate: float
    imitation: float  # the share of the cross-entropy in the loss


def random_model(seed: int = 0) -> Model:
    """Its heads start alike."""
    model, rng = empty_model(SHAPE), np.random.default_rng(seed)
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
    return Club(policies, packed, payments(DEFAULT_TARIFF))


def in_each_seat(rules: Rules, player: Player, field: Player) -> list[Table]:
    return [
        Table(rules, [player if at == seat else field for at in range(SEATS)])
        for seat in range(SEATS)
    ]


class Pupil:
    def __init__(self, model: Model) -> None:
        self.optimiser = Optimiser(model, FAMILIES, HEADS)

    @property
    def network(self) -> bytes:
        return quantised(self.optimiser.model, UNIT_BITS).tobytes()

    def practise(self, club: Club, deals: range, pace: Pace, jobs: int) -> None:
        """Play one round with the present weights, and then learn from it."""
        optimiser, networks = self.optimiser, club.policies.networks
        assert networks is not None
        networks[PUPIL] = quantised(optimiser.model, UNIT_BITS)
        chunks = map_chunks(lambda some, _: play_samples(club, some), deals, len(deals), jobs)
        with closing(chunks):
            samples = np.concatenate([some.view(np.uint8) for _, some in chunks]).view(SAMPLE)
        self.recent = [samples, *getattr(self, "recent", [])][:12]
        old = [
            b
            for k in self.again
            for s in self.recent[k : k + 1]
            for b in np.array_split(s, max(len(s) // BATCH, 1))
        ]
        for batch in old + np.array_split(samples, max(len(samples) // BATCH, 1)):
            add_gradient(optimiser.model, batch, pace.imitation, optimiser.gradient)
            optimiser.step(pace.rate, 0.5, 1.0, 0.3, 0.1)
