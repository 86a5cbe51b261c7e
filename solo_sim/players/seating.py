"""A game's settings and four players, and the one way to ask a built-in player for its move."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import inline
from dealkit.jit.splitmix import GOLDEN
from dealkit.system.threads import Stop
from solo_sim.compiled.cards import CardSet, has
from solo_sim.compiled.dealing import Terms, deal_to_fit, pack_terms, restart, shuffles_for
from solo_sim.compiled.game import PackedGame, play
from solo_sim.compiled.notation import move_names
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import (
    BIDDING,
    OVER,
    PASS,
    PLAYING,
    SEATS,
    PackedMove,
    PublicState,
    Seat,
    as_index,
)
from solo_sim.plain.game import Rules
from solo_sim.plain.premise import Premise
from solo_sim.plain.settlement import DEFAULT_TARIFF, Tariff, lowest_terms
from solo_sim.players.expert import choose_expertly
from solo_sim.players.policies import (
    Policies,
    all_play_by_heuristics,
    choose_by_policy,
    pack_policies,
    play_tricks_by_heuristics,
)
from solo_sim.players.rollouts import Rollouts, new_rollouts
from solo_sim.players.styles import Player


@dataclass(frozen=True)
class GameConditions:
    """What every game of a run is played under, whoever its players are."""

    rules: Rules = field(default_factory=Rules)
    tariff: Tariff = field(default_factory=lambda: dict(DEFAULT_TARIFF))
    effort: int = 0  # the deals that advice samples, and an expert without an effort of its own
    seed: int = 0
    premise: Premise = field(default_factory=Premise)

    def __post_init__(self) -> None:
        _ = self.shuffles  # refuses a premise that no deal fits

    @cached_property
    def shuffles(self) -> int:
        """About how many it takes to find a deal that fits the premise."""
        return shuffles_for(self.premise, self.rules)

    @property
    def terms(self) -> Terms:
        return _terms(self.premise, self.rules)

    @property
    def payments(self) -> Integers:
        return payments(self.tariff)

    def settings(self, players: Sequence[Player], /, **names: object) -> dict[str, object]:
        settings: dict[str, object] = {
            "rules": self.rules._asdict(),
            "tariff": dict(self.tariff),
            **names,
            **self.premise.settings,
        }
        if contents := [player.fingerprint for player in players if player.fingerprint]:
            settings["contents"] = contents
        if any(player.takes_effort for player in players):
            settings["effort"] = self.effort
        settings["seed"] = self.seed
        return settings


@lru_cache(maxsize=8)
def _terms(premise: Premise, rules: Rules) -> Terms:
    return pack_terms(premise.placed(), premise.history, rules)


@dataclass(frozen=True)
class Seating:
    players: Sequence[Player]
    conditions: GameConditions

    @cached_property
    def policies(self) -> Policies:
        return pack_policies(self.players)

    def rollouts(self, stop: Stop) -> Rollouts | None:
        """The experts' working memory. None if no expert plays, which spares compiling one."""
        if not any(player.is_expert for player in self.players):
            return None
        assert self.conditions.effort or not any(player.takes_effort for player in self.players)
        # An expert rounds, so larger prices in the same proportions could tip a close choice.
        in_lowest_terms = payments(lowest_terms(self.conditions.tariff))
        return new_rollouts(self.policies, in_lowest_terms, self.conditions.effort, stop)


def written_choice(
    seating: Seating, rollouts: Rollouts | None, game: PackedGame, random_state: int
) -> str:
    """The move of the built-in player whose turn it is. It is shown no hand but its own."""
    public = game["public"]
    hand = game["hands"][public["to_move"]]
    move = choose(seating.policies, rollouts, public, hand, np.uint64(random_state % 2**64))
    return move_names(int(public["trumps"]))[move]


@inline
def choose(
    policies: Policies,
    rollouts: Rollouts | None,
    public: PublicState,
    hand: CardSet,
    random_state: np.uint64,
) -> PackedMove:
    """The move of the seat whose turn it is, from the public state and its hand alone."""
    if rollouts is not None:  # noqa: SIM102 - numba drops the branch only if it stands alone
        if policies.styles[public["to_move"]]["is_expert"] and public["phase"] >= PLAYING:
            return choose_expertly(rollouts, policies, public, hand, random_state)
    return choose_by_policy(policies, public, hand, random_state)


@inline
def begin(game: PackedGame, terms: Terms, deal: int, passer: Seat) -> None:
    """If the history has a bid of the seat that is made to pass, it ends before that bid."""
    deal_to_fit(game, terms, deal)
    if 0 <= passer < terms["length"] and terms["moves"][passer] != PASS:
        restart(game, terms, passer)


@inline
def turn_bit(seat: Seat, phase: int) -> int:
    """A place in a set of turns."""
    return seat * OVER + phase


# It has only a turn that never comes. With it, `play_on` notes all that an observation shows.
NOBODYS_TURNS = 1 << SEATS * OVER


@inline
def play_on(
    game: PackedGame,
    policies: Policies,
    rollouts: Rollouts | None,
    first_random_state: np.uint64,
    passer: Seat,
    bots_turns: int,
) -> None:
    """Until the game is over, or it is one of the turns that a bot takes."""
    public, by_tricks = game["public"], not bots_turns and all_play_by_heuristics(policies)
    while public["phase"] != OVER:
        seat = as_index(public["to_move"])
        if by_tricks and public["phase"] == PLAYING and not public["led"]:
            play_tricks_by_heuristics(game)
        elif seat == passer and public["phase"] == BIDDING:
            play(game, PASS)
        elif has(bots_turns, turn_bit(seat, public["phase"])):
            return
        else:
            random_state = first_random_state + np.uint64(public["length"] + 1) * GOLDEN
            play(game, choose(policies, rollouts, public, game["hands"][seat], random_state))
