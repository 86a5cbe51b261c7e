"""The recipe for `master`. Card play and books are learned in turn, as each needs the other."""

from collections.abc import Mapping, Sequence
from threading import Lock
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from optax import sigmoid_binary_cross_entropy

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.nn.model import Architecture, Layers, Model
from dealkit.nn.network import encode_networks
from dealkit.nn.replay import Examples
from dealkit.nn.trainer import (
    POINTS_ON_A_CURVE,
    Batch,
    Networks,
    Played,
    Recipe,
    Schedule,
)
from dealkit.stats.intervals import Estimate
from solo_sim.book.file import decode_book, encode_book, shipped_book
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import SEATS, TRICKS, pack_rules
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.book_learning.learning import Learner
from solo_sim.players.built_in import built_in_player
from solo_sim.players.duplicate import duplicate_pay
from solo_sim.players.master.groups import CONTRACT, FEATURE_GROUPS, LATE, STACKS, UNIT_BITS
from solo_sim.players.policies import pack_policies
from solo_sim.players.styles import Player
from solo_sim.solving.search import new_search
from solo_sim.training.self_play import (
    EXAMPLE,
    LEARNER,
    TRAINING_TABLE,
    TrainingTables,
    play_examples,
)

FIRST = Rules("first")
OVERCALL = Rules("overcall")
FIRST_DEAL_FOR_BOOKS = 2 * FIRST_TUNING_DEAL
FIRST_DEAL_FOR_SCORES = 3 * FIRST_TUNING_DEAL
GAMES_FOR_A_SCORED_DEAL = 3000
TOU_WEIGHT = 4.0
CARDS_IN_A_DECISION = 3.0  # a little over their mean. A batch has no room for more.


class Company(NamedTuple):
    """How many of the training tables are of each of the two main kinds."""

    own: int  # of four `master`
    book: int  # for each seat among three of `book`


class MasterRecipe(Recipe):
    """Its books start from those of the player `book`."""

    schedule = Schedule(
        games_in_a_round=16_384,
        games_in_a_task=2048,
        steps_in_a_round=8,
        rate=1.7e-3,
        averaging=0.5,
    )
    first_tricks: Sequence[int] = 0, LATE, LATE  # late ones cost least, and have most at stake
    fading_imitation = 0.17
    # At these points of the curve a book is learned, from so large a share of the stage's games.
    book_shares: Mapping[int, Sequence[tuple[Rules, float]]] = {
        14: [(FIRST, 0.015)],
        POINTS_ON_A_CURVE: [(FIRST, 0.05), (OVERCALL, 0.015)],
    }

    def __init__(self) -> None:
        self.architectures = {"": Architecture(FEATURE_GROUPS, STACKS, UNIT_BITS, CONTRACT)}
        self.examples = {"decisions": Examples(EXAMPLE, in_a_batch=4096, in_memory=1_000_000)}
        self._books = {rules: shipped_book(rules) for rules in (FIRST, OVERCALL)}
        self._tables: dict[Company, TrainingTables] = {}
        self._networks: Networks = {}
        self._games = 0
        self._lock = Lock()

    def first_layers(self, rng: np.random.Generator, units: int) -> dict[str, Layers]:
        return {"": self.architectures[""].random_layers(rng, units)}

    def play(self, networks: Networks, games_before: int, progress: float, deals: range) -> Played:
        company = self.company(progress)
        with self._lock:  # the first task of a round seats the learner for all
            if company not in self._tables:
                self._tables[company] = self._seated(networks, company)
            tables = self._tables[company]
            assert tables.policies.networks is not None
            if networks is not self._networks:
                tables.policies.networks[LEARNER] = networks[""]
                self._networks = networks
        return Played({"decisions": play_examples(tables, deals)})

    def company(self, progress: float) -> Company:
        """With this one, it makes half of its decisions among its own kind."""
        return Company(own=9, book=9)

    def loss(self, models: Mapping[str, Model], batch: Batch, progress: jax.Array) -> jax.Array:
        """For the lead to a Tou, the cross-entropy of its being made. For a card, two losses.

        The policy gradient raises the expected reward, and so attends to the close decisions.
        But it never recovers a card that it has ruled out. The cross-entropy does: it imitates each
        card by as much as that card beat the worst.
        """
        decisions = batch["decisions"]
        rewards = decisions["rewards"]
        scores, is_card = _scores(models[""], decisions)
        of_tou = TOU_WEIGHT * sigmoid_binary_cross_entropy(scores, rewards)
        leads = rewards - rewards.min(1, keepdims=True, where=is_card, initial=1e3)
        logs = jax.nn.log_softmax(jnp.where(is_card, scores, -1e3))
        imitation = 0.03 + self.fading_imitation * (1 - progress) ** 3
        of_card = -leads * ((1 - imitation) * jnp.exp(logs) + imitation * logs)
        return jnp.sum(jnp.where(decisions["is_tou"][:, None], of_tou, of_card), where=is_card)

    def score(self, networks: Networks, wins: Sequence[float]) -> Estimate:
        """Its cents a deal among three of `book`."""
        deals = range(
            FIRST_DEAL_FOR_SCORES,
            FIRST_DEAL_FOR_SCORES + 2 + self._games // GAMES_FOR_A_SCORED_DEAL,
        )
        return duplicate_pay(
            self._master(networks, FIRST), Player("book", book=shipped_book(FIRST)), deals
        )

    def improve_companions(self, networks: Networks, point: int, games: int, jobs: int) -> None:
        self._games = games
        for rules, share in self.book_shares.get(point, ()):
            learner = Learner(rules, dict(DEFAULT_TARIFF), self._master(networks, rules))
            first = FIRST_DEAL_FOR_BOOKS + point * games
            learner.study(range(first, first + 1 + round(share * games)), jobs)
            self._books[rules] = learner.book()
            self._tables = {}  # they were seated with the old book
            self._networks = {}

    @property
    def companions(self) -> dict[str, bytes]:
        return {f"-{rules.bidding}.book": encode_book(book) for rules, book in self._books.items()}

    def restore_companions(self, companions: Mapping[str, bytes]) -> None:
        self._books = {book.rules: book for book in map(decode_book, companions.values())}

    def _master(self, networks: Networks, rules: Rules) -> Player:
        return Player("master", book=self._books[rules], network=encode_networks(networks))

    def _seated(self, networks: Networks, company: Company) -> TrainingTables:
        """The training tables. With only its own kind, it would assume that all play as it does."""
        master = self._master(networks, FIRST)
        book = Player("book", book=shipped_book(FIRST))
        bold = built_in_player("bold", FIRST)
        seated = [
            *[(FIRST, [master] * SEATS)] * company.own,
            *[(OVERCALL, [master._replace(book=self._books[OVERCALL])] * SEATS)] * 2,
            *_in_each_seat(master, book) * company.book,
            *_in_each_seat(master, Player("steady")),
            (FIRST, [master, bold, master, built_in_player("random", FIRST)]),
        ]
        policies = pack_policies([player for _, players in seated for player in players])
        seats = np.zeros(len(seated), TRAINING_TABLE)
        seats["rules"] = [pack_rules(rules) for rules, _ in seated]
        seats["styles"] = policies.styles.reshape(-1, SEATS)
        first_tricks = np.array(self.first_tricks)
        return TrainingTables(policies, seats, first_tricks, payments(DEFAULT_TARIFF), new_search())


class PolishingRecipe(MasterRecipe):
    """The second stage. The books are kept, so the network learns to read its final bids.

    What is left to learn is rare, so no example is used twice, and what is learned fades slowly.
    """

    schedule = Schedule(
        games_in_a_round=65_536,
        games_in_a_task=1024,
        steps_in_a_round=None,
        rate=1.2e-3,
        averaging=0.7,
        decay=0.04,
    )
    first_tricks = 0, 1, 2, 2, 2, 2, LATE
    fading_imitation = 0.03
    book_shares: Mapping[int, Sequence[tuple[Rules, float]]] = {}

    def company(self, progress: float) -> Company:
        """Its own kind teaches it most, but costs cents among others, which the end wins back."""
        return Company(own=18, book=7) if progress < 0.66 else super().company(progress)


def _in_each_seat(player: Player, field: Player) -> list[tuple[Rules, list[Player]]]:
    return [
        (FIRST, [player if at == seat else field for at in range(SEATS)]) for seat in range(SEATS)
    ]


def _scores(model: Model, decisions: Mapping[str, jax.Array]) -> tuple[jax.Array, jax.Array]:
    """A score for each place of each decision, and which places have a card."""
    room = round(CARDS_IN_A_DECISION * len(decisions["cards"]))
    counts = jnp.where(jnp.cumsum(decisions["cards"]) <= room, decisions["cards"], 0)
    is_card = jnp.arange(TRICKS) < counts[:, None]
    places = jnp.nonzero(is_card, size=room, fill_value=(0, TRICKS - 1))
    accumulators = model.accumulator(decisions["of_state"])[places[0]]
    accumulators += model.accumulator(decisions["of_cards"][places])
    scores = model.output(accumulators, decisions["stacks"][places])
    return jnp.zeros(is_card.shape).at[places].set(scores), is_card
